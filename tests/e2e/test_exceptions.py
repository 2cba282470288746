"""Exceptions, from real compilers and by hand. The specification's files cover the instructions."""
import re
import shutil

from support import PROJECT, Case, needs_programs
from support.guest_tools import GuestCase
from support.new_features import assemble, assert_fuel
from support.scenes import SAY, TRACE, numbers_said

VECTRON = "--console=vectron"
# A compiler and its linker. Debian's emit try and catch, and Zig's can emit try_table.
LEGACY = ["clang"], ["wasm-ld"]
TABLES = ["zig", "clang", "-mllvm", "-wasm-use-legacy-eh=false"], ["zig", "wasm-ld"]


@needs_programs("clang", "wasm-ld", "llvm-symbolizer")
class FromCompilers(GuestCase):
    def compile(self, tools, source, *flags):
        shutil.copytree(PROJECT / "tests/carts/unwinding", self.folder, dirs_exist_ok=True)
        self.write_bindings("vectron.h", "c", VECTRON)
        headers = self.call("clang", "-print-resource-dir").stdout.strip()
        self.call(*tools[0], "--target=wasm32", "-ffreestanding", f"-I{headers}/include", "-O1",
                  "-gdwarf-4", *flags, "-c", source, "support.c")
        self.call(*tools[1], "--no-entry", "--allow-undefined", f"{source.split('.')[0]}.o",
                  "support.o", "-o", "cart.wasm")

    def check_cpp(self, tools):
        self.compile(tools, "throws.cpp", "-fwasm-exceptions")
        for level in "-O0", "-O2":
            game = self.build("cart.wasm", VECTRON, level)
            result = self.call(game, "--headless", "--frames", 9, "--record", f"{level}.replay"[1:],
                               status=3)
            self.assertEqual(numbers_said(result), [0, -1, -1, 10, -1, 21, -1])
            self.assertRegex(result.stderr, "frame 3.*uncaught exception")
        self.call(game, "--verify", "O0.replay", "--self-check")
        # Destructors and handlers have thrown it again three times since.
        report = self.cartc("debug", "cart.wasm", VECTRON, "O0.replay", status=3).stdout
        self.assertRegex(report, r"(?s)on frame 3: uncaught exception\n  __cxa_throw at support.c"
                                 r".*// first\n.*// second\n.*// third\n")

    def check_setjmp(self, tools):
        self.compile(tools, "jumps.c", "-mexception-handling", "-mllvm", "-wasm-enable-sjlj")
        result = self.call(self.build("cart.wasm", "-O2"), "--headless", "--frames", 2)
        self.assertEqual(numbers_said(result), [0, 7, 0, 7])

    def test_cpp(self):
        self.check_cpp(LEGACY)

    def test_setjmp(self):
        self.check_setjmp(LEGACY)

    @needs_programs("zig")
    def test_both_with_try_table(self):
        if self.call("zig", "version").stdout.startswith(("0.13.", "0.14.")):
            self.skipTest("this Zig's clang is too old for try_table")
        self.check_cpp(TABLES)
        self.check_setjmp(TABLES)


