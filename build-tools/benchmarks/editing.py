"""How soon `cartc run --watch` is back in play after its cart changes.

Settings: cc=COMPILER.

The cart is Stardrift, after a minute of play, in a window under Xvfb. It is made to log the number
of its edit on every frame. Replayed frames log nothing, so a new number means that play is live.
"""
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import IO

from harness import PROJECT, Bench, Skipped, Word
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
    bench.call("clang", "--target=wasm32", "-O2", "-ffreestanding", "-mbulk-memory", "-nostdlib",
               "-Wl,--no-entry,--export-dynamic", "-I.", f"-I{sources}", *files,
               "-o", f"{number}.wasm")
    return bench.folder / f"{number}.wasm"


def await_play(log: IO[str], number: int) -> None:
    for line in log:
        if line.endswith(f"edit {number}\n"):
            return
        if "failed" in line or "ended" in line:
            break
    raise RuntimeError(f"edit {number} did not come to be played")


def cpu_seconds(process: int) -> float:
    """Of the process, and of its children, both finished and running."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return (sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") +
            sum(cpu_seconds(int(child)) for child in children))


def time_edits(bench: Bench, display: str, first: Path, edits: dict[str, list[Path]]) -> None:
    cart = bench.folder / "cart.wasm"
    shutil.copy(first, cart)
    run: list[Word] = [bench.cartc, "run", cart, "--cc", bench.settings.get("cc", bench.default_cc())]
    bench.call(*run, "--", "--headless", "--frames", MINUTE, "--record", "minute.replay",
               "--input", bench.write("minute.input", active_play(MINUTE)))
    env = {**bench.env, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy",
           "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
    with subprocess.Popen([*map(str, run), "--watch", "--", "--continue", "minute.replay"],
                          cwd=bench.folder, env=env, stderr=subprocess.PIPE, text=True) as watch:
        assert watch.stderr
        try:
            await_play(watch.stderr, int(first.stem))
            for name, carts in edits.items():
                timings = []
                for edited in carts:
                    time.sleep(0.3)
                    cpu_before, before = cpu_seconds(watch.pid), time.perf_counter()
                    edited.replace(cart)
                    await_play(watch.stderr, int(edited.stem))
                    timings.append((time.perf_counter() - before,
                                    cpu_seconds(watch.pid) - cpu_before))
                seconds, cpu = map(min, zip(*timings))
                bench.report(f"{name}: from the changed cart to live play", seconds, "s",
                             at_most=0.5)
                bench.report("CPU time meanwhile, with that of the old game", cpu, "s")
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
