"""What guest code can rely on: traps, limits, fuel, and the imports that toolchains bring."""
import itertools

from support import Case, needs_programs
from support.scenes import SAY, TRACE, ScenesCase, numbers_said
from support.wat import data, i32

BUILDS = [(f"--cc={cc}", f"-O{level}") for cc in ("gcc", "clang") for level in (0, 2)]
BOUNDS = "out of bounds memory access"
FAIL = "(drop (i32.div_u (i32.const 1) (global.get $zero)))"


def say(*expressions):
    return " ".join(f"(call $say {expression})" for expression in expressions)


@needs_programs("gcc", "clang")
class Traps(ScenesCase):
    imports = """(import "wasi_snapshot_preview1" "random_get"
                   (func $random (param i32 i32) (result i32)))"""
    definitions = """(memory 1)
      (global $zero (mut i32) (i32.const 0))
      (global $end (mut i32) (i32.const 65536))
      (func $harmless (drop (i32.div_u (i32.const 1) (global.get $end))))
      (func $harmful (drop (i32.div_u (i32.const 1) (global.get $zero))))
      (func $down (param i32) (result i32) (local i64 f64)
        (if (result i32) (local.get 0)
          (then (i32.add (call $down (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
          (else (i32.const 0))))"""
    # Each scene, with the trap that it ends in.
    KINDS = {
        "store": (f"(i32.store {i32(65533, 0)})", BOUNDS),
        "farthest": (f"(i64.store offset=4294967295 {i32(-1)} (i64.const 0))", BOUNDS),
        "unused_load": ("(drop (i32.load8_u (global.get $end)))", BOUNDS),
        "unused_float": ("(drop (f64.load (global.get $end)))", BOUNDS),
        "cancelled_load": (say("(i32.and (i32.load (global.get $end)) (i32.const 0))"), BOUNDS),
        "masked_load": (f"(drop (i32.load (i32.and (i32.sub (global.get $end) {i32(1)}) "
                        f"{i32(65535)})))", BOUNDS),
        "fill": (f"(memory.fill {i32(1, 0, 65536)})", BOUNDS),
        "table": (f"(drop (table.get $scenes {i32(999)}))", "out of bounds table access"),
        "divide": (FAIL, "integer divide by zero"),
        "overflow": (f"(drop (i32.div_s {i32(-2 ** 31, -1)}))", "integer overflow"),
        "convert": ("(drop (i32.trunc_f32_s (f32.const nan)))", "invalid conversion"),
        "stop": ("unreachable", "unreachable executed"),
        "no_callee": (f"(call_indirect $scenes {i32(999)})", "bad indirect call"),
        "wrong_type": (f"(call_indirect $scenes (param i32) {i32(0, 0)})", "bad indirect call"),
        "endless": ("(call $endless)", "call stack exhausted"),
        "bad_range": (f"(drop (call $random {i32(65535, 2)}))",
                      r"range in a host call \(2 bytes at address 65535, in a memory of 65536\)"),
    }
    # Each names itself, lets another function take over on some path, and then traps.
    DETOURS = {
        "after_a_call": "(call $harmless)",
        "after_an_indirect_call": f"(call_indirect $scenes {i32(1)})",
        "after_then": "(if (global.get $end) (then (call $harmless)))",
        "after_else": "(if (global.get $zero) (then nop) (else (call $harmless)))",
        "past_then": f"(call $harmless) (if (global.get $zero) (then {FAIL}))",
        "past_a_branch": f"(block (call $harmless) (br_if 0 (global.get $end)) {FAIL})",
        "past_a_table": f"(block (block (call $harmless) (br_table 0 1 (global.get $end))) {FAIL})",
        "around_a_loop": f"(loop (drop (i32.div_u {i32(1)} (global.get $end))) (call $harmless) "
                         f"(global.set $end {i32(0)}) (br 0))",
    }
    scenes = {
        "survives": "(call $harmless)",
        "calls": "(call $harmless) (call $harmful)",
        # $down weighs 8, with 3 locals and 2 operands: 161,319 frames of it fit in 2^21.
        "deepest": say(f"(call $down {i32(10000)})", f"(call $down {i32(161318)})"),
        "too_deep": say(f"(call $down {i32(161319)})"),
        **{name: body for name, (body, _) in KINDS.items()},
        **{name: f"(drop (i32.load (global.get $zero))) {body} {FAIL}"
           for name, body in DETOURS.items()},
    }

    def test_each_has_its_kind_frame_and_function_in_every_build(self):
        for build in BUILDS:
            self.make(*build)
            with self.subTest(build):
                for scene, (_, kind) in self.KINDS.items():
                    self.assert_trap(scene, kind)
                for scene in self.DETOURS:
                    self.assert_trap(scene, "divide by zero")
                self.assert_trap("calls", "divide by zero", "harmful")
                self.assertEqual(self.said("deepest", "deepest"), [10000, 161318] * 2)
                self.assert_trap("too_deep", "call stack exhausted", "down")

    def test_a_module_without_names_gives_the_kind_and_frame(self):
        self.game = self.build(self.assemble(self.source()))
        self.assertRegex(self.play("survives", "divide", status=3).stderr,
                         r"\bframe 3\b.*integer divide by zero\n")

    def test_before_the_first_frame(self):
        for inside, trap in (('(memory 1) (data (i32.const 65536) "x")', BOUNDS),
                             ("(func $first unreachable) (start $first)", "in function first")):
            game = self.build_wat(f"(module {inside})", "--console=vectron")
            self.assertIn(trap, self.call(game, "--headless", "--frames", 0, status=3).stderr)


