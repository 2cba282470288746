;; A bot that steps in a random direction on each turn.
;; The files of this name in tests/files/version1 were made with it, so it must not change.
(module
  (import "env" "getRandomInt" (func $random (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 1024) "Wanderer")
  (func (export "setup") (param i32) (result i32) (i32.const 1024))
  (func (export "receiveGameParams") (param i32) (result i32) (i32.const 1))
  (func (export "tick") (param i32)
    (i32.store8 (i32.const 1024) (i32.const 6))
    (i32.store8 (i32.const 1025) (i32.mul (call $random (i32.const 0) (i32.const 4)) (i32.const 2)))
    (i32.store8 (i32.const 1026) (i32.const 1))))
