"""Guest code: kernels and real programs under cartc, natively, and under three other engines.

cc=COMPILER    for cartc and stock wasm2c
only=A,B       runs only those workloads
cache=FOLDER   keeps the programs' sources, and all but cartc's builds, from one run to the next

gcc, clang, node and wasmer must be on the PATH.
"""
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from string import Template
from typing import Callable, Sequence

import workloads
from harness import Bench, Skipped, Word, geometric_mean
from workloads import HERE, KERNELS, PROGRAMS, Workload

PEERS = HERE / "peers"
FRAMES = 10
# Written to suit cartc's optimiser, so it is in no mean.
TUNED = "grid_tuned"
VECTORISED = ("grid", TUNED)
# Under V8 it times calls into JavaScript, and Wasmer's command line has no console to call.
CALLS_CONSOLE = "host_calls"
NATIVE = ("gcc", "clang")
ENGINES = ("V8", "Wasmer", "Stock wasm2c")
EXACT_FLOATS = ["-O2", "-ffp-contract=off", "-fno-math-errno"]
WASM_FLAGS = ["-mbulk-memory", "-msign-ext", "-mnontrapping-fptoint", "-ftls-model=local-exec"]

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
# CPU seconds, by workload and then by contestant.
Times = dict[str, dict[str, float]]


class Builder:
    """Builds one workload for each contestant, and returns the command that runs it."""

    def __init__(self, bench: Bench, kept: Path, name: str, workload: Workload) -> None:
        self.bench, self.name, self.workload = bench, name, workload
        self.folder = kept / name
        self.folder.mkdir(exist_ok=True)
        self.sources = [*workload.sources, KERNELS / "cart.c"]
        self.flags = [*EXACT_FLOATS, *workload.flags]
        if workload.is_real:
            data = b"".join(path.read_bytes() for path in workload.inputs)
            self.sources.append(self.folder / "input.c")
            self.sources[-1].write_text(
                f"const unsigned char input[] = {{{','.join(map(str, data or [0]))}}};\n"
                f"const __SIZE_TYPE__ input_size = {len(data)};\n")
            for header in workload.empty_headers:
                (self.folder / header).write_text("")
            self.flags += ["-DNDEBUG", "-w", f"-I{self.folder}"]

    def make(self, name: str, *argv: Word) -> Path:
        if not (self.folder / name).exists():
            self.bench.call(*argv, "-o", self.folder / name)
        return self.folder / name

    def module(self, name: str, *more: Path, flags: Sequence[str] = ()) -> Path:
        is_real = self.workload.is_real
        target = "--target=wasm32-wasi" if is_real else "--target=wasm32"
        sources = [*self.sources, *more, *[PROGRAMS / "no_system.c"] * is_real]
        command = ["clang", target, *self.flags, *WASM_FLAGS, *flags, "-c"]
        objects = [self.make(f"{path.parent.name}-{path.stem}{''.join(flags)}.o", *command, path)
                   for path in sources]
        linking = ["-nostartfiles", "-Wl,-z,stack-size=1048576"] if is_real else ["-nostdlib"]
        # With -O, clang would run any wasm-opt that it finds.
        return self.make(name, "clang", target, *linking, "-Wl,--no-entry", *objects)

    def native(self, cc: str) -> Sequence[Word]:
        return [self.make(cc, cc, *self.flags, *self.sources, PEERS / "native_host.c", "-lm"),
                FRAMES]

    def stock(self, cart: Path, cc: str) -> Sequence[Word]:
        source = self.make("cart.c", "wasm2c", cart, "--module-name=cart")
        header = (self.folder / "cart.h").read_text()
        names = dict(OLD_NAMES if "Z_cart_instance_t" in header else NEW_NAMES)
        names["instantiate"] = names["instantiate"].format(", NULL" if "getInput" in header else "")
        host = self.folder / "host.c"
        host.write_text(Template((PEERS / "wasm2c_host.c.in").read_text()).substitute(names))
        prefix = Path(shutil.which("wasm2c") or "").resolve().parents[1]
        runtime = prefix / "share/wabt/wasm2c"
        return [self.make(f"stock-{Path(cc).name}", cc, *EXACT_FLOATS, "-w", f"-I{runtime}",
                          f"-I{prefix / 'include'}", source, host,
                          *runtime.glob("wasm-rt*-impl.c"), "-lm"), FRAMES]

    def wasmer(self) -> Sequence[Word]:
        module = self.module("command.wasm", PEERS / "wasmer_start.c")
        compiled = self.make("command.wasmu", "wasmer", "compile", "--llvm", module)
        return ["wasmer", "run", "--llvm", compiled, "--", FRAMES]

    def game(self, suffix: str, *argv: Word) -> Sequence[Word]:
        game = self.bench.build(self.name + suffix, "--console", "vectron", *argv)
        return [game, "--headless", "--frames", FRAMES]

    def contestants(self) -> Commands:
        cc = self.bench.settings.get("cc", self.bench.default_cc())
        cart = self.module("cart.wasm")
        usual = self.game("", cart, "--cc", cc)
        # Training sees two of the frames that are timed.
        training = f"{self.name}.replay"
        self.bench.call(usual[0], "--headless", "--frames", 2, "--record", training)
        return {
            **{name: self.native(name) for name in NATIVE},
            "V8": ["node", "--no-liftoff", "--no-wasm-lazy-compilation", PEERS / "v8_host.js",
                   cart, FRAMES],
            **({} if self.name == CALLS_CONSOLE else {"Wasmer": self.wasmer()}),
            "Stock wasm2c": self.stock(cart, cc),
            "cartc": usual,
            "--profile": self.game("-profile", cart, "--cc", cc, "--profile", training),
            "--fuel": self.game("-fuel", cart, "--cc", cc, "--fuel", 1 << 40),
        }


