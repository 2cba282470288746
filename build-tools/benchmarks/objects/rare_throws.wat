;; Each frame makes 240,000 calls that may throw. Only the last does, from 25 calls down.
(module
  (tag $found (param i32))
  (func $search (param $n i32) (param $is_last i32) (result i32)
    (if (i32.lt_u (local.get $n) (i32.const 2))
      (then (if (local.get $is_last) (then (throw $found (local.get $n))))
            (return (local.get $n))))
    (i32.add (call $search (i32.sub (local.get $n) (i32.const 2)) (i32.const 0))
             (call $search (i32.sub (local.get $n) (i32.const 1)) (local.get $is_last))))
  (func (export "update")
    try
      (call $search (i32.const 25) (i32.const 1))
      unreachable
    catch $found
      drop
    end))
