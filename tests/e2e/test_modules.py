"""Games of several modules."""
import itertools

from support import Case, binary
from support.scenes import SAY, TRACE, numbers_said

STORE = f"""(module {TRACE}
  (memory (export "memory") 1)
  (table (export "table") 2 funcref)
  (global $count (export "count") (mut i32) (i32.const 0))
  (global (export "place") i32 (i32.const 16))
  {SAY} (export "say" (func $say))
  (func (export "peek") (result i32) (i32.load (i32.const 16)))
  (func (export "call_second") (result i32) (call_indirect (result i32) (i32.const 1)))
  (func (export "update") (param i32) (result i32)
    (global.set $count (i32.add (global.get $count) (local.get 0))) (global.get $count))
  (func $start (call $say (i32.const -1))) (start $start)
  (func (export "_initialize") (call $say (i32.const -4))))"""

# It has a memory of its own, and state that nothing exports.
DIARY = """(module
  (import "store" "say" (func $say (param i32)))
  (import "store" "count" (global $count (mut i32))) (export "count" (global $count))
  (memory 1)
  (global $entries (mut i32) (i32.const 0))
  (func $note (export "note") (result i32)
    (global.set $entries (i32.add (global.get $entries) (i32.const 1)))
    (i32.store (i32.const 16) (i32.add (i32.load (i32.const 16)) (global.get $count)))
    (i32.add (i32.mul (global.get $entries) (i32.const 1000)) (i32.load (i32.const 16))))
  (func $start (call $say (i32.const -2))) (start $start))"""

APP = """(module
  (import "store" "memory" (memory 1))
  (import "store" "table" (table 1 funcref))
  (import "store" "place" (global $place i32))
  (import "store" "say" (func $say (param i32)))
  (import "store" "peek" (func $peek (result i32)))
  (import "store" "call_second" (func $call_second (result i32)))
  (import "store" "update" (func $add (param i32) (result i32)))
  (import "diary" "count" (global $count (mut i32)))
  (import "diary" "note" (func $note (result i32)))
  (data (global.get $place) "\\07")
  (elem (i32.const 1) $note)
  (func $start (call $say (i32.const -3))) (start $start)
  (func (export "_start") (call $say (i32.const -5)))
  (func (export "update")
    (global.set $count (i32.add (global.get $count) (i32.const 10)))
    (call $say (call $add (i32.const 1)))
    (call $say (call $peek))
    (i32.store (global.get $place) (global.get $count))
    (call $say (call $call_second))))"""

START = [-1, -2, -3, -4, -5]
FRAMES = [11, 7, 1011, 22, 11, 2033, 33, 22, 3066]


class ModulesCase(Case):
    def files(self, **sources):
        return [self.write(f"{name}.wat", source).name for name, source in sources.items()]

    def said(self, game, *options):
        return numbers_said(self.call(game, "--headless", *options))


class Linking(ModulesCase):
    def setUp(self):
        super().setUp()
        self.inputs = self.files(app=APP, diary=DIARY, store=STORE)

    def test_all_kinds_link_in_any_order(self):
        game = self.build(*self.inputs)
        self.assertEqual(self.said(game, "--frames", 3, "--record", "a.replay"), START + FRAMES)
        self.call(game, "--headless", "--frames", 1, "--save-state", "a.snapshot")
        for order in itertools.permutations(self.inputs):
            game = self.build(*order, "--title=Same")
            self.call(game, "--verify", "a.replay")
            self.assertEqual(self.said(game, "--load-state", "a.snapshot", "--frames", 2),
                             FRAMES[3:])

    def test_every_frame_survives_a_snapshot_when_optimised(self):
        game = self.build(*self.inputs, "-O2")
        self.assertEqual(self.said(game, "--frames", 3, "--self-check"), START + FRAMES)

    def test_text_and_binary_mix_from_any_folder(self):
        store = self.write("lib/store.wasm", self.assemble(STORE).read_bytes())
        self.assertEqual(self.said(self.build("app.wat", store, "diary.wat"), "--frames", 1),
                         START + FRAMES[:3])

    def test_modules_share_the_memory_that_they_import_from_the_host(self):
        inputs = self.files(
            maker="""(module (import "env" "memory" (memory 1 5)) (data (i32.const 9) "\\2a")
                (func (export "grow") (result i32) (memory.grow (i32.const 2))))""",
            user=f"""(module {TRACE} (import "env" "memory" (memory 2))
                (import "maker" "grow" (func $grow (result i32))) {SAY}
                (func (export "update")
                  (call $say (i32.load (i32.const 9))) (call $say (call $grow))))""")
        self.assertEqual(self.said(self.build(*inputs, "--console=vectron"), "--frames", 2),
                         [42, 2, 42, -1])

    def test_the_memory_limit_covers_all_memories(self):
        inputs = self.files(idle="(module (memory 2))", user=f"""(module {TRACE} (memory 1) {SAY}
            (func (export "update") (call $say (memory.grow (i32.const 1)))))""")
        game = self.build(*inputs, "--console=vectron", "--max-memory=256K")
        self.assertEqual(self.said(game, "--frames", 2), [1, -1])
        self.assertIn("over the limit",
                      self.cartc("check", *inputs, "--max-memory=128K", status=2).stderr)


