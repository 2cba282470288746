"""cartc test."""
import xml.etree.ElementTree as ElementTree

from PIL import Image

from support import CARTC, PROJECT, needs_programs
from support.tally import (HIGHER_TONE, LOOP_ON_A, MOVED_TALLY, NO_TRAP, TRAP_ON_MOUSE,
                           WIDER_SQUARE, TallyCase)


class TestCommand(TallyCase):
    def setUp(self):
        super().setUp()
        self.record("replays/mouse.replay", script="10 a\n11\n100 mouse=80,90\n105 mouse=-9,0")
        self.record("replays/more/idle.replay", script="")

    def run_test(self, change, *options, status):
        result = self.cartc("test", "-O0", self.cart(change, "new"), *options, status=status)
        return result.stdout.splitlines()

    def test_each_replay_has_a_line_and_then_comes_the_count(self):
        self.write("replays/notes.txt", "not a replay")
        (self.folder / "replays/more/loop").symlink_to("..")
        self.assertEqual(self.run_test(("", ""), "replays/", status=0), [
            "ok      replays/more/idle.replay: 300 frames",
            "ok      replays/mouse.replay: 300 frames",
            "2 replays: 2 passed, 0 failed"])
        self.assertIn("2 came from another build of the cart, so only output was compared",
                      self.run_test(MOVED_TALLY, "replays", status=0))

    @needs_programs("strace")
    def test_the_search_does_a_fixed_amount_of_work_for_each_folder(self):
        for number in range(200):
            (self.folder / f"empty/{number}").mkdir(parents=True)
        result = self.strace("-e", "trace=%file", CARTC, "test", "tally.wasm", "empty", status=2)
        self.assertIn("no replay is in empty", result.stderr)
        self.assertLess(self.read("trace").count(b"\n"), 200 * 20)

    def test_results_sent_to_standard_output_are_added_to_its_file(self):
        self.write("log", "earlier\n")
        self.call("sh", "-c", '"$@" >>log', "sh", CARTC, "test", "-O0", "tally.wasm", "replays",
                  "--junit", "/dev/stdout")
        self.assertRegex(self.read("log"), rb"(?s)^earlier\nok .* 0 failed\n<\?xml.*suites>\n$")

    def test_a_failure_leaves_pictures_of_its_frame_until_it_is_mended(self):
        lines = self.run_test(WIDER_SQUARE, "replays", "--baseline", "tally.wasm", status=1)
        self.assertIn("FAILED  replays/mouse.replay: the output differs on frame 100", lines)
        self.assertEqual(lines[-1], "2 replays: 1 passed, 1 failed")
        self.play("--replay", "replays/mouse.replay", "--frames", 101, "--screenshot", "old.png")
        self.assertEqual(self.read("replays/mouse.expected.png"), self.read("old.png"))
        self.assertNotEqual(self.read("replays/mouse.actual.png"), self.read("old.png"))
        difference = Image.open(self.folder / "replays/mouse.diff.png")
        self.assertEqual([(x, y) for x in range(160) for y in range(160)
                          if difference.getpixel((x, y)) == (255, 0, 255)],
                         [(83, 90), (83, 91), (83, 92)])
        self.run_test(("", ""), "replays", status=0)
        self.assertEqual(list(self.folder.glob("replays/*.png")), [])

    def test_update_accepts_the_output_and_keeps_the_input(self):
        script = self.cartc("inspect", "--script", "replays/mouse.replay").stdout
        self.assertIn("updated replays/mouse.replay: frames 100-104 changed",
                      self.run_test(WIDER_SQUARE, "replays", "--update", status=0))
        self.assertEqual(self.cartc("inspect", "--script", "replays/mouse.replay").stdout, script)
        self.assertEqual(self.run_test(WIDER_SQUARE, "replays", "--update", status=0)[-1],
                         "2 replays: 2 passed, 0 failed")
        self.run_test(("", ""), "replays", status=1)

    def test_update_leaves_an_old_replay_alone_while_it_is_right(self):
        old = self.write("old.replay", (PROJECT / "tests/files/version1/tally.replay").read_bytes())
        before = old.read_bytes()
        self.assertEqual(self.run_test(("", ""), "old.replay", "--update", status=0)[0],
                         "ok      old.replay: 300 frames")
        self.assertEqual(old.read_bytes(), before)

    def test_update_refuses_a_new_trap_and_a_short_file_but_not_an_old_trap(self):
        before = self.read("replays/mouse.replay")
        lines = self.run_test(TRAP_ON_MOUSE, "replays/mouse.replay", "--update", status=1)
        self.assertIn("not updated, because the game trapped on frame 100", lines[0])
        self.assertEqual(self.read("replays/mouse.replay"), before)
        self.write("short.replay", before[:-30])
        self.assertIn("cut short", self.run_test(NO_TRAP, "short.replay", "--update", status=2)[0])
        self.record("trap.replay", script="2 a\n3\n9 b", status=3)
        self.assertEqual(self.run_test(HIGHER_TONE, "trap.replay", "--update", status=0)[0],
                         "updated trap.replay: frame 2 changed; still traps")

    def test_an_endless_loop_fails_on_its_frame(self):
        lines = self.run_test(LOOP_ON_A, "replays", "--time-limit", 1, status=3)
        self.assertRegex(lines[1], "FAILED .* on frame 10.*time limit")

    def test_junit_holds_any_name_as_text(self):
        self.write("replays/<a&\"b\x1b\uffff>.replay", "damaged")
        self.run_test(HIGHER_TONE, "replays", "--junit", "out.xml", "--jobs", 1, status=2)
        suite = ElementTree.parse(self.folder / "out.xml").getroot()[0]
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("3", "2"))
        self.assertTrue(suite[0].get("name").startswith("replays/<a&\"b"))
        self.assertEqual([[failure.get("message") for failure in case] for case in suite],
                         [["it is not a replay, snapshot or saved game"], [],
                          ["the output differs on frame 10"]])

    def test_junit_tells_of_a_run_that_could_not_start(self):
        self.write("bad.wat", '(module (import "env" "absent" (func)))')
        for argv, cause in [(["bad.wat", "replays", "--console", "wasm4"], "1 mistake"),
                            (["tally.wasm", "absent"], "no such replay"),
                            (["tally.wasm"], "no replay or folder"),
                            (["tally.wasm", "replays", "--jobs", 0], "command line")]:
            self.cartc("test", "--junit", "out.xml", *argv, status=2)
            suite = ElementTree.parse(self.folder / "out.xml").getroot()[0]
            self.assertEqual(suite.get("errors"), "1")
            self.assertIn(cause, suite.find("testcase/error").get("message"))

    def test_that_report_replaces_no_input(self):
        self.write("host.c", '#include "box.h"\n#error broken')
        self.write("box.h", "/* a header */")
        for name, argv in [("box.h", ["--host", "host.c"]), ("tally.wasm", [])]:
            before = self.read(name)
            self.cartc("test", "tally.wasm", "replays", *argv, "--junit", name, status=2)
            self.assertEqual(self.read(name), before)

    def test_shards_divide_the_replays(self):
        whole = self.run_test(("", ""), "replays", status=0)[:-1]
        parts = [self.run_test(("", ""), "replays", "--shard", f"{i}/3", status=0)[:-1]
                 for i in (1, 2, 3)]
        self.assertEqual(parts, [whole[:1], whole[1:], []])

    def test_finding_no_replay_is_an_error(self):
        (self.folder / "empty").mkdir()
        for places, message in [(["empty"], "no replay is in empty"), ([], "no replay or folder"),
                                (["replays", "absent"], "absent: there is no such replay")]:
            self.assertIn(message, self.cartc("test", "tally.wasm", *places, status=2).stderr)
