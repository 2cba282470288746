"""The cost of a Vectron frame of 5,000 short lines."""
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
