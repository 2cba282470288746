;; Where SSE differs from WebAssembly, and where a compiler forgets the sign of a zero.
(module (memory (export "memory") 1)
  (data (i32.const 128) "\00\00\00\4f\01\00\00\4f\ff\ff\ff\4e\ff\ff\7f\4f"
                        "\00\00\00\4f\00\00\80\4f\00\00\40\4f\00\00\c0\7f"
                        ;; A signalling NaN, -0, +0 and -1.
                        "\01\00\80\7f\00\00\00\80\00\00\00\00\00\00\80\bf")
  (func (export "update") (local $x v128)
    (v128.store (i32.const 0) (i32x4.trunc_sat_f32x4_u (v128.load (i32.const 128))))
    (v128.store (i32.const 16) (i32x4.trunc_sat_f32x4_u (v128.load (i32.const 144))))
    (local.set $x (v128.load (i32.const 160)))
    (v128.store (i32.const 32) (f32x4.max (local.get $x) (local.get $x)))
    (v128.store (i32.const 48) (f32x4.max (local.get $x) (v128.const f32x4 -0 -0 -0 -0)))
    (v128.store (i32.const 64) (f32x4.min (local.get $x) (v128.const f32x4 0 0 0 0)))
    (v128.store (i32.const 80) (v128.bitselect (v128.const f32x4 -0 -0 -0 -0) (local.get $x)
      (f32x4.lt (local.get $x) (v128.const f32x4 0 0 0 0))))))
