"""How soon `cartc run --watch` is back in play after its cart changes.

Settings: cc=COMPILER.

The cart is Stardrift, after a minute of play, in a window under Xvfb. It is made to log the number
of its edit on every frame. Replayed frames log nothing, so a new number means that play is live.
"""
import shutil
import subprocess
import time
from pathlib import Path
from typing import IO

from harness import PROJECT, Bench, Skipped
from replays import active_play

MINUTE = 60 * 60
UPDATE = "void update(void)\n{\n"
LOGGING_UPDATE = """
__attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write")))
int fd_write(int file, const void *pieces, int count, int *written);
static const char line[] = "edit NUMBER\\n";
static const struct { const char *text; int size; } piece = {line, sizeof line - 1};
void update(void)
{
    int written;
    fd_write(2, &piece, 1, &written);
"""
STEERING = "    steer(ship, buttons);\n"
SHIP_UPDATE = "void ship_update(uint32_t buttons)\n"


def add_statement(number: int, source: str) -> str:
    return source.replace(STEERING, STEERING + f"if (frame == {number}) ship->grace = {number};\n")


def add_functions(number: int, source: str) -> str:
    """One more each time, so that the functions after them never have the same numbers twice."""
    names = [f"helper_{each}" for each in range(number % 100 + 1)]
    helpers = "".join(f"__attribute__((noinline)) void {name}(void) {{ frame += !frame; }}\n"
                      for name in names)
    calls = "".join(f"{name}();\n" for name in names)
    return source.replace(SHIP_UPDATE, helpers + SHIP_UPDATE).replace(STEERING, STEERING + calls)


def make_cart(bench: Bench, number: int, ship: str) -> Path:
    sources = PROJECT / "cartridges/stardrift"
    main = (sources / "main.c").read_text().replace(UPDATE, LOGGING_UPDATE)
    changed = {"main.c": bench.write("main.c", main.replace("NUMBER", str(number))),
               "ship.c": bench.write("ship.c", ship)}
    files = [changed.get(path.name, path) for path in sorted(sources.glob("*.c"))]
    objects = [bench.folder / f"{path.stem}.o" for path in files]
    bench.call("clang", "--target=wasm32", "-O2", "-ffreestanding", "-mbulk-memory", "-I.",
               f"-I{sources}", "-c", *(changed.values() if objects[0].exists() else files))
    bench.call("clang", "--target=wasm32", "-nostdlib", "-Wl,--no-entry,--export-dynamic",
               *objects, "-o", f"{number}.wasm")
    return bench.folder / f"{number}.wasm"


def await_play(log: IO[str], number: int) -> None:
    for line in log:
        if line.endswith(f"edit {number}\n"):
            return
        if "failed" in line or "ended" in line:
            break
    raise RuntimeError(f"edit {number} did not come to be played")


def time_edits(bench: Bench, display: str, first: Path, edits: dict[str, list[Path]]) -> None:
    cart = bench.folder / "cart.wasm"
    cc = bench.settings.get("cc", bench.default_cc())
    run = [str(bench.cartc), "run", str(cart), "--cc", cc]
    play = ["--", "--continue", "minute.replay"]
    env = {**bench.env, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy",
           "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}

    def work(edited: Path) -> float:
        shutil.copy(edited, cart)
        own_cache = {**env, "XDG_CACHE_HOME": str(bench.folder / "other-cache")}
        return bench.call(*run, *play, "--frames", 1, env=own_cache).cpu_seconds

    def delay(log: IO[str], edited: Path) -> float:
        time.sleep(0.3)
        before = time.perf_counter()
        edited.replace(cart)
        await_play(log, int(edited.stem))
        return time.perf_counter() - before

    shutil.copy(first, cart)
    bench.call(*run, "--", "--headless", "--frames", MINUTE, "--record", "minute.replay",
               "--input", bench.write("minute.input", active_play(MINUTE)))
    work(first)
    for name, carts in edits.items():
        bench.report(f"{name}: CPU time to build, replay and play a frame",
                     min(map(work, carts)), "s")

    shutil.copy(first, cart)
    with subprocess.Popen([*run, "--watch", *play], cwd=bench.folder, env=env,
                          stderr=subprocess.PIPE, text=True) as watch:
        assert watch.stderr
        try:
            await_play(watch.stderr, int(first.stem))
            for name, carts in edits.items():
                bench.report(f"{name}: from the changed cart to live play",
                             min(delay(watch.stderr, edited) for edited in carts), "s", at_most=0.5)
        finally:
            watch.terminate()
            watch.communicate()


def run(bench: Bench) -> None:
    if not shutil.which("Xvfb"):
        raise Skipped("it needs Xvfb")
    bench.describe()
    bench.call(bench.cartc, "sdk", "--console", "vectron", "--lang", "c", "-o", "vectron.h")
    ship = (PROJECT / "cartridges/stardrift/ship.c").read_text()
    first = make_cart(bench, 100, ship)
    print(f"the cart has {first.stat().st_size / 1000:.0f} KB")
    edits = {name: [make_cart(bench, number, edit(number, ship))
                    for number in range(start, start + bench.rounds)]
             for name, edit, start in [("a new statement", add_statement, 200),
                                       ("a new function", add_functions, 300)]}
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "720x540x24", "-noreset",
                           "-nolisten", "tcp"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            time_edits(bench, f":{server.stdout.readline().strip()}", first, edits)
        finally:
            server.terminate()
