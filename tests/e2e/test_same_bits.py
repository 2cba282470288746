"""Code that C compilers have got wrong, or have given large frames, through every build."""
import os
import struct
import unittest

from support import PROJECT, SANITIZED, Case, container, needs_programs
from support.scenes import ScenesCase

CARTS = PROJECT / "tests" / "carts"
BUILDS = [(f"--cc={cc}", f"-O{level}") for cc in ("gcc", "clang") for level in (0, 1, 2)]
NEGATIVE_ZERO, NAN, MINUS_ONE = 0x80000000, 0x7FC00000, 0xBF800000


@needs_programs("gcc", "clang")
class WordsCase(ScenesCase):
    def assert_words(self, cart, expected, builds=BUILDS):
        """Of the start of memory, after one frame."""
        for build in builds:
            game = self.build(cart, "--console=vectron", *build)
            self.call(game, "--headless", "--frames", 1, "--save-state", "state")
            _, (_, (_, page), *_) = container.decode(self.read("state"))
            words = struct.unpack_from(f"<{len(expected)}I", container.decompress(page["data"]))
            self.assertEqual(list(words), expected, build)


class Floats(WordsCase):
    def test_a_zero_keeps_its_sign(self):
        self.assert_words(CARTS / "min-zero.wat", [NEGATIVE_ZERO])
        self.assert_words(CARTS / "zero-sign.wat", [0, NEGATIVE_ZERO, 0, 0, 0, 0, 0, NEGATIVE_ZERO])

    def test_zero_over_zero_is_a_nan(self):
        """clang 23 gets this wrong in plain C; CARTC_OTHER_CC adds such a compiler."""
        zero = "(f32.convert_i32_s (i32.load (i32.const 64)))"
        cart = self.write("nan.wat", f"""(module (memory 1) (func (export "update")
          (f32.store (i32.const 0) (f32.mul (f32.div (f32.const 0) {zero}) (f32.const 2)))
          (f32.store (i32.const 4) (f32.div (f32.load (i32.const 68)) (f32.neg {zero}))))
          (data (i32.const 70) "\\80\\3f"))""")
        other = [(f"--cc={cc}", "-O2") for cc in [os.environ.get("CARTC_OTHER_CC")] if cc]
        self.assert_words(cart, [NAN, 0xFF800000], BUILDS + other)

    def test_a_nan_is_made_canonical_in_a_loop_that_vectorises(self):
        minus_one = r"\00\00\80\bf"
        self.assert_words(self.write("roots.wat", f"""(module (memory 1)
          (data (i32.const 0) "{minus_one * 64}")
          (func (export "update") (local $at i32)
            (loop (f32.store (local.get $at) (f32.sqrt (f32.load (local.get $at))))
              (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 4)))
                               (i32.const 256))))))"""), [NAN] * 64)


class Vectors(WordsCase):
    def test_conversions_and_orderings_are_exact(self):
        self.assert_words(CARTS / "vector-edges.wat", [
            0x80000000, 0x80000100, 0x7FFFFF80, 0xFFFFFF00, 0x80000000, 0xFFFFFFFF, 0xC0000000, 0,
            NAN, NEGATIVE_ZERO, 0, MINUS_ONE,
            NAN, NEGATIVE_ZERO, 0, NEGATIVE_ZERO,
            NAN, NEGATIVE_ZERO, 0, MINUS_ONE,
            0x7F800001, NEGATIVE_ZERO, 0, NEGATIVE_ZERO])


def recursion(helper, bulk):
    """150,001 light calls, each of which adds one to the first word. The last has the bulk."""
    return f"""(module (memory 1) {helper}
      (func $descend (param $n i32) (local $x i64)
        (if (local.get $n) (then (call $descend (i32.sub (local.get $n) (i32.const 1))))
          (else {bulk}))
        (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1))))
      (func (export "update") (call $descend (i32.const 150000))))"""


SEVERAL_RESULTS = recursion("(func $two (param i64) (result i64 i64) (local.get 0) (local.get 0))",
                            "(local.set $x (i64.add (call $two (local.get $x))))" * 300)


@unittest.skipIf(SANITIZED, "ASan allows only a small stack")
class LargeFrames(WordsCase):
    def test_a_large_function_that_could_be_inlined(self):
        places = [f"offset={8 * i} (local.get 0)" for i in range(1, 501)]
        loads = [f"(local.set {i} (i64.load {place}))" for i, place in enumerate(places, 1)]
        stores = [f"(i64.store {place} (local.get {500 - i}))" for i, place in enumerate(places)]
        leaf = f"(func $leaf (param i32) {'(local i64)' * 500} {' '.join(loads + stores)})"
        source = recursion(leaf, "(call $leaf (i32.load (i32.const 4)))")
        self.assert_words(self.write("deep.wat", source), [150001])

    def test_many_calls_with_several_results(self):
        self.assert_words(self.write("deep.wat", SEVERAL_RESULTS), [150001])

    def test_so_do_they_under_the_carts_own_names(self):
        self.assert_words(self.write("deep.wat", SEVERAL_RESULTS), [150001],
                          [("-g", "--cc=gcc"), ("-g", "--cc=clang")])


@needs_programs("gcc")
class NativeStack(Case):
    def test_running_out_is_a_failure_of_the_system_and_no_trap(self):
        silent = self.write_program("cc", """
            for word; do shift; [ "$word" = -fstack-usage ] || set -- "$@" "$word"; done
            exec gcc "$@\"""")
        game = self.build_wat(SEVERAL_RESULTS, "--console=vectron", "--cc", silent)
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"  # the game ends there and then
        result = self.call(game, "--headless", "--frames", 1, "--record", "a.replay", status=4)
        self.assertEqual(result.stderr,
                         "game: the system has too little stack for the game's calls\n")
        self.assertNotIn('"trap"', self.cartc("inspect", "a.replay", status=None).stdout)
