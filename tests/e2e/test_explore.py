"""`cartc explore` and `cartc shrink`."""
import re
import shutil
import signal

from support import BUILD, PROJECT, Case, arena, needs_programs
from support.guest_tools import GuestCase
from test_external_calls import HOST

PUZZLES = PROJECT / "build-tools" / "benchmarks" / "puzzles"


def wasm4(body, more=""):
    """$pad is the first pad, and $new the buttons that have just been pressed on it."""
    return f"""(module (import "env" "memory" (memory 1 1)) {more}
      (global $count (export "count") (mut i32) (i32.const 0))
      (global $held (mut i32) (i32.const 0))
      (func $update (export "update") (local $pad i32) (local $new i32)
        (local.set $pad (i32.load8_u (i32.const 0x16)))
        (local.set $new (i32.and (local.get $pad) (i32.xor (global.get $held) (i32.const -1))))
        (global.set $held (local.get $pad))
        {body}))"""


def when(value, number, action):
    return f"(if (i32.eq {value} (i32.const {number})) (then {action}))"


NEW, COUNT = "(local.get $new)", "(global.get $count)"
ADD_ONE = f"(global.set $count (i32.add {COUNT} (i32.const 1)))"
COUNTS_A = when(NEW, 1, ADD_ONE)
CLIMB = COUNTS_A + when(f"(i32.gt_u {NEW} (i32.const 1))", 1, "(global.set $count (i32.const 0))")
THIRD_A_TRAPS = wasm4(COUNTS_A + when(COUNT, 3, "unreachable"))


class ExploreCase(GuestCase):
    def explore(self, *argv, status=3, frames=20000, folder="out"):
        return self.cartc("explore", "-O0", "-o", folder, "--frames", frames, "--seed=1",
                          "--jobs=1", *argv, status=status)

    def explore_wat(self, source, *argv, **options):
        return self.explore(self.write("cart.wat", source), *argv, **options)

    def replays(self, folder):
        return sorted((self.folder / folder).glob("*.replay"))

    def kinds(self, folder="out"):
        return [path.name.split("-")[0] for path in self.replays(f"{folder}/findings")]

    def script(self, replay):
        text = self.cartc("inspect", "--script", replay).stdout
        return [line for line in text.splitlines() if line and not line.startswith("#")]


