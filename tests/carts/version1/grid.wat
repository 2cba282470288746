;; Shows and saves the latest key and mouse column, beside a random number.
;; The files of this name in tests/files/version1 were made with it, so it must not change.
(module
  (import "host" "rng" (func $random (param i32 i32) (result i32)))
  (import "host" "save" (func $save (param i32 i32)))
  (memory (export "memory") 1)
  (global (export "width") i32 (i32.const 3))
  (global (export "height") i32 (i32.const 2))
  (global (export "chars") i32 (i32.const 0))
  (global (export "fg") i32 (i32.const 8))
  (global (export "bg") i32 (i32.const 32))
  (data (i32.const 8) "\00\01\02\03")
  (func (export "initialise") (param i32 i32 i32))
  (func (export "hover") (param $x i32) (param i32) (i32.store8 (i32.const 2) (local.get $x)))
  (func (export "input") (param $key i32) (param i32)
    (i32.store8 (i32.const 0) (local.get $key))
    (i32.store8 (i32.const 1) (call $random (i32.const 48) (i32.const 57)))
    (call $save (i32.const 0) (i32.const 3))))