class Growth(ScenesCase):
    definitions = '(memory 1) (table $more 0 externref) (data $greeting "hi")'
    scenes = {
        "memory": say(*(f"(memory.grow {i32(pages)})" for pages in (-1, 4096, 4095, 1, 0)),
                      f"(i32.load {i32((256 << 20) - 4)})"),
        "page": say(f"(memory.grow {i32(1)})"),
        "edge": f"(i32.store {i32(2 * 65536 - 4, 7)})",
        "table": say(*(f"(table.grow $more (ref.null extern) {count})" for count in (
            i32(-1), f"(i32.sub {i32(1000000)} (table.size $scenes))", i32(1)))),
        "forget": "(data.drop $greeting)",
        "greet": f"(memory.init $greeting {i32(0, 0, 2)})",
    }

    def test_it_stops_at_the_limits(self):
        self.make()
        self.assertEqual(self.said("memory"), [-1, -1, 1, -1, 4096, 0])
        self.assertEqual(self.said("table"), [-1, 0, -1])
        self.make("--max-memory=128K")
        self.assertEqual(self.said("page", "edge", "page"), [1, -1])
        self.assert_trap("edge", BOUNDS)

    def test_a_snapshot_holds_sizes_and_dropped_segments(self):
        self.make()
        self.play("greet", "page", "forget", options=["--save-state", "a.snapshot"])
        resume = ["--load-state", "a.snapshot"]
        earlier = ["forget"] * 3
        self.assertEqual(self.said(*earlier, "edge", "page", options=resume), [2])
        self.assertIn(BOUNDS, self.play(*earlier, "greet", options=resume, status=3).stderr)


@needs_programs("gcc", "clang")
class Fuel(ScenesCase):
    BUDGET = 50000
    imports = """(import "env" "push" (func $push))
      (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))"""
    definitions = f"""(memory 8 9) (table $more 10 funcref) (global $yes (mut i32) {i32(1)})
      (data $bytes "{'x' * 80}") (func $three nop nop)"""
    # What each costs, by the rules in docs/webassembly.md.
    COSTS = {
        "": 0,
        "(call $three) (call $three)": 2 + 2 * 3,
        "(if (global.get $yes) (then nop) (else nop nop))": 7,
        "(block (br 0) nop nop nop)": 3,
        f"(loop (br_if 0 (i32.ne {i32(100)} (local.tee 0 (i32.add (local.get 0) {i32(1)})))))":
            9 * 100,
        f"(memory.copy {i32(0, 8, 807)})": 4 + 100,
        f"(memory.init $bytes {i32(0, 0, 80)})": 4 + 10,
        f"(drop (memory.grow {i32(1)}))": 3 + 8192,
        f"(drop (memory.grow {i32(2)}))": 3,
        f"(drop (table.grow $more (ref.null func) {i32(500)}))": 4 + 500,
        f"(table.copy $more $more {i32(0, 1, 9)})": 4 + 9,
        "(call $push)": 1 + 100,
        f"(drop (call $random {i32(0, 800)}))": 4 + 100 + 100 + 800,
    }
    # `update` has three instructions and a host call, and the closing memory.fill and end are five.
    OVERHEAD = 3 + 100 + 5
    # For each, a scene that fills memory with exactly the fuel left, and one that needs 1 more.
    scenes = {}
    for number, ((work, cost), excess) in enumerate(itertools.product(COSTS.items(), (0, 1))):
        rest = BUDGET - OVERHEAD - cost + excess
        scenes[f"s{number}"] = f"(local i32) {work} (memory.fill {i32(0, 0, 8 * rest)})"

    def test_every_build_charges_exactly_the_same(self):
        for build in BUILDS:
            self.make(*build, f"--fuel={self.BUDGET}")
            for i, work in enumerate(self.COSTS):
                with self.subTest(work, build=build):
                    self.play(f"s{2 * i}")
                    self.assert_trap(f"s{2 * i + 1}", "out of fuel")

    def test_each_frame_has_the_whole_budget_and_no_more(self):
        self.make(f"--fuel={self.BUDGET}")
        self.assertIn("frame 5", self.play("s0", "s0", "s0", "s1", status=3).stderr)


