"""Several memories in one module. The specification's files cover the instructions."""
from support import Case
from support.scenes import SAY, TRACE, numbers_said

VECTRON = "--console=vectron"


class SeveralMemories(Case):
    def test_each_is_part_of_the_state_and_of_the_limit(self):
        game = self.build_wat(f"""(module {TRACE} (memory $a 1) (memory $b 0) {SAY}
          (func (export "update")
            (call $say (memory.grow $b (i32.const 1)))
            (i32.store $b (i32.const 8) (i32.add (i32.load $b (i32.const 8)) (i32.const 10)))
            (memory.copy $a $b (i32.const 100) (i32.const 8) (i32.const 4))
            (call $say (i32.load $a (i32.const 100)))))""", VECTRON, "--max-memory=192K", "-O2")
        first = self.call(game, "--headless", "--frames", 2, "--record", "a.replay",
                          "--save-state", "a.state")
        self.call(game, "--verify", "a.replay", "--self-check")
        rest = self.call(game, "--headless", "--frames", 1, "--load-state", "a.state")
        self.assertEqual(numbers_said(first) + numbers_said(rest), [0, 10, 1, 20, -1, 30])

    def test_an_access_to_one_proves_nothing_of_another(self):
        self.write("cart.wat", """(module (memory $large 2) (memory $small 1)
          (func $update (export "update") (local $at i32)
            (i32.store $small (i32.const 0) (i32.const 1))
            (local.set $at (i32.const 70000))
            (drop (i32.load $large (local.get $at)))
            (drop (i32.load $small (local.get $at)))))""")
        said = self.cartc("run", "cart.wat", VECTRON, "-O2", "--", "--headless", "--frames", 1,
                          "--record", "a.replay", status=3).stderr
        self.assertIn("out of bounds memory access", said)
        report = self.cartc("debug", "cart.wat", VECTRON, "a.replay", status=3)
        self.assertIn("at address 70000 (0x11170), in a memory of 65536", report.stdout)
        self.assertNotIn("null pointer", report.stdout + report.stderr)

    def test_host_calls_use_the_one_that_is_exported_as_memory(self):
        game = self.build_wat("""(module
          (import "wasi_snapshot_preview1" "fd_write"
            (func $write (param i32 i32 i32 i32) (result i32)))
          (memory $other 1) (memory $own (export "memory") 1)
          (data (memory $own) (i32.const 0) "\\08\\00\\00\\00\\03\\00\\00\\00hi\\n")
          (func (export "update")
            (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 20)))))""",
                              VECTRON)
        self.assertIn("hi\n", self.call(game, "--headless", "--frames", 1).stderr)