class Findings(ExploreCase):
    def test_a_trap_is_shrunk_confirmed_and_shown(self):
        said = self.explore_wat(THIRD_A_TRAPS).stdout
        found, = self.replays("out/findings")
        self.assertRegex(said, r"^played \d+ frames, \d+ a second; \d+ of \d+ blocks\n")
        self.assertIn(f"{found.name}: the game trapped on frame 4: unreachable", said)
        self.assertRegex(said, r"\n  5 frames and 3 presses, .*\n  on frame 4.*\n    update at")
        self.assertEqual(found.with_suffix(".png").read_bytes()[1:4], b"PNG")
        tested = self.cartc("test", "-O0", "cart.wat", "out").stdout
        self.assertEqual(tested.count("still traps"), 1)
        self.assertNotIn("another build", tested)

    def test_each_kind_and_place_counts_once(self):
        helpers = """(func $abort unreachable) (func $panic (call $abort) unreachable)
            (func $left (drop (i32.load (i32.const 0)))) (func $right (call $left))
            (func $deep (call $deep) (call $left))"""
        said = self.explore_wat(wasm4(
            when(NEW, 1, "(call $panic) unreachable") + when(NEW, 2, "(call $panic) unreachable")
            + when(NEW, 16, "(drop (i32.load (i32.const -1)))") + when(NEW, 32, "(call $deep)"),
            helpers), frames=3000).stdout
        self.assertEqual(self.kinds(), ["trap"] * 4)
        self.assertEqual(sorted(re.findall(r"trapped on frame 0: (\w+)", said)),
                         ["call", "out", "unreachable", "unreachable"])

    def test_a_hang_is_recorded_as_one_and_a_slow_frame_is_not(self):
        spin = "(loop (br_if 0 (global.get $count)))"
        self.explore_wat(wasm4(COUNTS_A + spin), "--fuel=100000", frames=2000)
        self.assertEqual(self.kinds(), ["hang"])
        self.cartc("shrink", "-O0", "cart.wat", *self.replays("out/findings"), "-o", "hang.replay",
                   "--time-limit=1", "--seconds=1")
        said = self.cartc("test", "-O0", "cart.wat", "hang.replay", "--time-limit=1", status=None)
        self.assertRegex(said.stdout, "FAILED .*frame 0")

        filling = f"(loop {ADD_ONE} (memory.fill (i32.const 8000) (i32.const 1) (i32.const 57000))"
        slow = wasm4(f"{filling} (br_if 0 (i32.lt_u {COUNT} (i32.const 150000))))")
        said = self.explore_wat(slow, "--time-limit=100", frames=1, folder="slow", status=0)
        self.assertIn("it is no hang", said.stderr)
        self.assertEqual(self.kinds("slow"), [])

    def test_shrinking_keeps_to_the_loop_that_hung(self):
        spin = f"(if {COUNT} (then (loop (br 0))) (else (loop (br 0))))"
        self.explore_wat(wasm4(COUNTS_A + when(NEW, 2, spin)), "--fuel=100000", frames=3000)
        self.assertEqual(sorted(len(self.script(path)) for path in self.replays("out/findings")),
                         [1, 2])

    def test_a_failed_check_is_status_1(self):
        self.write("a.checks", "at 0: count == 9\nalways: count < 2\nalways: count >= 0\n")
        said = self.explore_wat(wasm4(COUNTS_A), "--checks=a.checks", status=1).stdout
        self.assertEqual(self.kinds(), ["check"])
        self.assertIn("a.checks:2: count < 2 is false on frame 2, where count is 2", said)

    def test_the_mouse_and_further_pads_are_tried(self):
        self.explore_wat(wasm4(
            when("(i32.load8_u (i32.const 0x19))", 2, "unreachable")
            + when("(i32.load8_u (i32.const 0x1e))", 2, "unreachable")))
        scripts = sorted(self.script(path)[0] for path in self.replays("out/findings"))
        self.assertRegex("\n".join(scripts), r"^0 mouse=\S+ rmb\n0 p4:b$")

    def test_external_calls_are_never_made(self):
        cart = wasm4("(if (call $ask) (then return))" + COUNTS_A + when(COUNT, 2, "unreachable"),
                     '(import "oracle" "ask" (func $ask (result i32)))')
        self.write("oracle.c", HOST.replace('fputs("asked\\n", stderr)', 'fopen("asked", "w")'))
        self.env["ORACLE"] = "7"
        self.explore_wat(cart, "--host=oracle.c", frames=2000)
        self.assertEqual(self.kinds(), ["trap"])
        self.assertFalse((self.folder / "asked").exists())


