;; Keeps a total of each "add N", and says, shows and describes something.
;; The files of this name in tests/files/version1 were made with it, so it must not change.
(module
  (import "table" "declare_command" (func $command (param i32 i32 i32 i32)))
  (import "table" "declare_argument" (func $declare (param i32 i32 i32 i32 i32)))
  (import "table" "argument" (func $argument (param i32 i32) (result i32)))
  (import "table" "integer_of" (func $integer (param i32) (result i64)))
  (import "table" "put_integer" (func $put (param i32 i32 i64)))
  (import "table" "say" (func $say (param i32 i32)))
  (import "table" "show" (func $show (param i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "add amount")
  (global $total (mut i64) (i64.const 0))
  (func (export "start")
    (call $command (i32.const 0) (i32.const 3) (i32.const 0) (i32.const 10))
    (call $declare (i32.const 4) (i32.const 6) (i32.const 1) (i32.const 0) (i32.const 10)))
  (func (export "run_command")
    (global.set $total
      (i64.add (global.get $total) (call $integer (call $argument (i32.const 4) (i32.const 6)))))
    (call $say (i32.const 0) (i32.const 3))
    (call $show (i32.const 0) (i32.const 10))
    (call $put (i32.const 4) (i32.const 6) (global.get $total))))
