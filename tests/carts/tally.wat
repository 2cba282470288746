;; A WASM-4 cart for testing replays. A bar sweeps the screen and a square follows the mouse.
;;   a      adds to the tally, which is drawn, sounded and saved
;;   b      traps
;;   up     never returns
;;   down   logs a line
;; The files in tests/files/version1 were made with it, so it must not change.
(module
  (import "env" "memory" (memory 1 1))
  (import "env" "rect" (func $rect (param i32 i32 i32 i32)))
  (import "env" "tone" (func $tone (param i32 i32 i32 i32)))
  (import "env" "diskr" (func $diskr (param i32 i32) (result i32)))
  (import "env" "diskw" (func $diskw (param i32 i32) (result i32)))
  (import "env" "trace" (func $trace (param i32)))
  (global $frame (mut i32) (i32.const 0))
  (data (i32.const 0x3000) "hello \1b[31m\00")

  (func $held (param $button i32) (result i32)
    (i32.and (i32.load8_u (i32.const 0x16)) (local.get $button)))

  (func $add_to_tally
    (i32.store (i32.const 0x2000) (i32.add (i32.load (i32.const 0x2000)) (i32.const 1)))
    (drop (call $diskw (i32.const 0x2000) (i32.const 4)))
    (call $tone (i32.const 440) (i32.const 30) (i32.const 50) (i32.const 0)))

  (func (export "start")
    (drop (call $diskr (i32.const 0x2000) (i32.const 4))))

  (func $update (export "update")
    (if (call $held (i32.const 1)) (then (call $add_to_tally)))
    (if (call $held (i32.const 2)) (then unreachable))
    (loop $again (br_if $again (call $held (i32.const 64))))
    (if (call $held (i32.const 128)) (then (call $trace (i32.const 0x3000))))
    (i32.store16 (i32.const 0x14) (i32.const 4))
    (call $rect (i32.rem_u (global.get $frame) (i32.const 160)) (i32.const 0)
                (i32.const 1) (i32.const 10))
    (call $rect (i32.const 0) (i32.const 20) (i32.load (i32.const 0x2000)) (i32.const 10))
    (call $rect (i32.load16_s (i32.const 0x1a)) (i32.load16_s (i32.const 0x1c))
                (i32.const 3) (i32.const 3))
    (global.set $frame (i32.add (global.get $frame) (i32.const 1)))))