def utf16(address, text):
    """As AssemblyScript lays a string out."""
    contents = (2 * len(text)).to_bytes(4, "little") + text.encode("utf-16-le")
    return data(address - 4, contents)


def write(stream, address, size):
    return (f"(i32.store {i32(0, address)}) (i32.store {i32(4, size)}) " +
            say(f"(call $fd_write {i32(stream, 0, 1, 8)})"))


class Toolchains(ScenesCase):
    WASI = {"fd_write": "i32 i32 i32 i32", "clock_time_get": "i32 i64 i32", "random_get": "i32 i32",
            "args_sizes_get": "i32 i32", "fd_prestat_get": "i32 i32", "fd_seek": "i32 i64 i32 i32"}
    imports = "".join(
        f'(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {takes}) (result i32)))'
        for name, takes in WASI.items()) + """
      (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
      (import "env" "abort" (func $abort (param i32 i32 i32 i32)))
      (import "env" "seed" (func $seed (result f64)))"""
    definitions = (f'(memory 1) (data {i32(100)} "one\\ntwo") {utf16(200, "Früh" + chr(27))}'
                   f'{utf16(300, "game.ts")}')
    scenes = {
        "print": write(1, 100, 2) + write(1, 102, 5) + write(2, 100, 4),
        "errnos": write(3, 100, 1) + say(
            f"(call $fd_prestat_get {i32(3, 0)})",
            f"(call $fd_seek {i32(0)} (i64.const 0) {i32(0, 0)})",
            f"(call $clock_time_get {i32(9)} (i64.const 0) {i32(0)})",
            f"(call $args_sizes_get {i32(100, 100)})", f"(i32.load {i32(100)})"),
        "bad_write": write(1, 65535, 2),
        "clock": f"(drop (call $clock_time_get {i32(1)} (i64.const 0) {i32(0)}))" +
                 say(f"(i32.load {i32(0)})"),
        "random": f"(drop (call $random_get {i32(0, 5)}))" + say(
            f"(i32.load {i32(0)})", f"(i32.load {i32(5)})",
            "(i32.wrap_i64 (i64.trunc_f64_u (call $seed)))"),
        "leave": write(1, 104, 3) + f"(call $exit {i32(0)}) unreachable",
        "fail": f"(call $exit {i32(7)})",
        "give_up": f"(call $abort {i32(200, 300, 12, 5)})",
        "give_up_badly": f"(call $abort {i32(0, -1, 1, 2)})",
    }

    def setUp(self):
        super().setUp()
        self.make()

    def test_writes_reach_the_log_line_by_line(self):
        result = self.play("print")
        self.assertEqual([line for line in result.stderr.splitlines() if line != " 0"],
                         ["one", "warn: one", "two"])
        self.assertEqual(result.stdout, "")
        self.assert_trap("bad_write", "range in a host call")

    def test_the_rest_of_wasi_gives_an_errno(self):
        self.assertEqual(self.said("errnos"), [8, 8, 70, 28, 0, 0])

    def test_the_clock_counts_frames(self):
        self.assertEqual(self.said("clock", "clock"), [33333333, 50000000])

    def test_random_numbers_follow_the_seed_and_a_snapshot(self):
        first = self.said("random", "random", options=["--seed=1"])
        self.assertEqual((len(set(first)), first[1], first[4]), (5, 0, 0))
        self.assertNotEqual(self.said("random", options=["--seed=2"]), first[:3])
        self.assertEqual(self.said("random", options=["--seed=1", "--save-state=a"]), first[:3])
        self.assertEqual(self.said("random", "random", options=["--load-state=a"]), first[3:])

    def test_exit_ends_the_game(self):
        result = self.play("leave", "clock")
        self.assertEqual((numbers_said(result), "two" in result.stderr), ([0], True))
        self.assert_trap("fail", "proc_exit with status 7")

    def test_abort_gives_its_message_and_place(self):
        self.assert_trap("give_up", r"abort \(Früh\\\w+ at game.ts:12:5\)")
        self.assert_trap("give_up_badly", r"abort \(at :1:2\)")


