"""Guest code: game-like kernels under cartc, natively, under stock wasm2c and under V8.

Settings: cc=COMPILER for cartc and stock wasm2c; kernels=A,B to run only those.
gcc, clang and node must be on the PATH.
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
# Written to suit cartc's optimiser, so it is in no mean.
TUNED = "grid_tuned"
VECTORISED = ("grid", TUNED)
# Under V8 it times calls into JavaScript rather than compiled code, so it is in no mean of V8's.
CALLS_JAVASCRIPT = "host_calls"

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
# CPU seconds, by kernel and then by contestant.
Times = dict[str, dict[str, float]]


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
        "Stock wasm2c": build_stock(bench, kernel, cart, cc),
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


def simd_time_against_native(bench: Bench, kernel: str) -> float:
    cart = compile_cart(bench, kernel, "simd.wasm", "-msimd128")
    game = build_game(bench, "simd", cart)
    times = race(bench, {"cartc": game, "gcc": build_native(bench, kernel, "gcc"),
                         "clang": build_native(bench, kernel, "clang")})
    return times["cartc"] / times["native"]


def counts_in_mean(kernel: str, *contestants: str) -> bool:
    return kernel != TUNED and not (kernel == CALLS_JAVASCRIPT and "V8" in contestants)


def mean_ratio(times: Times, slower: str, faster: str) -> float:
    return geometric_mean(row[slower] / row[faster] for kernel, row in times.items()
                          if counts_in_mean(kernel, slower, faster))


def print_table(bench: Bench, times: Times) -> None:
    columns = [name for name in next(iter(times.values())) if name != "native"]

    def row(kernel: str) -> list[str]:
        native = times[kernel]["native"]
        cells = (("{:.2f}" if counts_in_mean(kernel, name) else "({:.2f})")
                 .format(times[kernel][name] / native) for name in columns)
        return [kernel, f"{native * 1000:.0f}", *cells]

    means = (f"{mean_ratio(times, name, 'native'):.2f}" for name in columns)
    print("\nCPU time, against the faster native build. A figure in brackets is in no mean.")
    bench.table(["Kernel", "Native, ms", *columns],
                [*map(row, times), ["Geometric mean", "", *means]])


def print_summary(bench: Bench, times: Times) -> None:
    rows = []
    for what, slower, faster in [("Time against native", "cartc", "native"),
                                 ("Speed against stock wasm2c", "Stock wasm2c", "cartc"),
                                 ("Speed against V8", "V8", "cartc"),
                                 ("Time with --profile, against without", "--profile", "cartc"),
                                 ("Time with --fuel, against without", "--fuel", "cartc")]:
        count = sum(counts_in_mean(kernel, slower, faster) for kernel in times)
        rows.append([what, str(count), f"{mean_ratio(times, slower, faster):.2f}"])
    bench.table(["cartc", "Kernels", "Geometric mean"], rows)


def print_targets(bench: Bench, times: Times) -> None:
    ratio = partial(mean_ratio, times)
    bench.report("speed against V8", ratio("V8", "cartc"), "times", at_least=1.15)
    bench.report("speed against stock wasm2c", ratio("Stock wasm2c", "cartc"), "times",
                 at_least=1.15)
    bench.report("--profile, speed against V8", ratio("V8", "--profile"), "times", at_least=1.25)
    bench.report("--profile, time against native", ratio("--profile", "native"), "times",
                 at_most=1.05)
    bench.report("cost of fuel", 100 * (ratio("--fuel", "cartc") - 1), "%", at_most=12)


def run(bench: Bench) -> None:
    if missing := [name for name in ("gcc", "clang", "node") if not shutil.which(name)]:
        raise Skipped(f"it needs {' and '.join(missing)} on the PATH")
    known = [path.stem for path in sorted(KERNELS.glob("*.c")) if path.stem != "cart"]
    kernels = bench.settings.get("kernels", ",".join(known)).split(",")
    if not set(kernels) <= set(known) or set(kernels) <= {TUNED, CALLS_JAVASCRIPT}:
        raise Skipped(f"kernels= takes names from {','.join(known)}, and at least one besides "
                      f"{TUNED} and {CALLS_JAVASCRIPT}")
    bench.describe("gcc", "node")
    times = {kernel: race(bench, build_contestants(bench, kernel)) for kernel in kernels}
    print_table(bench, times)
    print_summary(bench, times)
    print_targets(bench, times)
    if simd := {kernel: simd_time_against_native(bench, kernel)
                for kernel in kernels if kernel in VECTORISED}:
        bench.table(["Built with -msimd128", "cartc's time against native"],
                    ([kernel, f"{ratio:.2f}"] for kernel, ratio in simd.items()))
        for kernel, ratio in simd.items():
            bench.report(f"{kernel} with -msimd128", ratio, "times native", at_most=1.25)