class Refusals(ModulesCase):
    def refusal(self, *inputs):
        return self.cartc("check", "--console=vectron", *inputs, status=2).stderr

    def test_a_cycle_is_spelt_out(self):
        imports = {"a": "b", "b": "c", "c": "d", "d": "b"}
        inputs = self.files(**{name: f'(module (import "{other}" "f" (func)) (export "f" (func 0)))'
                               for name, other in imports.items()})
        self.assertRegex(self.refusal(*inputs), r"cycle: (\w)\.wat imports from [bcd]\.wat, which "
                         r"imports from [bcd]\.wat, which imports from \1\.wat;")

    def test_a_mismatch_names_both_sides(self):
        user = """(module
            (import "store" "peak" (func (result i32)))
            (import "store" "peek" (func (result i64)))
            (import "store" "count" (global i32))
            (import "store" "place" (func))
            (import "store" "memory" (memory 2))
            (import "store" "table" (table 1 8 funcref))
            (func (export "update")))"""
        said = self.refusal(*self.files(user=user, store=STORE)).splitlines()
        but = "but store.wat exports a"
        self.assertEqual([line.removeprefix("cartc: user.wat: import store.") for line in said], [
            "peak is not exported by store.wat; did you mean peek?",
            f"peek is a function () -> i64, {but} function () -> i32",
            f"count is a global i32, {but} mutable global i32",
            f"place is a function () -> (), {but} global i32",
            f"memory is a memory of 2 or more pages, {but} memory of 1 or more pages",
            f"table is a table of 1 to 8 funcrefs, {but} table of 2 or more funcrefs",
            "cartc: 6 mistakes for the vectron console"])

    def test_a_file_that_was_left_out_is_suggested(self):
        self.assertRegex(self.refusal(*self.files(app=APP, store=STORE)),
                         "import diary.note .* add that module's file .* or --host")

    def test_two_files_cannot_have_one_stem(self):
        self.write("other/store.wat", STORE)
        self.assertRegex(self.refusal(*self.files(store=STORE), "other/store.wat"),
                         "store.wat and .*store.wat would be the same module")

    def test_there_are_at_most_256(self):
        inputs = [self.write(f"m{i}.wasm", binary.HEADER) for i in range(257)]
        self.assertIn("at most 256 modules", self.refusal(*inputs))
        self.cartc("check", "--console=vectron", *inputs[1:])

    def test_many_missing_exports_are_refused_quickly(self):
        types = binary.HEADER + binary.section(binary.TYPES, [binary.NOTHING_TO_NOTHING])
        exports = [binary.sized(b"e%d" % i) + b"\0\0" for i in range(1000)]
        self.write("lib.wasm", types + binary.function_imports(b"env", [b"push"]) +
                   binary.section(binary.EXPORTS, exports))
        self.write("user.wasm", types + binary.function_imports(b"lib", [b"x" * 30] * 200000))
        result = self.cartc("check", "lib.wasm", "user.wasm", status=2, timeout=60)
        self.assertIn("200000 mistakes", result.stderr)

    def test_a_warning_comes_once_for_all_the_modules(self):
        writer = '(module (import "env" "text" (func (param i32 i32 i32))))'
        said = self.cartc("check", *self.files(menu=writer, score=writer)).stderr
        self.assertRegex(said, r"^cartc: menu.wat, score.wat: warning: .*font.*\n$")
