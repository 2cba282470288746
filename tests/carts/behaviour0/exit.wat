;; The first release ended this game in its set-up, and made the replay beside this.
(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (import "env" "drawLineTo" (func (param f32 f32)))
  (memory (export "memory") 1)
  (func (export "_start") (call $exit (i32.const 0)))
  (func (export "update") unreachable))
