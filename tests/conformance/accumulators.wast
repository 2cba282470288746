;; A sum or product is made canonical where it is read. A NaN that was only moved keeps its bits.
(module
  (func (export "product") (param $factor f64) (param $trips i32) (result i64) (local $product f64)
    (local.set $product (f64.const inf))
    (loop
      (local.set $product (f64.mul (local.get $product) (local.get $factor)))
      (br_if 0 (local.tee $trips (i32.sub (local.get $trips) (i32.const 1)))))
    (i64.reinterpret_f64 (f64.neg (local.get $product))))
  (func (export "from a constant") (param $trips i32) (result i32) (local $sum f32)
    (local.set $sum (f32.const -nan:0x1234))
    (block (loop
      (br_if 1 (i32.eqz (local.get $trips)))
      (local.set $sum (f32.add (local.get $sum) (f32.const 1)))
      (local.set $trips (i32.sub (local.get $trips) (i32.const 1)))
      (br 0)))
    (i32.reinterpret_f32 (local.get $sum)))
  (func (export "from a parameter") (param $sum f32) (param $trips i32) (result i32)
    (block (loop
      (br_if 1 (i32.eqz (local.get $trips)))
      (local.set $sum (f32.add (local.get $sum) (f32.const 1)))
      (local.set $trips (i32.sub (local.get $trips) (i32.const 1)))
      (br 0)))
    (i32.reinterpret_f32 (local.get $sum))))

(assert_return (invoke "product" (f64.const 0) (i32.const 3)) (i64.const 0xfff8000000000000))
(assert_return (invoke "product" (f64.const -nan:0x1) (i32.const 1)) (i64.const 0xfff8000000000000))
(assert_return (invoke "product" (f64.const -2) (i32.const 3)) (i64.const 0x7ff0000000000000))
(assert_return (invoke "from a constant" (i32.const 0)) (i32.const 0xff801234))
(assert_return (invoke "from a constant" (i32.const 2)) (i32.const 0x7fc00000))
(assert_return (invoke "from a parameter" (f32.const -nan:0x1234) (i32.const 0)) (i32.const 0xff801234))
(assert_return (invoke "from a parameter" (f32.const -nan:0x1234) (i32.const 2)) (i32.const 0x7fc00000))
