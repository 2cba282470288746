;; What the modules of `wasm-opt -ttf` import. All that they log is folded into memory.
(module
  (memory (export "memory") 1)
  (func $fold (export "log-i64") (param i64)
    (i64.store (i32.const 0)
      (i64.add (i64.mul (i64.load (i32.const 0)) (i64.const 1000003)) (local.get 0))))
  (func (export "log-i32") (param i32) (call $fold (i64.extend_i32_u (local.get 0))))
  (func (export "log-f32") (param f32)
    (call $fold (i64.extend_i32_u (i32.reinterpret_f32 (local.get 0)))))
  (func (export "log-f64") (param f64) (call $fold (i64.reinterpret_f64 (local.get 0)))))
