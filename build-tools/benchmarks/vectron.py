"""The cost of a Vectron frame of 5,000 short lines, and of 5,000 that crowd a few rows."""
from harness import Bench, Word

FRAMES = 250

# Lines of up to 58 pixels, anywhere and in any direction. The clear is translucent, since an
# opaque one would let a run without a window skip every frame but the last.
CART = """(module
  (import "env" "clear" (func $clear (param i32)))
  (import "env" "setPosition" (func $move (param f32 f32)))
  (import "env" "drawLineTo" (func $line (param f32 f32)))
  (global $seed (mut i32) (i32.const 1))
  (func $random (result f32)
    (global.set $seed
      (i32.add (i32.mul (global.get $seed) (i32.const 1664525)) (i32.const 1013904223)))
    (f32.mul (f32.convert_i32_u (global.get $seed)) (f32.const 0x1p-32)))
  (func $near (param $place f32) (result f32)
    (f32.add (local.get $place)
             (f32.mul (f32.sub (call $random) (f32.const 0.5)) (f32.const 0.08))))
  (func (export "update") (local $count i32) (local $x f32) (local $y f32)
    (call $clear (i32.const 1))
    (loop $next
      (call $move (local.tee $x (call $random)) (local.tee $y (call $random)))
      (call $line (call $near (local.get $x)) (call $near (local.get $y)))
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $count) (i32.const 5000))))))"""

# Each line wraps 256 times, and ends up to SPREAD lower than it began. With COLOURS of 0 all are
# white; with -256, each has its own colour.
CROWD = """(module
  (import "env" "setColor" (func $colour (param i32)))
  (import "env" "setWrapMode" (func $wrap (param i32)))
  (import "env" "setPosition" (func $move (param f32 f32)))
  (import "env" "drawLineTo" (func $line (param f32 f32)))
  (func (export "update") (local $count i32) (local $random i32)
    (call $wrap (i32.const 3))
    (loop $next
      (local.set $random
        (i32.add (i32.mul (local.get $random) (i32.const 1664525)) (i32.const 1013904223)))
      (call $colour (i32.xor (i32.const -1) (i32.and (local.get $random) (i32.const COLOURS))))
      (call $move (f32.const 0) (f32.const 0.3))
      (call $line (f32.const 256) (f32.add (f32.const 0.3) (f32.mul (f32.const SPREAD)
        (f32.mul (f32.convert_i32_u (local.get $random)) (f32.const 0x1p-32)))))
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $count) (i32.const 5000))))))"""
CROWDS = {"one row": ("0", "0"), "one row, in many colours": ("0", "-256"),
          "a band of ten rows": ("0.01", "0"), "that band, in many colours": ("0.01", "-256")}


def measure_crowds(bench: Bench) -> None:
    for name, (spread, colours) in CROWDS.items():
        cart = CROWD.replace("SPREAD", spread).replace("COLOURS", colours)
        game = bench.build("crowd", bench.write("crowd.wat", cart))
        seconds = bench.best(lambda: bench.call(game, "--headless", "--frames", 1, "--screenshot",
                                                "crowd.png", "--size", 1024).cpu_seconds)
        bench.report(f"5,000 lines that each wrap 256 times, in {name}", seconds, "s", at_most=0.5)


def run(bench: Bench) -> None:
    game = bench.build("lines", bench.write("lines.wat", CART))

    def frame_milliseconds(*options: Word) -> float:
        seconds = bench.best(
            lambda: bench.call(game, "--headless", "--frames", FRAMES, *options).cpu_seconds)
        return seconds / FRAMES * 1000

    bench.report("5,000 short lines and a translucent clear at 1024 pixels",
                 frame_milliseconds("--screenshot", "lines.png", "--size", 1024),
                 "ms a frame", at_most=8)
    bench.report("The same with no picture asked for", frame_milliseconds(), "ms a frame")
    measure_crowds(bench)