class Shapes(Case):
    def said(self, inside, *options):
        game = self.build_wat(f"(module {TRACE} {inside})", "--console=vectron", *options)
        return numbers_said(self.call(game, "--headless", "--frames", 1))

    def test_set_up_runs_in_order_without_a_memory(self):
        self.assertEqual(self.said(f"""{SAY} (func $first {say(i32(1))}) (start $first)
            (func (export "_initialize") {say(i32(2))}) (func (export "init") {say(i32(3))})
            (func (export "update") (result i32) {say(i32(4))} {i32(0)})"""), [1, 2, 3, 4])

    def test_the_features_that_toolchains_use_unasked(self):
        self.assertEqual(self.said(f"""(import "env" "memory" (memory 2))
            (import "env" "table" (table $t 1 funcref)) {SAY}
            (func $pair (result i32 f32) {i32(200)} (f32.const 1e20)) (elem declare func $pair)
            (func (export "update")
              (table.set $t {i32(0)} (ref.func $pair))
              (call_indirect $t (result i32 f32) {i32(0)})
              i32.trunc_sat_f32_s call $say i32.extend8_s call $say
              (memory.fill {i32(70000, 1, 2)}) {say(f"(i32.load {i32(70000)})")})"""),
                         [2 ** 31 - 1, -56, 257])

    def test_wasm4_converts_arguments_and_results_as_javascript_does(self):
        game = self.build_wat(f"""(module (import "env" "memory" (memory 1 1))
            (import "env" "traceUtf8" (func $trace (param f64 f32 i64)))
            (import "env" "diskw" (func $save (param i32 i32) (result f64)))
            (import "env" "hline" (func $nothing (result f32)))
            (data {i32(8000)} "abcdef")
            (func (export "update") (local $nan f32)
              (call $trace (f64.const {2 ** 32 + 8001}.9) (f32.const 2.9) (i64.const 0))
              (call $trace (f64.const {8000 - 2 ** 32})
                           (f32.demote_f64 (call $save {i32(8000, 5)})) (i64.const 0))
              (if (f32.ne (local.tee $nan (call $nothing)) (local.get $nan))
                (then (call $trace (f64.const 8000) (local.get $nan) (i64.const 0))))))""")
        self.assertEqual(self.call(game, "--headless", "--frames", 1).stderr, "bc\nabcde\n\n")


@needs_programs("gcc", "clang")
class TailCalls(ScenesCase):
    definitions = f"""(func $even (param $left i32) (result i32 i32)
        (if (i32.eqz (local.get $left)) (then (return {i32(1, 0)})))
        (return_call $odd (f64.const 0.5) (i32.sub (local.get $left) {i32(1)})))
      (func $odd (param f64) (param $left i32) (result i32 i32)
        (if (i32.eqz (local.get $left)) (then (return {i32(0, 1)})))
        (return_call_indirect (param i32) (result i32 i32)
          (i32.sub (local.get $left) {i32(1)}) {i32(1)}))"""
    scenes = {
        # Not played: it is here to be item 1 of the table.
        "entry": "(param i32) (result i32 i32) (return_call $even (local.get 0))",
        "million": f"(call $even {i32(1000001)}) (call $say) (return_call $say)",
        "astray": f"(return_call_indirect {i32(99)})",
        "forever": "(return_call $forever)",
    }

    def test_a_million_take_no_depth(self):
        for build in BUILDS:
            self.make(*build)
            self.assertEqual(self.said("million", "million", options=["--self-check"]), [1, 0] * 2)
            self.assert_trap("astray", "bad indirect call")

    def test_they_take_fuel(self):
        self.make("--fuel=1000000", "-O2")
        self.assert_trap("forever", "out of fuel")


@needs_programs("gcc", "clang")
class Simd(ScenesCase):
    definitions = """(memory 1) (global $sum (mut v128) (v128.const i32x4 1 2 3 4))
      (global $zero (mut f32) (f32.const 0))
      (func $twice (param v128) (result v128) (return_call $add (local.get 0) (local.get 0)))
      (func $add (param v128 v128) (result v128) (i32x4.add (local.get 0) (local.get 1)))"""
    scenes = {
        "double": "(global.set $sum (call $twice (global.get $sum)))" + say(
            *(f"(i32x4.extract_lane {lane} (global.get $sum))" for lane in (0, 3))),
        "make_nan": say("(i32x4.extract_lane 2 (f32x4.div (f32x4.splat (global.get $zero)) "
                        "(f32x4.splat (global.get $zero))))"),
        "unused_load": f"(drop (v128.load {i32(65521)}))",
    }

    def test_it_is_deterministic_and_in_snapshots(self):
        for build in ("--cc=gcc", "-O0"), ("--cc=clang", "-O2"):
            self.make(*build)
            self.assertEqual(self.said("double", "double", "make_nan", options=["--self-check"]),
                             [2, 8, 4, 16, 0x7FC00000])
            self.assert_trap("unused_load", BOUNDS)
            if not (self.folder / "a").exists():
                self.play("double", options=["--save-state=a"])
            self.assertEqual(self.said("double", "double", options=["--load-state=a"]), [4, 16])
