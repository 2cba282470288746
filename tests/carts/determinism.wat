;; A Vectron cart that does all that tends to differ between compilers and CPUs. Every result goes
;; into memory, for the state hash, and is drawn as a colour, for the output hash. It recurses
;; deeper on each frame, so it ends, within 2,000 frames, with the call stack exhausted.
(module
  (import "env" "setColor" (func $set_colour (param i32)))
  (import "env" "clear" (func $clear (param i32)))
  (import "env" "drawLineTo" (func $draw_line_to (param f32 f32)))
  (memory (export "memory") 1)
  (global $frame (mut i32) (i32.const 0))
  (global $shown (mut i32) (i32.const 0))
  ;; Operands are loaded, so that no compiler can fold them: zero, infinity, a signalling NaN with a
  ;; payload, a negative NaN with another, and 1 + 2^-12.
  (data (i32.const 0) "\00\00\00\00" "\00\00\80\7f" "\34\12\a0\7f" "\78\56\c0\ff" "\00\08\80\3f")

  (func $show (param $bits i32)
    (i32.store offset=1024 (global.get $shown) (local.get $bits))
    (global.set $shown (i32.add (global.get $shown) (i32.const 4)))
    (call $set_colour (local.get $bits))
    (call $draw_line_to (f32.div (f32.convert_i32_u (global.get $shown)) (f32.const 256))
                        (f32.const 0.5)))

  (func $show32 (param $value f32)
    (call $show (i32.reinterpret_f32 (local.get $value))))

  (func $show64 (param $value f64)
    (call $show (i32.wrap_i64 (i64.reinterpret_f64 (local.get $value))))
    (call $show (i32.wrap_i64 (i64.shr_u (i64.reinterpret_f64 (local.get $value)) (i64.const 32)))))

  (func $nans (local $zero f32) (local $infinity f32) (local $signal f32) (local $quiet f32)
    (local.set $zero (f32.load (i32.const 0)))
    (local.set $infinity (f32.load (i32.const 4)))
    (local.set $signal (f32.load (i32.const 8)))
    (local.set $quiet (f32.load (i32.const 12)))
    (call $show32 (f32.div (local.get $zero) (local.get $zero)))
    (call $show32 (f32.div (f32.const 0) (f32.const 0)))
    (call $show32 (f32.sub (local.get $infinity) (local.get $infinity)))
    (call $show32 (f32.sqrt (f32.neg (local.get $infinity))))
    (call $show32 (f32.add (local.get $signal) (local.get $quiet)))
    (call $show32 (f32.add (local.get $quiet) (local.get $signal)))
    (call $show32 (f32.mul (local.get $signal) (f32.const 1)))
    (call $show32 (f32.mul (local.get $quiet) (f32.const -1)))
    (call $show32 (f32.min (local.get $quiet) (local.get $zero)))
    (call $show32 (f32.nearest (local.get $signal)))
    (call $show32 (f32.neg (local.get $signal)))
    (call $show32 (f32.copysign (f32.const 1) (f32.mul (local.get $zero) (local.get $infinity))))
    (call $show32 (f32.demote_f64 (f64.promote_f32 (local.get $signal))))
    (call $show64 (f64.promote_f32 (local.get $quiet)))
    (call $show64 (f64.sqrt (f64.promote_f32 (f32.neg (local.get $infinity))))))

  ;; The square's last bit is rounded away, unless the subtraction is fused with it.
  (func $products (local $x f32) (local $y f64)
    (local.set $x (f32.load (i32.const 16)))
    (call $show32 (f32.sub (f32.mul (local.get $x) (local.get $x)) (f32.const 0x1.002p0)))
    (local.set $y (f64.div (f64.convert_i32_u (global.get $frame)) (f64.const 7)))
    (call $show64 (f64.add (f64.mul (local.get $y) (f64.const -7))
                           (f64.convert_i32_u (global.get $frame)))))

  ;; 4,096 more pages would pass the default limit.
  (func $growth
    (call $show (memory.grow (i32.const 4096)))
    (call $show (memory.grow (i32.const -1)))
    (call $show (memory.grow (i32.eq (global.get $frame) (i32.const 5))))
    (call $show (memory.size)))

  ;; A compiler would turn this into a loop, which uses no stack at all.
  (func $descend (param $depth i32) (result i32)
    (if (result i32) (local.get $depth)
      (then (i32.add (call $descend (i32.sub (local.get $depth) (i32.const 1))) (i32.const 1)))
      (else (i32.const 0))))

  (func (export "update")
    (global.set $shown (i32.const 0))
    (call $clear (i32.const 0xff))
    (call $nans)
    (call $products)
    (call $growth)
    (call $show (call $descend (i32.mul (global.get $frame) (i32.const 997))))
    (global.set $frame (i32.add (global.get $frame) (i32.const 1)))))
