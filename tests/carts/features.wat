;; Every section, and an instruction of each family, for the tests of the reader.
(module
  (type $pair (func (param i32) (result i32 f64)))
  (import "env" "setColor" (func $set_colour (param i32)))
  (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
  (import "env" "memory" (memory 1 2))
  (table $functions (export "table") 4 8 funcref)
  (table $things 1 externref)
  (global $count (export "count") (mut i64) (i64.const -1))
  (global $lanes (mut v128) (v128.const i32x4 1 2 3 4))
  (global $chosen funcref (ref.func $split))
  (export "memory" (memory 0))
  (start $begin)
  (elem (table $functions) (i32.const 1) func $split $close)
  (elem $spare funcref (ref.func $begin) (ref.null func))
  (elem declare func $update)

  (func $begin
    (memory.init $later (i32.const 8) (i32.const 0) (i32.const 2))
    (data.drop $later)
    (table.init $functions $spare (i32.const 2) (i32.const 0) (i32.const 2))
    (elem.drop $spare)
    (table.set $functions (i32.const 0) (ref.func $update))
    (drop (table.grow $things (ref.null extern) (table.size $functions)))
    (memory.copy (i32.const 0) (i32.const 4) (memory.grow (memory.size))))

  (func $split (type $pair) (local $float f32)
    (if (ref.is_null (global.get $chosen)) (then (return_call $split (local.get 0))))
    (local.set $float (f32.sqrt (f32.load offset=4 (i32.and (local.get 0) (i32.const 255)))))
    (i32.trunc_sat_f32_s (local.get $float))
    (f64.promote_f32 (select (local.get $float) (f32.const nan) (local.get 0))))

  (func $fade (param $at i32)
    (loop $each
      (i32.store8 (local.get $at) (i32.shr_u (i32.load8_u offset=64 (local.get $at)) (i32.const 1)))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $each (i32.ne (local.get $at) (i32.const 64)))))

  (func $update (export "update")
    (call $fade (i32.const 0))
    (block $done
      (loop $again
        (global.set $count (i64.div_s (global.get $count) (i64.extend8_s (i64.const 3))))
        (i32.const 7)
        (block (type $pair) (call_indirect $functions (type $pair) (i32.const 1)))
        (drop)
        (br_table $again $done)))
    (global.set $lanes (f32x4.mul (global.get $lanes) (v128.load32_splat (i32.const 0))))
    (v128.store8_lane 3 (i32.const 0) (global.get $lanes))
    (call $set_colour (if (result i32) (i32.load8_u (i32.const 0))
                        (then (unreachable)) (else (call $close (i32.const 0))))))

  (data (i32.const 16) "first")
  (data $later "later"))
