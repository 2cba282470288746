;; Counts frames at address 0 and in a page whose writes can be tracked. Each button is a hazard.
(module
  (import "env" "getInput" (func $input (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (memory (export "memory") 8)
  (data (i32.const 32) "\28\00\00\00\05\00\00\00said\n")
  (data (i32.const 48) "\03\00\00\00")
  (func $descend (param $depth i32) (result i32)
    (if (result i32) (local.get $depth)
      (then (i32.xor (call $descend (i32.sub (local.get $depth) (i32.const 1)))
                     (i32.load (i32.const 0))))
      (else (i32.const 0))))
  (func $holds (param $button i32) (result i32) (i32.and (call $input) (local.get $button)))
  (func (export "init") (drop (call $random (i32.const 8) (i32.const 4))))
  (func (export "update")
    (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1)))
    (i32.store (i32.const 0x60000) (i32.load (i32.const 0)))
    ;; Half of a denormal 3, which is 2 only under the usual rounding.
    (f32.store (i32.const 4) (f32.mul (f32.load (i32.const 48)) (f32.const 0.5)))
    (if (call $holds (i32.const 1)) (then (i32.store (i32.const 0x7fffffff) (i32.const 1)))) ;; A
    (if (call $holds (i32.const 2)) (then (drop (call $descend (i32.const -1)))))            ;; B
    (if (call $holds (i32.const 4)) (then (drop (memory.grow (i32.const 4000)))))        ;; Start
    (if (call $holds (i32.const 16))                                                        ;; Up
      (then (drop (call $write (i32.const 1) (i32.const 32) (i32.const 1) (i32.const 56)))))
    (if (call $holds (i32.const 32)) (then (drop (call $descend (i32.const 100000)))))))  ;; Down
