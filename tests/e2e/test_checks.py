"""Checks on a game's own values, replays that trap, and input put before a suite."""
import xml.etree.ElementTree as ElementTree

from support import needs_programs
from support.guest_tools import GuestCase
from support.protocol import ServedCase, command
from support.shipping import PackagingCase, not_under_sanitizers

GAME = """#define IMPORT(name) __attribute__((import_module("env"), import_name(#name)))
IMPORT(getInput) int getInput(void);
IMPORT(clear) void clear(unsigned);
PADDING
volatile struct { signed char lives; unsigned long long gold; char name[8]; } hero =
    {-3, -1, "Ann"};
volatile struct { short x; union { float y; int bits; }; } bats[3] = {[2] = {7, {0.1f}}};
volatile double speed = 2.5;
int score;
__attribute__((noinline)) static int count_left(void) { static volatile int count; return count++; }
__attribute__((noinline)) static int count_down(void) { static volatile int count; return count++; }
__attribute__((export_name("update"))) void update(void)
{
    static volatile int has_begun = !HAS_TITLE;
    if (!has_begun) {
        has_begun = getInput() & 4;
        return;
    }
    if (getInput() & 1) {
        score += POINTS + count_left() - count_down() + bats[1].x + !speed + !hero.lives;
    }
    clear(COLOUR);
}
"""
SETTINGS = {"PADDING": "", "POINTS": 1, "COLOUR": 255, "HAS_TITLE": 0}


@needs_programs("clang", "wasm-ld")
class CheckedCase(GuestCase):
    """The score rises on frames 3, 4 and 5 of ten."""

    def setUp(self):
        super().setUp()
        self.compile()
        self.write("play.input", "3 a\n6\n")
        self.write("replays/deep/.keep", "")
        self.cartc("run", "cart.wasm", "--", "--headless", "--input=play.input", "--frames=10",
                   "--record=replays/deep/a.replay")

    def compile(self, output="cart.wasm", **changes):
        macros = [f"-D{name}={value}" for name, value in {**SETTINGS, **changes}.items()]
        self.call("clang", "--target=wasm32", "-O1", "-g", *macros, "-c",
                  self.write("game.c", GAME))
        self.call("wasm-ld", "--no-entry", "--export=speed", "game.o", "-o", output)

    def suite(self, *options, checks=None, status=0):
        if checks is not None:
            self.write("replays/deep/a.checks", checks)
        result = self.cartc("test", "-O0", "cart.wasm", "replays", *options, status=status)
        return result.stdout + result.stderr


class Values(CheckedCase, ServedCase):
    def test_the_protocol_reads_them(self):
        names = ["score", "hero.lives", "hero.gold", "hero.name", "speed", "u8@0x7fffffff", "frame"]
        _, good, *bad = self.serve(self.build("cart.wasm"), [
            command("step", frames=2, input="a"), command("peek", values=names),
            command("peek", values=["scoer"]), command("peek", values=[1]),
            command("peek", values="score"), command("peek", values=[], address=0)])
        self.assertEqual(good["values"], [2, -3, str(2**64 - 1), "Ann", 2.5, None, 1])
        self.assertIn("score", bad[0]["error"])
        self.assertEqual([("error" in each, "values" in each) for each in bad], [(True, False)] * 4)

    TRUTHS = ["score == 3", "hero.lives == -3", "hero.gold == 18446744073709551615",
              'hero.name == "Ann"', "hero.name[1] == 110", "bats[2].x == 7", "bats[2].y == 0.1",
              "speed == 2.5", "f64@speed == 2.5", "u8@0 == 0", "frame == 9", "saves == 0",
              "1 + 2 * 3 == 7", "(1 + 2) * -3 == -9", "7 / 2 == 3.5", "7 % 4 == 3",
              "9 - 3 - 2 == 4", "hero.gold - 1 != hero.gold", "not score < 3",
              "score == 0 or score == 3 and true", "7.5 % 2 == 1.5"]

    def test_each_is_read_with_its_type_wherever_it_is(self):
        checks = "".join(f"at end: {truth}\n" for truth in self.TRUTHS)
        self.assertIn(f"10 frames, {len(self.TRUTHS)} checks", self.suite(checks=checks))
        self.compile(PADDING="__attribute__((used)) char padding[99] = {1};")
        self.suite()
        said = self.suite(checks=checks.replace(": ", ": not (").replace("\n", ")\n"), status=1)
        self.assertEqual(said.count("is false on frame 9"), len(self.TRUTHS))

    def test_dividing_by_zero_never_passes(self):
        said = self.suite(checks="at end: score % 0 != 5\nat end: 0 / 0\nat end: 1 / 0 > 0",
                          status=1)
        self.assertEqual(said.count("is false on frame 9"), 3)

    def test_a_bad_name_lists_the_candidates(self):
        for value, message in {
            "scor": r"no variable 'scor' \(did you mean score\?\); there are: .*hero",
            "hero.health": "no member 'health'; there are: lives, gold, name",
            "hero": "choose one of its members: lives, gold, name",
            "bats[3].x": "the last index is 2", "bats": r"from \[0\] to \[2\]",
            "count": r"several variables are named count.*i32@0x\w+, i32@0x\w+",
            "score.x": "no members", "u7@0": "the types are", "u8@score": "no global 'score'",
        }.items():
            said = self.suite(checks=f"\nalways: {value} == 1", status=2)
            self.assertRegex(said, f"replays/deep/a.checks:2: .*{message}")
        self.call("wasm-strip", "cart.wasm")
        self.assertIn("debug information", self.suite(checks="always: score", status=2))

    def test_what_is_missing_never_passes(self):
        said = self.suite(checks="always: u32@0xfffffffe == 0\nalways: not u32@0xfffffffe == 0\n"
                                 "always: hero.name != 1", status=1)
        self.assertEqual(said.count("is missing (address 0xfffffffe is outside memory)"), 2)
        self.assertIn(':3: hero.name != 1 is false on frame 0, where hero.name is "Ann"', said)