class ByHand(Case):
    def play(self, *argv, status=0):
        return self.call(self.build(*argv, VECTRON), "--headless", "--frames", 1, status=status)

    def test_one_passes_through_a_module_that_knows_nothing_of_them(self):
        self.write("relay.wat", """(module (table (export "table") 1 funcref)
          (global $returns (export "returns") (mut i32) (i32.const 0))
          (func (export "relay")
            (call_indirect (i32.const 0)) (global.set $returns (i32.const 1))))""")
        self.write("cart.wat", f"""(module {TRACE} (import "relay" "table" (table 1 funcref))
          (import "relay" "returns" (global $returns (mut i32)))
          (import "relay" "relay" (func $relay)) (import "env" "oops" (tag $oops (param i32)))
          {SAY} (elem (i32.const 0) $fail) (func $fail (throw $oops (i32.const 5)))
          (func (export "update")
            (try (do (call $relay)) (catch $oops (call $say)))
            (call $say (global.get $returns))))""")
        self.assertEqual(numbers_said(self.play("cart.wat", "relay.wat")), [5, 0])

    def test_modules_share_a_tag_that_they_import_from_the_host(self):
        tags = '(import "env" "a" (tag $a)) (import "env" "b" (tag $b))'
        self.write("thrower.wat", f'(module {tags} (func (export "fail") (throw $b)))')
        self.write("cart.wat", f"""(module {TRACE} {tags} (import "thrower" "fail" (func $fail))
          {SAY} (func (export "update") (try (do (call $fail))
            (catch $a (call $say (i32.const 1))) (catch $b (call $say (i32.const 2))))))""")
        self.assertEqual(numbers_said(self.play("cart.wat", "thrower.wat")), [2])

    def test_no_trap_is_caught(self):
        for body, kind in (("(call $update)", "call stack exhausted"),
                           ("(loop (try (do (throw $e)) (catch_all)) (br 0))", "out of fuel"),
                           ("(drop (i32.load (i32.const 65536)))", "out of bounds memory")):
            self.write("cart.wat", f"""(module (memory 1) (tag $e)
              (func $update (export "update") (try (do {body}) (catch_all))))""")
            self.assertIn(kind, self.play("cart.wat", "--fuel", 10 ** 7, status=3).stderr)

    def test_one_that_escapes_from_the_set_up_names_its_thrower(self):
        self.write("cart.wat", """(module (tag $e) (func $fail (throw $e)) (func $go (call $fail))
          (start $go) (func (export "update")))""")
        self.assertIn("uncaught exception in function fail", self.play("cart.wat", status=3).stderr)

    def test_fuel_is_one_for_each_instruction_and_more_for_a_large_exception(self):
        # $fail has two constants, the throw and an end. Its exception takes 4 + 16 bytes.
        module = """(module (tag $e (param i64 i64))
          (func $fail (throw $e (i64.const 1) (i64.const 2))) (func (export "update") {}))"""
        legacy = "try call $fail catch $e drop drop catch_all end"
        assert_fuel(self, self.write("old.wat", module.format(legacy)), 4 + 2 + 8)
        table = "block try_table (catch_all 0) call $fail end end"
        assert_fuel(self, assemble(self, module.format(table)), 4 + 2 + 6)

    def test_depth_is_that_of_the_original_function(self):
        """It has no locals, and at most two values on its stack."""
        self.write("cart.wat", f"""(module {TRACE} (tag $e) (global $n (mut i32) (i32.const 0))
          {SAY} (func $down
            (global.set $n (i32.add (global.get $n) (i32.const 1)))
            (if (i32.ge_u (global.get $n) (i32.const 209710)) (then (call $say (global.get $n))))
            (try (do (if (i32.eqz (global.get $n)) (then (throw $e))) (call $down))
              (catch_all (rethrow 0))))
          (func (export "update") (call $down)))""")
        for level in "-O0", "-O2":
            depths = numbers_said(self.play("cart.wat", level, status=3))
            self.assertEqual(depths[-1], 2 ** 21 // 10)

    def test_coverage_counts_a_handler_and_not_what_a_throw_skips(self):
        self.write("cart.wat", """(module (tag $e) (global $n (mut i32) (i32.const 0))
          (func $fail (if (global.get $n) (then (throw $e))))
          (func $update (export "update")
            (try (do (call $fail) (global.set $n (i32.const 1)))
              (catch $e (global.set $n (i32.const 2))) (catch_all (unreachable)))))""")
        self.cartc("run", "cart.wat", VECTRON, "--", "--headless", "--frames", 5, "--record",
                   "a.replay")
        self.cartc("test", "cart.wat", VECTRON, "a.replay", "--coverage=a.info")
        self.assertEqual(re.findall(r"^DA:\d+,(\d+)$", self.read_text("a.info"), re.M),
                         ["5", "4", "5", "1", "4", "0"])
