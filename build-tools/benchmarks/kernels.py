"""Guest code: game-like kernels under cartc, natively, under stock wasm2c and under V8.

Settings: cc=COMPILER for cartc and stock wasm2c; kernels=A,B to run only those.
"""
import shutil
from functools import partial
from pathlib import Path
from string import Template
from typing import Callable, Sequence

from harness import Bench, Skipped, Word, geometric_mean

KERNELS = Path(__file__).parent / "kernels"
PEERS = Path(__file__).parent / "peers"
FRAMES = 10
VECTORISED = "grid"

OLD_NAMES = {
    "instance": "Z_cart_instance_t", "env": "struct Z_env_instance_t", "env_prefix": "Z_envZ_",
    "wasi": "struct Z_wasi_snapshot_preview1_instance_t",
    "fd_write": "Z_wasi_snapshot_preview1Z_fd_write", "update": "Z_cartZ_update",
    "instantiate": "Z_cart_init_module(); Z_cart_instantiate(&instance, NULL{})",
}
NEW_NAMES = {
    "instance": "w2c_cart", "env": "struct w2c_env", "env_prefix": "w2c_env_",
    "wasi": "struct w2c_wasi__snapshot__preview1",
    "fd_write": "w2c_wasi__snapshot__preview1_fd_write", "update": "w2c_cart_update",
    "instantiate": "wasm2c_cart_instantiate(&instance, NULL{})",
}

Commands = dict[str, Sequence[Word]]


def compile_cart(bench: Bench, kernel: str, name: str, *flags: str) -> Path:
    objects = []
    for source in (kernel, "cart"):
        objects.append(f"{source}.o")
        bench.call("clang", "--target=wasm32", "-O2", "-ffp-contract=off", "-mbulk-memory",
                   "-msign-ext", "-mnontrapping-fptoint", *flags, "-c", KERNELS / f"{source}.c")
    # With -O, clang would run any wasm-opt that it finds.
    bench.call("clang", "--target=wasm32", "-nostdlib", "-Wl,--no-entry", *objects, "-o", name)
    return bench.folder / name


def build_native(bench: Bench, kernel: str, cc: str) -> Sequence[Word]:
    bench.call(cc, "-O2", "-ffp-contract=off", "-fno-math-errno", KERNELS / f"{kernel}.c",
               KERNELS / "cart.c", PEERS / "native_host.c", "-o", f"{kernel}-{cc}")
    return [bench.folder / f"{kernel}-{cc}", FRAMES]


def build_stock(bench: Bench, kernel: str, cart: Path, cc: str) -> Sequence[Word]:
    bench.call("wasm2c", cart, "--module-name=cart", "-o", "cart.c")
    header = (bench.folder / "cart.h").read_text()
    names = dict(OLD_NAMES if "Z_cart_instance_t" in header else NEW_NAMES)
    names["instantiate"] = names["instantiate"].format(", NULL" if "getInput" in header else "")
    bench.write("host.c", Template((PEERS / "wasm2c_host.c.in").read_text()).substitute(names))
    prefix = Path(shutil.which("wasm2c") or "").resolve().parents[1]
    runtime = prefix / "share/wabt/wasm2c"
    bench.call(cc, "-O2", "-w", "-ffp-contract=off", "-fno-math-errno", f"-I{runtime}",
               f"-I{prefix / 'include'}", "cart.c", "host.c", *runtime.glob("wasm-rt*-impl.c"),
               "-lm", "-o", f"{kernel}-stock")
    return [bench.folder / f"{kernel}-stock", FRAMES]


def build_game(bench: Bench, name: str, *argv: Word) -> Sequence[Word]:
    return [bench.build(name, "--console", "vectron", *argv), "--headless", "--frames", FRAMES]


