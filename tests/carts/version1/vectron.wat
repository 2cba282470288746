;; Leaves something in each part of Vectron's state: the beam, the stack, the picture and a tone.
;; The files of this name in tests/files/version1 were made with it, so it must not change.
(module
  (import "env" "drawLineTo" (func $line (param f32 f32)))
  (import "env" "setColor" (func $colour (param i32)))
  (import "env" "rotate" (func $rotate (param f32)))
  (import "env" "push" (func $push))
  (import "env" "setWrapMode" (func $wrap (param i32)))
  (import "env" "getInput" (func $input (result i32)))
  (import "env" "playTone" (func $tone (param f32 f32)))
  (func (export "update")
    (call $wrap (i32.const 1))
    (call $push)
    (call $rotate (f32.const 0.25))
    (call $colour (i32.or (i32.const 0x80402000) (call $input)))
    (call $line (f32.convert_i32_u (call $input)) (f32.const 0.5))
    (call $tone (f32.const 440) (f32.const 100))))
