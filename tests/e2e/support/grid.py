"""Carts for the tests of the grid console and its terminal."""
from support import PROJECT

EMBERS = PROJECT / "cartridges" / "embers"

# Notes each call as three background colours: a letter and two values.
PROBE = """(module
  (import "host" "rng" (func $rng (param i32 i32) (result i32)))
  (import "host" "save" (func $save (param i32 i32)))
  (import "host" "load" (func $load))
  (import "host" "debug" (func $debug (param i32)))
  (global $width (export "width") (mut i32) (i32.const 32))
  (global (export "height") i32 (i32.const 8))
  [[reserve Secret 4]]
  [[reserve Chars 256 chars]]
  [[reserve Ink 1024 fg]]
  [[reserve Strings 16]]
  (global $bg (export "bg") (mut i32) (i32.const 2048))
  (global $end (mut i32) (i32.const 2048))
  (func $add (param $value i32)
    (i32.store (global.get $end) (i32.or (i32.shl (local.get $value) (i32.const 8)) (i32.const 77)))
    (global.set $end (i32.add (global.get $end) (i32.const 4))))
  (func $note (param i32 i32 i32)
    (call $add (local.get 0)) (call $add (local.get 1)) (call $add (local.get 2)))
  (func (export "initialise") (param i32 i32 i32) (local $i i32)
    (loop $each
      (i32.store8 offset=4 (local.get $i) (local.get $i))
      (i32.store offset=260 (i32.shl (local.get $i) (i32.const 2)) (i32.const 0xff8001ee))
      (br_if $each (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 256))))
    (call $note (local.get 0) (local.get 1) (local.get 2)))
  (func (export "input") (param $key i32) (param $modifiers i32) (result i32)
    (call $note [[= 'K']] (local.get $key) (local.get $modifiers))
    (if (i32.eq (local.get $key) [[= 'R']])
      (call $note [[= 'R']] (call $rng [[= 6]] [[= 10]]) (call $rng [[= 6]] [[= 10]])))
    (if (i32.eq (local.get $key) [[= 'S']]) (then
      (i32.store [[= Secret]] [[= 1234]])
      (call $save [[= Secret]] [[= 4]])
      (i32.store [[= Secret]] [[= 0]])))
    (if (i32.eq (local.get $key) [[= 'L']]) (call $load))
    (if (i32.eq (local.get $key) [[= 'D']]) (call $debug [[s "a note"]]))
    (if (i32.eq (local.get $key) [[= 'O']]) (global.set $bg [[= 65536 - 1023]]))
    (if (i32.eq (local.get $key) [[= 'W']]) (global.set $width [[= 2048]]))
    (if (i32.eq (local.get $key) [[= 'E']]) (then
      (call $debug [[s "endless"]])
      (loop $ever (br $ever))))
    (i32.const 9))
  (func (export "hover") (param i32 i32) (call $note [[= 'H']] (local.get 0) (local.get 1)))
  (func (export "loadSucceeded") (call $note [[= 'S']] (i32.load [[= Secret]]) [[= 0]]))
  (func (export "loadFailed") (call $note [[= 'F']] [[= 0]] [[= 0]]))
  (data (offset [[= Strings]]) [[strings]])
  [[memory memory]])
"""