def build_contestants(bench: Bench, kernel: str) -> Commands:
    cc = bench.settings.get("cc", bench.default_cc())
    cart = compile_cart(bench, kernel, f"{kernel}.wasm")
    choice = ["--cc", cc]
    usual = build_game(bench, kernel, cart, *choice)
    # Training sees two of the frames that are timed.
    bench.call(usual[0], "--headless", "--frames", 2, "--record", "training.replay")
    return {
        "gcc": build_native(bench, kernel, "gcc"),
        "clang": build_native(bench, kernel, "clang"),
        "V8": ["node", "--no-liftoff", "--no-wasm-lazy-compilation", PEERS / "v8_host.js", cart,
               FRAMES],
        "wasm2c": build_stock(bench, kernel, cart, cc),
        "cartc": usual,
        "--profile": build_game(bench, f"{kernel}-profile", cart, *choice, "--profile",
                                "training.replay"),
        "--fuel": build_game(bench, f"{kernel}-fuel", cart, *choice, "--fuel", 1 << 40),
    }


def race(bench: Bench, commands: Commands) -> dict[str, float]:
    """CPU seconds for each, having checked that all print the same results."""
    results = set()

    def measure(command: Sequence[Word]) -> float:
        run = bench.call(*command)
        results.add(tuple(line.split()[-1] for line in run.errors.splitlines()))
        if len(results) > 1 or len(next(iter(results))) != FRAMES:
            raise RuntimeError(f"{command} gives another result: {results}")
        return float(run.output) if run.output else run.cpu_seconds

    measures: dict[str, Callable[[], float]] = {
        name: partial(measure, command) for name, command in commands.items()}
    times = bench.interleaved(measures)
    return {**times, "native": min(times["gcc"], times["clang"])}


def run_simd(bench: Bench) -> None:
    cart = compile_cart(bench, VECTORISED, "simd.wasm", "-msimd128")
    try:
        game = build_game(bench, "simd", cart)
    except RuntimeError as error:
        if "uses SIMD" not in str(error):
            raise
        raise Skipped("the SIMD kernel, which needs a newer wasm2c on the PATH") from error
    times = race(bench, {"cartc": game, "gcc": build_native(bench, VECTORISED, "gcc"),
                         "clang": build_native(bench, VECTORISED, "clang")})
    bench.report(f"{VECTORISED} with -msimd128, time against native",
                 times["cartc"] / times["native"], "times", at_most=1.25)


def run(bench: Bench) -> None:
    known = [path.stem for path in sorted(KERNELS.glob("*.c")) if path.stem != "cart"]
    kernels = bench.settings.get("kernels", ",".join(known)).split(",")
    times = {kernel: race(bench, build_contestants(bench, kernel)) for kernel in kernels}

    def ratio(slower: str, faster: str, among: Sequence[str] = kernels) -> float:
        return geometric_mean(times[kernel][slower] / times[kernel][faster] for kernel in among)

    columns = [name for name in times[kernels[0]] if name != "native"]
    rows = [[kernel, f"{times[kernel]['native'] * 1000:.0f}",
             *(f"{ratio(name, 'native', [kernel]):.2f}" for name in columns)] for kernel in kernels]
    print("CPU time, against the faster of the two native builds:")
    means = ["geometric mean", "", *(f"{ratio(name, 'native'):.2f}" for name in columns)]
    bench.table(["kernel", "native ms", *columns], [*rows, means])
    bench.report("default build, speed against V8", ratio("V8", "cartc"), "times", at_least=1.15)
    # V8's host is JavaScript, which makes that one kernel far slower for it.
    inner = [kernel for kernel in kernels if kernel != "host_calls"]
    if inner:
        bench.report("the same without host_calls", ratio("V8", "cartc", inner), "times")
    bench.report("default build, speed against stock wasm2c", ratio("wasm2c", "cartc"), "times",
                 at_least=1.15)
    bench.report("--profile, speed against V8", ratio("V8", "--profile"), "times", at_least=1.25)
    scalar = [kernel for kernel in kernels if kernel != VECTORISED]
    if scalar:
        bench.report(f"--profile, time against native without {VECTORISED}",
                     ratio("--profile", "native", scalar), "times", at_most=1.05)
    bench.report("cost of fuel", 100 * (ratio("--fuel", "cartc") - 1), "%", at_most=12)
    run_simd(bench)