class OtherValues(GuestCase):
    def failures(self, source, checks, *options):
        game = self.build_wat(source)
        self.write("a.checks", checks)
        return [line.split(": ", 2)[2] for line in
                self.play(game, "--checks=a.checks", *options, frames=4, status=1)]

    def test_globals_and_saves(self):
        self.assertEqual(self.failures("""(module (import "env" "memory" (memory 1 1))
            (import "env" "diskw" (func $save (param i32 i32) (result i32)))
            (global $game/level (mut i32) (i32.const -1)) (global (export "g") f32 (f32.const 9.8))
            (func (export "update") (drop (call $save (i32.const 4) (i32.const 1)))
              (global.set $game/level (i32.mul (global.get $game/level) (i32.const 2)))))""",
                                       "at 2: level + g + saves + u32@4 == 0"),
                         ["level + g + saves + u32@4 == 0 is false on frame 2, where level is -8, "
                          f"g is 9.8, saves is 3, u32@4 is {0xe0f8cf}"])

    def test_game_data(self):
        source = """(module (import "table" "put_text" (func $put (param i32 i32 i32 i32)))
            (memory (export "memory") 1) (data (i32.const 0) "a b") (func (export "run_command"))
            (func (export "start")
              (call $put (i32.const 0) (i32.const 3) (i32.const 2) (i32.const 1))))"""
        failures = self.failures(source, 'at end: data["a b"] == "b"\nat end: data.c == 1')
        self.assertEqual(failures, ["data.c == 1 is false on frame 3, where data.c is missing "
                                    "(the keys are: a b)"])


class Moments(CheckedCase):
    def test_a_failure_has_its_line_frame_values_and_picture(self):
        self.suite(checks="at 3: score == 1\nalways: score <= 3\nsometime: score == 2")
        said = self.suite("--junit=r.xml", status=1, checks="""always: score < 2 or speed < score
            at 2: score == 1\nat 10: true\nsometime: score == 4""")
        expected = [":1: score < 2 or speed < score is false on frame 4, where score is 2, speed "
                    "is 2.5\n", ":2: score == 1 is false on frame 2, where score is 0\n",
                    ":3: frame 10 is never reached", ":4: score == 4 is never true, up to frame 9"]
        failure = ElementTree.parse(self.folder / "r.xml").find(".//failure")
        for line in expected:
            self.assertIn(f"replays/deep/a.checks{line}", said)
            self.assertIn(line, f"{failure.get('message')}\n{failure.text}")
        self.assertEqual(self.read("replays/deep/a.actual.png")[1:4], b"PNG")

    def test_they_tell_a_bug_from_new_art_and_update_never_accepts_it(self):
        before = self.read("replays/deep/a.replay")
        self.compile(COLOUR=0xFF00FF, POINTS=2)
        said = self.suite(checks="at end: score == 3", status=1)
        self.assertRegex(said, "the output differs on frame 0\n.*score is 6")
        self.assertIn("because a check fails", self.suite("--update", status=1))
        self.write("replays/all.checks", "output off")
        self.assertNotIn("output differs", self.suite(status=1))
        self.compile(COLOUR=0xFF00FF)
        self.assertIn("1 check, output off", self.suite())
        self.assertIn("output differs", self.suite(checks="output on", status=1))
        self.assertEqual(self.read("replays/deep/a.replay"), before)

    def test_output_off_still_fails_on_a_trap(self):
        self.compile(POINTS="(__builtin_trap(), 1)")
        self.assertIn("trapped on frame 3", self.suite(checks="output off", status=1))

    def test_shared_checks_are_found_from_any_folder_below(self):
        self.write("all.checks", "always: score < 3")
        self.cartc("test", "-O0", "../../cart.wasm", "a.replay", cwd=self.folder / "replays/deep",
                   status=1)
        self.write("replays/b.checks", "")
        self.assertIn("replays/b.checks is not used", self.suite(status=1))

    def test_they_mean_the_same_however_they_are_typed(self):
        said = self.suite(checks="\ufeff  OUTPUT  OFF # art\r\n\r\n// Mine.\r\n"
                          "At Frame 4 :score=2 AND\u00a0hero.name == “Ann”;\r"
                          "\tat the end: score ≥ 3 && !(score <> 3) // all\r\n"
                          "Sometimes: hero.lives == −3 || FALSE")
        self.assertIn("3 checks, output off", said)

    def test_mistakes_are_given_with_their_line(self):
        for text, message in {"score == 3": ":1: a line starts with", "at x: 1": ":1: a line",
                              "\nalways: score ==": ":2: a value or a number is missing",
                              "always: (score": "')' is missing", "always: 1 2": "at '2'",
                              "always: 0 < score < 9": "join two comparisons",
                              "always: " + "(" * 99999: "too long",
                              "output off".encode("utf-16"): "UTF-16"}.items():
            self.assertIn(message, self.suite(checks=text, status=2))


