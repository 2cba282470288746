"""The part of tests/conformance/ that is quick enough for every change."""
import sys

from support import PROJECT, SHARED, Case, needs_programs, needs_shared
from support.arm import ARM, needs_arm
from support.new_features import require_assembler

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


@needs_shared("wasm-spec-3")
@needs_programs("gcc", "wast2json")
class RecentSpecification(Case):
    def test_a_few_files_for_each_feature(self):
        require_assembler()
        names = ("exceptions/try_table exceptions/legacy-try_delegate gc/array gc/br_on_cast "
                 "gc/type-subtyping memories/memory-multi memories/memory_copy1").split()
        files = [SHARED / "wasm-spec-3" / f"{name}.wast" for name in names]
        report = self.call(sys.executable, SCRIPTS / "spec.py", "--variant=gcc-O0-fuel", *files)
        self.assertRegex(report.stdout, r"\d assert_exception\n")
        self.assertIn("7 files under gcc-O0-fuel: 0 failures", report.stdout)


@needs_programs("gcc", "clang", "wast2json")
class Tuning(Case):
    def test_it_changes_no_result(self):
        report = self.call(sys.executable, SCRIPTS / "spec.py", *SCRIPTS.glob("*.wast")).stdout
        self.assertIn("4 files under gcc-O2, clang-O2: 0 failures", report)


@needs_programs("gcc", "clang", "node", "wasm-opt")
class RandomModules(Case):
    def assert_no_differences(self, kind, count, *options):
        report = self.call(sys.executable, SCRIPTS / "differential.py", "--kind", kind, "--count",
                           count, *options).stdout
        self.assertRegex(report, r"[1-9]\d* of \d+ calls were compared with V8")
        self.assertRegex(report, f"{count} modules under .*: 0 differences")

    def test_they_agree_with_v8_and_across_builds(self):
        counts = {"binaryen": 4, "floats": 20, "loops": 1, "nans": 1, "accesses": 1}
        for kind, count in counts.items():
            self.assert_no_differences(kind, count)

    def test_vectors_do_too(self):
        self.assert_no_differences("vectors", 10)
        self.assert_no_differences("lanes", 1)

    @needs_arm
    def test_vectors_do_on_arm(self):
        for kind, count in ("vectors", 100), ("lanes", 1):
            self.assert_no_differences(kind, count, f"--variant={ARM}-gcc-O2")
