"""The part of tests/conformance/ that is quick enough for every change."""
import sys

from support import PROJECT, SHARED, Case, needs_programs, needs_shared

SCRIPTS = PROJECT / "tests" / "conformance"


@needs_shared("wasm-spec")
@needs_programs("gcc", "clang", "wast2json")
class Specification(Case):
    def assert_files_pass(self, names):
        files = [SHARED / "wasm-spec" / f"{name}.wast" for name in names.split()]
        report = self.call(sys.executable, SCRIPTS / "spec.py", *files).stdout
        self.assertRegex(report, r"\d assert_return\n")
        self.assertIn(f"{len(files)} files under gcc-O2, clang-O2: 0 failures", report)

    def test_floats(self):
        self.assert_files_pass("f32 f64 f32_bitwise f64_bitwise f32_cmp f64_cmp conversions "
                               "float_exprs float_literals float_memory float_misc")

    def test_memory(self):
        self.assert_files_pass("address endianness memory memory_copy memory_fill memory_grow "
                               "memory_init memory_redundancy memory_size memory_trap")

    def test_calls_and_traps(self):
        self.assert_files_pass("call call_indirect fac skip-stack-guard-page traps unreachable")


@needs_programs("gcc", "clang", "wast2json")
class Tuning(Case):
    def test_it_changes_no_result(self):
        report = self.call(sys.executable, SCRIPTS / "spec.py", *SCRIPTS.glob("*.wast")).stdout
        self.assertIn("4 files under gcc-O2, clang-O2: 0 failures", report)


@needs_programs("gcc", "clang", "node", "wasm-opt")
class RandomModules(Case):
    def test_they_agree_with_v8_and_across_builds(self):
        report = self.call(sys.executable, SCRIPTS / "differential.py", "--count", 7).stdout
        self.assertRegex(report, r"[1-9]\d* of \d+ calls were compared with V8")
        self.assertRegex(report, "7 modules under .*: 0 differences")