class Runs(ExploreCase):
    def contents(self, folder):
        return {path.relative_to(self.folder / folder): path.read_bytes()
                for path in (self.folder / folder).rglob("*.*")}

    def test_a_seed_repeats_a_run_and_another_does_not(self):
        for folder, seed in ("a", 1), ("b", 1), ("c", 2):
            self.explore(BUILD / "owlets.wasm", "--seed", seed, folder=folder, frames=3000,
                         status=0)
        self.assertEqual(self.contents("a"), self.contents("b"))
        self.assertNotEqual(self.contents("a"), self.contents("c"))

    def test_the_corpus_covers_what_was_reached_and_merges(self):
        def blocks(*argv, **options):
            said = self.explore(BUILD / "stardrift.wasm", *argv, status=0, **options).stdout
            return int(re.search(r"(\d+) of \d+ blocks", said)[1])

        first, second = blocks(frames=6000, folder="a"), blocks("--jobs=2", frames=60, folder="b")
        self.assertGreater(first, second)
        said = self.cartc("test", "-O0", BUILD / "stardrift.wasm", "a", "--coverage=a.info").stdout
        self.assertRegex(said, rf"blocks .* {first} of")
        self.assertEqual(blocks(frames=0, folder="a"), first)
        self.write("b/corpus/mine.replay", self.replays("b/corpus")[0].read_bytes())
        self.assertGreaterEqual(blocks("a", frames=0, folder="b"), first)
        self.assertGreaterEqual(blocks("b", frames=0, folder="c"), first)
        self.assertTrue((self.folder / "b/corpus/mine.replay").exists())

    def test_old_findings_are_tried_again(self):
        self.explore_wat(THIRD_A_TRAPS)
        old, = self.replays("out/findings")
        self.explore_wat(wasm4("nop" + COUNTS_A + when(COUNT, 2, "unreachable")), frames=0)
        renamed, = self.replays("out/findings")
        self.assertNotEqual(renamed, old)
        said = self.explore_wat(wasm4(COUNTS_A), frames=0, status=0)
        self.assertIn(f"{renamed.name} no longer fails", said.stderr)
        self.assertTrue(renamed.exists())

    def test_nothing_of_the_authors_or_of_an_earlier_run_is_lost(self):
        self.explore_wat(THIRD_A_TRAPS, frames=2000)
        found, = self.replays("out/findings")
        mine = ["findings/mine-20261229.replay", "findings/mine-20261229.png",
                "corpus/latest-run.replay"]
        for name in mine:
            self.write(f"out/{name}", (found if "mine" in name else self.replays("out/corpus")[0])
                       .read_bytes())
        before = {name: self.read(f"out/{name}") for name in mine}
        corpus = {path.name for path in self.replays("out/corpus") if "latest" not in path.name}
        self.explore_wat(wasm4("unreachable"), frames=10)
        self.assertEqual({name: self.read(f"out/{name}") for name in mine}, before)
        self.assertEqual({path.name for path in self.replays("out/spares")}, corpus)

    def test_ctrl_c_keeps_all(self):
        process = self.spawn(BUILD / "cartc", "explore", "-O0", "-o", "out",
                             self.write("cart.wat", THIRD_A_TRAPS))
        self.wait_for(lambda: self.kinds(), "a finding")
        process.send_signal(signal.SIGINT)
        said, _ = process.communicate()
        self.assertEqual(process.returncode, 3)
        self.assertIn("5 frames and 3 presses", said)
        self.assertRegex(said, r"[1-9] replays? in out/corpus")

    def test_mistakes_are_named(self):
        self.write("cart.wat", THIRD_A_TRAPS)
        self.write("bad.replay", "nonsense")
        for argv, message in [
            (["--track=cuont"], "--track: .*count"),
            (["--maximise=u8@"], "--maximise: "),
            (["bad.replay"], "bad.replay: "),
            (["absent"], "absent: there is no such"),
            (["--checks=absent"], "absent: "),
            (["-o", "cart.wat"], "not a folder"),
            (["--", "--map=x"], "unknown option --map"),
        ]:
            self.assertRegex(self.explore("cart.wat", *argv, status=2).stderr, message)
        self.assertIn("-o must", self.cartc("explore", "cart.wat", status=2).stderr)


@needs_programs("clang", "wasm-ld")
class Guidance(ExploreCase):
    def puzzle(self, name, old, new):
        """A smaller one than the benchmark's."""
        source = (PUZZLES / f"{name}.c").read_text()
        self.assertIn(old, source)
        shutil.copy(PUZZLES / "puzzle.h", self.folder)
        self.write_bindings("wasm4.h", "c", "--console=wasm4")
        self.call("clang", "--target=wasm32", "-O2", "-g", "-ffreestanding", "-mbulk-memory", "-c",
                  self.write("cart.c", source.replace(old, new)))
        self.call("wasm-ld", "--no-entry", "--import-memory", "--initial-memory=65536",
                  "--max-memory=65536", "--stack-first", "-z", "stack-size=32768", "cart.o",
                  "-o", "cart.wasm")

    def test_memory_leads_through_a_code_that_random_play_misses(self):
        self.puzzle("code", "0011232354120534410253320145503214410523", "00112323541205")
        self.assertIn("and 14 presses", self.explore("cart.wasm", frames=600000).stdout)
        self.explore("cart.wasm", "--random", frames=600000, folder="random", status=0)

    def test_a_branch_leads_as_it_comes_nearer(self):
        self.write("cart.wat", wasm4(CLIMB + when(COUNT, 12, "unreachable")))
        self.assertIn("and 12 presses", self.explore("cart.wat", frames=200000).stdout)
        self.explore("cart.wat", "--random", frames=200000, folder="random", status=0)

    def test_hints_lead_where_memory_and_branches_show_nothing(self):
        at_12 = f"(drop (i32.div_u (i32.const 1) (i32.sub {COUNT} (i32.const 12))))"
        self.write("cart.wat", wasm4(CLIMB + at_12))
        self.explore("cart.wat", frames=200000, status=0)
        said = self.explore("cart.wat", "--track=count", frames=200000, folder="a").stdout
        self.assertIn("; 12 places", said)
        said = self.explore("cart.wat", "--maximise=count", frames=200000, folder="b").stdout
        self.assertIn("; best 11", said)

    def test_an_authors_replay_is_a_place_to_start(self):
        climb = when(NEW, 1, ADD_ONE) + when(NEW, 2, when(COUNT, 200, "unreachable")) + when(
            f"(i32.gt_u {NEW} (i32.const 1))", 1, "(global.set $count (i32.const 0))")
        reached = when(COUNT, 200, "(i32.store (i32.const 9000) (i32.const 1))")
        game = self.build_wat(wasm4(climb + reached), name="cart")
        self.write("a.input", "".join(f"{2 * i} a\n{2 * i + 1}\n" for i in range(200)))
        self.call(game, "--headless", "--input=a.input", "--record=a.replay")
        self.explore("cart.wat", frames=50000, status=0)
        self.explore("cart.wat", "a.replay", frames=50000, folder="led")


