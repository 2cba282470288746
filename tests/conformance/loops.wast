;; A loop traps as it should, even where the C compiler can see that its accesses are of no use.
(module
  (memory 1)
  (func (export "endless stores") (local $at i32)
    (loop
      (i32.store8 (local.get $at) (i32.const 1))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br 0)))
  (func (export "stores that step over their limit") (local $at i32)
    (loop
      (i32.store (local.get $at) (i32.const 1))
      (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 4))) (i32.const 7)))))
  (func (export "unused loads") (param $at i32) (param $end i32) (result i32)
    (loop
      (drop (i32.load8_u (local.get $at)))
      (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $end))))
    (local.get $at)))

(assert_trap (invoke "endless stores") "out of bounds memory access")
(assert_trap (invoke "stores that step over their limit") "out of bounds memory access")
(assert_return (invoke "unused loads" (i32.const 0) (i32.const 65536)) (i32.const 65536))
(assert_trap (invoke "unused loads" (i32.const 0) (i32.const 65537)) "out of bounds memory access")
(assert_trap (invoke "unused loads" (i32.const -1) (i32.const 5)) "out of bounds memory access")
