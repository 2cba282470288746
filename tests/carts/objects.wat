;; Allocates on every frame, and keeps the last 64 nodes in a ring that a table and a global share.
;; Each frame logs a sum that goes through every kind of object. tests/conformance/assemble.js
;; assembles it.
(module
  (import "env" "trace" (func $trace (param i32 i32 f64 f64 f64 f64 f64)))
  (type $bytes (array (mut i8)))
  (rec
    (type $method (func (param (ref $shape)) (result i32)))
    (type $shape (sub (struct (field $area (ref $method)))))
    (type $square (sub $shape (struct (field (ref $method)) (field $side i16))))
    (type $blob (sub final $shape (struct (field (ref $method)) (field $cells (ref $bytes)))))
    (type $node (struct (field $next (mut (ref null $node))) (field $value anyref) (field f64))))
  (type $nodes (array (mut (ref null $node))))
  (tag $odd (param (ref $node)))
  (memory 1)
  (table $kept 4 anyref)
  (elem declare func $blob_area)
  (data $pattern "\01\02\03\04\05\06\07\08")
  (global $unit (ref $square) (struct.new $square (ref.func $square_area) (i32.const 3)))
  (global $ring (ref $nodes) (array.new_default $nodes (i32.const 64)))
  (global $last (mut (ref null $node)) (ref.null none))
  (global $frame (mut i32) (i32.const 0))

  (func $square_area (type $method) (local $side i32)
    (local.set $side (struct.get_s $square $side (ref.cast (ref $square) (local.get 0))))
    (i32.mul (local.get $side) (local.get $side)))

  (func $blob_area (type $method)
    (array.get_u $bytes (struct.get $blob $cells (ref.cast (ref $blob) (local.get 0)))
                 (i32.and (global.get $frame) (i32.const 7))))

  (func $new_value (result anyref)
    (block (block (block
      (br_table 0 1 2 (i32.rem_u (global.get $frame) (i32.const 3))))
      (return (ref.i31 (global.get $frame))))
      (return (global.get $unit)))
    (struct.new $blob (ref.func $blob_area)
                      (array.new_data $bytes $pattern (i32.const 0) (i32.const 8))))

  (func $worth (param anyref) (result i32) (local $shape (ref $shape))
    (local.set $shape
      (block $is_shape (result (ref $shape))
        (return (i31.get_u (ref.cast (ref i31)
          (br_on_cast $is_shape anyref (ref $shape) (local.get 0)))))))
    (return_call_ref $method (local.get $shape) (struct.get $shape $area (local.get $shape))))

  (func $refuse_odd (param (ref $node))
    (if (i32.and (global.get $frame) (i32.const 1)) (then (throw $odd (local.get 0)))))

  (func $update (export "update") (local $node (ref null $node)) (local $sum i32)
    (drop (array.new_default $bytes (i32.const 1000)))
    (local.set $node (struct.new $node (ref.null none) (call $new_value) (f64.const 0.5)))
    (block $is_first
      (struct.set $node $next (br_on_null $is_first (global.get $last)) (local.get $node)))
    (global.set $last (local.get $node))
    (array.set $nodes (global.get $ring) (i32.and (global.get $frame) (i32.const 63))
               (local.get $node))
    (table.set $kept (i32.and (global.get $frame) (i32.const 3))
      (block $caught (result (ref $node))
        (try_table (catch $odd $caught) (call $refuse_odd (ref.as_non_null (local.get $node))))
        (ref.as_non_null (local.get $node))))
    (local.set $node
      (ref.cast (ref null $node)
        (table.get $kept (i32.and (i32.add (global.get $frame) (i32.const 1)) (i32.const 3)))))
    (block $done
      (loop $each
        (local.set $sum (i32.add (local.get $sum)
          (call $worth (struct.get $node $value (br_on_null $done (local.get $node))))))
        (local.set $node (struct.get $node $next (local.get $node)))
        (br $each)))
    (call $trace (i32.const 0) (i32.const 1) (f64.convert_i32_s (local.get $sum))
                 (f64.const 0) (f64.const 0) (f64.const 0) (f64.const 0))
    (global.set $frame (i32.add (global.get $frame) (i32.const 1)))))
