"""The macro preprocessor's speed and scaling, and the grid console's cost for a frame."""
from harness import Bench

MEGABYTE = 1_000_000
FRAMES = 200_000

PREAMBLE = "[[reserve Strings 1<<24]]\n[[struct Pet age:u8 name:i32]]\n"
FUNCTION = """(global $n{0} i32 (i32.const {0}))
(func $f{0} (param $pet i32)
  (if [[load $pet Pet.age]] [[store $pet Pet.name [[s "pet {0}"]]]] (drop [[= n{0} * 2]])))
"""
EMPTY_CART = """(module
  (global (export "width") i32 (i32.const 80))
  (global (export "height") i32 (i32.const 40))
  (global (export "chars") (export "fg") (export "bg") i32 (i32.const 0))
  (memory (export "memory") 1)
  (func (export "initialise") (param i32 i32 i32))
  (func (export "input") (param i32 i32)))
"""


def expansion_seconds_per_megabyte(bench: Bench, functions: int) -> float:
    source = bench.write("macros.wat", PREAMBLE + "".join(map(FUNCTION.format, range(functions))))
    seconds = bench.best(
        lambda: bench.call(bench.cartc, "expand", source, "-o", "expanded.wat").cpu_seconds)
    return seconds * MEGABYTE / source.stat().st_size


def run(bench: Bench) -> None:
    small, large = (expansion_seconds_per_megabyte(bench, count) for count in (10_000, 160_000))
    bench.report("cartc expand, dense macros", 1 / large, "MB per CPU second")
    bench.report("time per byte at 16 times the size", large / small, "times", at_most=2)

    game = bench.build("empty", bench.write("empty.wat", EMPTY_CART))
    for what, held, frames in ("an idle frame", "", 100 * FRAMES), ("a key press", "lmb", FRAMES):
        script = bench.write("input", f"0 {held}\n")
        seconds = bench.best(lambda: bench.call(game, "--headless", "--input", script,
                                                "--frames", frames).cpu_seconds)
        bench.report(f"{what} at 80 x 40", seconds / frames * 1e6, "µs")