class OtherConsoles(ExploreCase):
    @needs_programs("clang", "wasm-ld", "make")
    def plant(self, console, old, new):
        self.cartc("new", console, "--console", console)
        source = self.folder / console / "game.c"
        self.assertRegex(source.read_text(), old)
        source.write_text(re.sub(old, new, source.read_text(), count=1))
        said = self.cartc("explore", "-O0", "-o", "out", "--frames=20000", "--seed=1", "--jobs=1",
                          cwd=source.parent, status=3).stdout
        self.assertIn("__builtin_trap", said)
        return self.script(*self.replays(f"{console}/out/findings"))

    def test_the_grid_gets_keys(self):
        script = self.plant("grid", "coin_x = rng", "__builtin_trap(); coin_x = rng")
        self.assertEqual([line.split()[1:] for line in script if " " in line], [["key=right"]] * 5)

    def test_a_table_game_gets_its_commands(self):
        script = self.plant("table", "low = high = number;", "__builtin_trap();")
        self.assertRegex("\n".join(script), r'^{.*"guess".*"number": ?\d+}}$')

    def test_the_arena_gets_seeds(self):
        rare = when("(call $random (i32.const 0) (i32.const 5000))", 77, "unreachable")
        self.write("rare.wat", arena.bot(rare + arena.WAITS))
        self.write("sound.wat", arena.bot())
        said = self.explore("sound.wat", "rare.wat", frames=40000).stdout
        self.assertEqual(self.kinds(), ["fault"])
        seed = re.search(r"with seed (\d+), rare.wat is out as trapped", said)[1]
        game = self.build("sound.wat", "rare.wat")
        self.assertIn("trapped", self.call(game, "--headless", "--seed", seed).stdout)


class Shrinking(Case):
    def setUp(self):
        super().setUp()
        self.game = self.build_wat(THIRD_A_TRAPS, name="cart")

    def record(self, script, *options, status=3):
        self.call(self.game, "--headless", "--input", self.write("a.input", script),
                  "--record=a.replay", *options, status=status)

    def shrink(self, *argv, status=0):
        return self.cartc("shrink", "-O0", "cart.wat", "a.replay", *argv, status=status)

    def test_frames_and_presses_go_but_the_failure_stays(self):
        self.record("5 left p2:b\n90 left a\n95 up\n300 restart\n310 a\n320 down\n400\n"
                    "410 a\n411 b\n500 b a\n")
        self.assertIn("5 frames and 3 presses, from 501 and 9",
                      self.shrink("-o", "b.replay").stdout)
        script = self.cartc("inspect", "--script", "b.replay").stdout
        self.assertEqual(re.findall(r"^\d+ (\S.*)", script, re.M), ["a"] * 3)
        self.assertIn("as recorded", self.call(self.game, "--verify", "b.replay").stdout)

    def test_what_it_cannot_shrink_is_refused(self):
        self.record("0 a\n9\n", "--save-state=a.state", status=0)
        self.assertIn("does not trap", self.shrink("-o", "b.replay", status=2).stderr)
        self.assertIn("a.replay", self.shrink("-o", "a.replay", status=2).stderr)
        self.write("a.checks", "always: count == 0")
        self.assertIn("1 frame and 1 press",
                      self.shrink("-o", "b.replay", "--checks=a.checks").stdout)
        self.record("20 a\n21\n22 a\n", "--load-state=a.state")
        self.assertIn("loads a snapshot", self.shrink("-o", "c.replay", status=2).stderr)
        self.assertFalse((self.folder / "c.replay").exists())