class Traps(CheckedCase):
    def test_one_that_stays_is_mentioned_and_one_that_goes_is_explained(self):
        self.compile(POINTS="(score ? __builtin_trap() : (void)0, 1)")
        self.cartc("run", "cart.wasm", "--", "--headless", "--input=play.input",
                   "--record=replays/deep/a.replay", status=3)
        self.assertRegex(self.suite(checks="at end: score == 1"), "ok .*1 check; still traps\n")
        self.assertIn("which --no-traps forbids", self.suite("--no-traps", status=1))
        self.compile()
        self.assertRegex(self.suite(checks="", status=1), "no longer traps on frame 4.*--update")
        self.suite("--update")
        self.assertNotIn("traps", self.suite("--no-traps"))


class TitleScreen(CheckedCase):
    def setUp(self):
        super().setUp()
        self.compile("old.wasm")
        self.compile(HAS_TITLE=1)
        self.write("title.input", "1 start\n")

    def test_input_is_put_before_every_replay(self):
        said = self.suite("--update", "--prepend=title.input", "--baseline=old.wasm",
                          checks="at 4: score == 2\nat end: score == 3")
        self.assertRegex(said, "2 frames put before it\n.*a.checks:1: change 'at 4' to 'at 6'\n1 ")
        self.assertIn("12 frames", self.suite(checks="at 6: score == 2"))
        script = self.cartc("inspect", "--script", "replays/deep/a.replay").stdout
        self.assertRegex(script, "\n1 start\n2\n5 a\n8\n")

    def test_all_are_changed_or_none(self):
        before = self.read("replays/deep/a.replay")
        self.write("replays/b.replay", before)
        said = self.suite("--update", "--prepend=title.input", checks="at 4: score == 9", status=1)
        self.assertIn("no replay was changed", said)
        self.assertEqual([self.read("replays/b.replay"), self.read("replays/deep/a.replay")],
                         [before] * 2)
        self.assertIn("needs --update", self.suite("--prepend=title.input", status=2))

    def test_restarts_and_the_seed_are_kept(self):
        self.write("play.input", "2 restart\n4 start\n5 a\n6\n")
        self.cartc("run", "cart.wasm", "--", "--headless", "--input=play.input", "--seed=77",
                   "--record=replays/deep/a.replay")
        self.suite("--update", "--prepend=title.input", checks="at end: score == 1")
        script = self.cartc("inspect", "--script", "replays/deep/a.replay").stdout
        self.assertRegex(script, "(?s)--seed 77.*\n4 restart\n")

    def test_an_update_warns_of_a_replay_that_never_gets_past_it(self):
        self.assertRegex(self.suite("--update", "--baseline=old.wasm"),
                         r"warning: it now runs \d+% of the cart's blocks, where it ran 86%")


@not_under_sanitizers
class Packages(CheckedCase, PackagingCase):
    def test_a_replay_whose_output_is_off_does_not_stop_a_release(self):
        self.compile(COLOUR=0xFF00FF)
        argv = ("cart.wasm", "--title=Game", "--replays=replays")
        self.cartc("package", "-O0", *argv, status=1)
        self.write("replays/all.checks", "output off")
        self.assertNotIn(b"has_begun", (self.package(*argv) / "cart").read_bytes())