def race(bench: Bench, workload: Workload, commands: Commands) -> dict[str, float]:
    """CPU seconds for each, having checked that all print the same results."""
    results = set()

    def measure(name: str, command: Sequence[Word]) -> float:
        run = bench.call(*command)
        said = run.output if name == "Wasmer" else run.errors
        result = tuple(line.split()[-1] for line in said.splitlines() if line)
        if workload.has_native_result or name not in NATIVE:
            results.add(result)
        if len(results) > 1 or len(result) != FRAMES:
            raise RuntimeError(f"{command} gives another result: {result}")
        return float(run.output) if name == "V8" else run.cpu_seconds

    measures: dict[str, Callable[[], float]] = {
        name: partial(measure, name, command) for name, command in commands.items()}
    if "Wasmer" in commands:
        measures["its start"] = lambda: bench.call(*commands["Wasmer"][:-1], 0).cpu_seconds
    times = bench.interleaved(measures)
    if "Wasmer" in commands:
        times["Wasmer"] -= times.pop("its start")
    return {**times, "native": min(times[name] for name in NATIVE)}


def simd_time_against_native(bench: Bench, builder: Builder) -> float:
    game = builder.game("-simd", builder.module("simd.wasm", flags=["-msimd128"]))
    times = race(bench, builder.workload,
                 {"cartc": game, **{name: builder.native(name) for name in NATIVE}})
    return times["cartc"] / times["native"]


def counts_in_mean(name: str, *contestants: str) -> bool:
    return name != TUNED and not (name == CALLS_CONSOLE and {"V8", "Wasmer"} & set(contestants))


def mean_ratio(times: Times, slower: str, faster: str) -> float:
    return geometric_mean(row[slower] / row[faster] for name, row in times.items()
                          if counts_in_mean(name, slower, faster))


def print_table(bench: Bench, times: Times) -> None:
    columns = [*NATIVE, *ENGINES, "cartc", "--profile", "--fuel"]

    def row(name: str) -> list[str]:
        native = times[name]["native"]
        cells = (("{:.2f}" if counts_in_mean(name, column) else "({:.2f})")
                 .format(times[name][column] / native) if column in times[name] else ""
                 for column in columns)
        return [name, f"{native * 1000:.0f}", *cells]

    means = (f"{mean_ratio(times, column, 'native'):.2f}" for column in columns)
    print("\nCPU time, against the faster native build. A figure in brackets is in no mean.")
    bench.table(["Workload", "Native, ms", *columns],
                [*map(row, times), ["Geometric mean", "", *means]])


def print_targets(bench: Bench, times: Times) -> None:
    ratio = partial(mean_ratio, times)
    bench.report("time against native", ratio("cartc", "native"), "times", at_most=1.05)
    for engine in ENGINES:
        bench.report(f"speed against {engine}", ratio(engine, "cartc"), "times",
                     at_least=None if engine == "Wasmer" else 1.15)
    behind = {name: row["cartc"] / min(row[engine] for engine in ENGINES if engine in row)
              for name, row in times.items()}
    for name in sorted(behind, key=lambda name: -behind[name])[:3]:
        bench.report(f"{name}, time against the fastest other engine", behind[name], "times",
                     at_most=1.05)
    bench.report("--profile, speed against V8", ratio("V8", "--profile"), "times", at_least=1.25)
    bench.report("--profile, time against native", ratio("--profile", "native"), "times",
                 at_most=1.05)
    bench.report("cost of fuel", 100 * (ratio("--fuel", "cartc") - 1), "%", at_most=12)


def choose_builders(bench: Bench) -> list[Builder]:
    kept = Path(bench.settings.get("cache", bench.folder / "kept")).resolve()
    kept.mkdir(exist_ok=True)
    if not (kept / "debian").exists():
        bench.call(HERE / "unpack-programs", kept / "debian")
    print((kept / "debian/versions").read_text(), end="")
    known = workloads.kernels() | workloads.real_programs(kept / "debian")
    names = bench.settings.get("only", ",".join(known)).split(",")
    if not set(names) <= set(known) or set(names) <= {TUNED, CALLS_CONSOLE}:
        raise Skipped(f"only= takes names from {','.join(known)}, and at least one besides "
                      f"{TUNED} and {CALLS_CONSOLE}")
    return [Builder(bench, kept, name, known[name]) for name in names]


def run(bench: Bench) -> None:
    if missing := [name for name in (*NATIVE, "node", "wasmer") if not shutil.which(name)]:
        raise Skipped(f"it needs {' and '.join(missing)} on the PATH")
    bench.describe("gcc", "node", "wasmer")
    builders = choose_builders(bench)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        commands = list(pool.map(Builder.contestants, builders))
    times = {builder.name: race(bench, builder.workload, contestants)
             for builder, contestants in zip(builders, commands)}
    print_table(bench, times)
    print_targets(bench, times)
    for builder in builders:
        if builder.name in VECTORISED:
            bench.report(f"{builder.name} with -msimd128", simd_time_against_native(bench, builder),
                         "times native", at_most=1.25)
