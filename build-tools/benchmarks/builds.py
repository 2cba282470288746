"""How long builds take, and how that grows with the module.

Settings: cc=COMPILER; cart=FILE.wasm in place of the generated 64 KB cart; scale=no to leave out
the 5 MB modules, which take minutes.
"""
import random
import shutil
from pathlib import Path

from harness import Bench, Run, Word

OPERATORS = ["add", "sub", "mul", "xor", "and", "or", "shl", "shr_u", "lt_s"]


def expression(generator: random.Random, depth: int) -> str:
    dice = generator.random()
    if not depth or dice < 0.1:
        return generator.choice([f"(local.get {generator.randrange(6)})"] * 2 +
                                [f"(i32.const {generator.randrange(1, 200)})"])
    if dice < 0.35:
        address = f"(local.get {generator.randrange(6)})"
        return f"(i32.load offset={4 * generator.randrange(30)} {address})"
    return (f"(i32.{generator.choice(OPERATORS)} {expression(generator, depth - 1)} "
            f"{expression(generator, depth - 1)})")


def statement(generator: random.Random, number: int, depth: int) -> str:
    def value() -> str:
        return expression(generator, 2)

    dice = generator.random()
    if depth and dice < 0.3:
        body = " ".join(statement(generator, number, depth - 1) for _ in range(3))
        return (f"(if {value()} (then {body}))" if dice < 0.22
                else f"(loop {body} (br_if 0 {value()}))")
    if dice < 0.55:
        return f"(i32.store offset={4 * generator.randrange(30)} (local.get 0) {value()})"
    if dice < 0.65 and number:
        return f"(local.set 2 (call {generator.randrange(number)} {value()} {value()}))"
    return f"(local.set {generator.randrange(6)} {value()})"


def generate_cart(bench: Bench, size: int, is_hot: bool = True) -> Path:
    """About that many bytes of branches, loops, calls and accesses. A table holds all of it, and
    if it is hot, each frame may call through that."""
    generator = random.Random(size)
    count = size // 490
    functions = [f"(func (param i32 i32) (result i32) (local i32 i32 i32 i32) "
                 f"{' '.join(statement(generator, number, 2) for _ in range(12))} "
                 f"{expression(generator, 3)})" for number in range(count)]
    call = ("(if (i32.load (i32.const 0)) (then (drop (call_indirect (param i32 i32) (result i32) "
            "(i32.const 0) (i32.const 0) (i32.load (i32.const 4))))))") * is_hot
    bench.write("generated.wat", f"""(module (memory 1) {' '.join(functions)}
        (table funcref (elem {' '.join(map(str, range(count)))}))
        (func (export "update") {call}))""")
    bench.call("wat2wasm", "generated.wat", "-o", f"cart{size}.wasm")
    return bench.folder / f"cart{size}.wasm"


def cold(bench: Bench, *argv: Word) -> Run:
    shutil.rmtree(bench.folder / "cache", ignore_errors=True)
    return bench.call(*argv)


def bare_seconds(bench: Bench, cart: Path, cc: str) -> float:
    include = Path(shutil.which("wasm2c") or "").resolve().parents[1] / "include"
    return (bench.call("wasm2c", cart, "-o", "bare.c").seconds +
            bench.call(cc, "-O2", "-w", f"-I{include}", "-c", "bare.c").seconds)


def compare_with_bare(bench: Bench, cart: Path, cc: str) -> None:
    build: list[Word] = [bench.cartc, "build", cart, "--cc", cc, "-o", "game"]
    times = bench.interleaved({"cartc": lambda: cold(bench, *build).seconds,
                               "bare": lambda: bare_seconds(bench, cart, cc)})
    name = f"{cart.name}, {cart.stat().st_size / 1000:.0f} KB"
    bench.report(f"{name}: bare wasm2c and {Path(cc).name} -O2 -c", times["bare"], "s")
    bench.report(f"{name}: cold build", times["cartc"], "s",
                 at_most=round(1.2 * times["bare"] + 0.3, 2))
    bench.report(f"{name}: rebuild with nothing changed",
                 bench.best(lambda: bench.call(*build).seconds), "s", at_most=0.15)


def measure_scale(bench: Bench, cc: str, is_hot: bool) -> None:
    costs = []
    for size in (500_000, 5_000_000):
        cart = generate_cart(bench, size, is_hot)
        run = cold(bench, "time", "--format=%M", bench.cartc, "build", cart, "--cc", cc,
                   "-o", "game")
        costs.append((run.seconds, int(run.errors.split()[-1]) / 1024))
        name = f"{cart.stat().st_size / 1e6:.2f} MB module, {'hot' if is_hot else 'cold'}"
        bench.report(f"{name}: a build from nothing", costs[-1][0], "s")
        bench.report(f"{name}: its largest process", costs[-1][1], "MB", at_most=4096)
    for index, what in enumerate(["time", "memory"]):
        bench.report(f"{what} at ten times the size", costs[1][index] / costs[0][index], "times",
                     at_most=12)


def measure_large_function(bench: Bench, cc: str) -> None:
    """One function of conditional stores, which C compilers are slow over."""
    seconds = []
    for count in (400, 4000):
        pick = random.Random(1).randrange
        stores = (f"(if (i32.lt_u (i32.load offset={pick(999) * 4} (local.get 0)) (local.get 1)) "
                  f"(then (i32.store offset={pick(999) * 4} (local.get 0) (local.tee 1 (i32.add "
                  f"(i32.mul (local.get 1) (i32.const {pick(9999)})) "
                  f"(i32.load8_u (local.get 1)))))))" for _ in range(count))
        cart = bench.write("large.wat", f"""(module (memory 1) (func (export "update")
            (local i32 i32) (local.set 0 (i32.load (i32.const 0)))
            (local.set 1 (i32.load (i32.const 4))) {' '.join(stores)}))""")
        build = cold(bench, bench.cartc, "build", cart, "--cc", cc, "-o", "game")
        seconds.append(build.cpu_seconds)
        bench.report(f"a function of {count:,} statements", seconds[-1], "CPU seconds")
    bench.report("time at ten times the function", seconds[1] / seconds[0], "times", at_most=15)


def run(bench: Bench) -> None:
    cc = bench.settings.get("cc", bench.default_cc())
    given = bench.settings.get("cart")
    cart = Path(given).resolve() if given else generate_cart(bench, 64_000)
    compare_with_bare(bench, bench.build_folder / "stardrift.wasm", cc)
    compare_with_bare(bench, cart, cc)
    first_frame: list[Word] = [bench.cartc, "run", cart, "--cc", cc, "--",
                               "--headless", "--frames", 1]
    bench.report(f"{cart.name}: cartc run, cold, to the end of the first frame",
                 bench.best(lambda: cold(bench, *first_frame).seconds), "s", at_most=1.5)
    measure_large_function(bench, cc)
    if bench.settings.get("scale") != "no":
        measure_scale(bench, cc, is_hot=False)
        measure_scale(bench, cc, is_hot=True)
