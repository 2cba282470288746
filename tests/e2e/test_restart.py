"""Restarting a game, by each way in."""
from support import PROJECT
from support.desktop import keep_libraries_loaded
from support.protocol import CHECK, ServedCase, as_lines, command
from support.tally import TallyCase

RESTART = {"type": "restart"}
STORED_CARTS = PROJECT / "tests/carts/version1"

# Shows how many commands it has had. A second ends the game.
COUNTER = """(module
  (import "table" "say" (func $say (param i32 i32)))
  (import "table" "declare_command" (func $declare (param i32 i32 i32 i32)))
  (import "table" "end_game" (func $end_game))
  (memory (export "memory") 1)
  (data (i32.const 0) "count 0") (data (i32.const 16) "%s")
  (func (export "start")
    (call $declare (i32.const 16) (i32.const 7) (i32.const 0) (i32.const 0))
    (call $say (i32.const 0) (i32.const 7)))
  (func (export "run_command")
    (i32.store8 (i32.const 6) (i32.add (i32.load8_u (i32.const 6)) (i32.const 1)))
    (call $say (i32.const 0) (i32.const 7))
    (if (i32.eq (i32.load8_u (i32.const 6)) (i32.const 50)) (then (call $end_game)))))"""

# Logs the low byte of the clock on each frame.
CLOCK = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "tracef" (func $tracef (param i32 i32)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $now (param i32 i64 i32) (result i32)))
  (data (i32.const 7000) "%d\\00")
  (func (export "update")
    (drop (call $now (i32.const 1) (i64.const 0) (i32.const 8000)))
    (call $tracef (i32.const 7000) (i32.const 8000))))"""


class Scripts(TallyCase):
    def test_the_cart_is_as_new_but_keeps_its_saved_game(self):
        self.play("--frames", 41, "--export-disk", "disk", "--screenshot", "restarted.png",
                  "--self-check", script="5 a\n8\n30 restart")
        self.assertEqual(self.read("disk"), b"\3\0\0\0")
        self.play("--frames", 10, "--import-disk", "disk", "--screenshot", "new.png")
        self.assertEqual(self.read("restarted.png"), self.read("new.png"))

    def test_it_is_recorded_and_its_script_records_the_same_file(self):
        script = "5 a mouse=3,4\n9 restart a\n12 RESTART\n13 restart\n20 b\n70 restart\n80 a"
        played = self.play("--record", "a.replay", script=script)
        self.assertIn("restarting after the game trapped on frame 20", played.stderr)
        verified = self.play("--verify", "a.replay")
        self.assertEqual((verified.stdout, verified.stderr), ("a.replay: verified 32 frames\n", ""))
        script = self.cartc("inspect", "--script", "a.replay").stdout
        self.assertEqual(script.splitlines()[1:], [
            "0", "5 a mouse=3,4", "9 restart", "10 a", "12 restart", "13 restart", "14", "20 b",
            "70 restart", "71", "80 a"])
        self.play("--record", "b.replay", script=script)
        self.assertEqual(self.read("a.replay"), self.read("b.replay"))

    def test_a_window_follows_a_script_past_a_trap(self):
        keep_libraries_loaded(self.env)
        self.env.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        self.call(self.game, "--input", self.write("a.input", "2 b\n9 restart"), "--frames", 6,
                  "--record", "a.replay")
        self.assertEqual(self.inspect("a.replay")["events"][-1]["frame"], 12)

    def test_the_clock_starts_again_even_through_a_snapshot(self):
        game = self.build_wat(CLOCK, name="clock")
        times = self.play("--frames", 3, game=game).stderr.splitlines()
        self.assertEqual(len(set(times)), 3)
        first = self.play("--frames", 6, "--save-state", "state", script="3 restart", game=game)
        second = self.play("--frames", 1, "--load-state", "state", game=game)
        self.assertEqual((first.stderr + second.stderr).splitlines(), times * 2)


class Served(ServedCase):
    def test_every_console_starts_as_it_first_did(self):
        for console, seats in ("vectron", 1), ("grid", 1), ("arena", 2), ("table", 1):
            with self.subTest(console):
                game = self.build(*[STORED_CARTS / f"{console}.wat"] * seats)
                new, _, restarted = [response["game_data"] for response in self.serve(
                    game, [CHECK, command("step", frames=5), RESTART], "--record", "a.replay",
                    "--self-check")]
                for data in new, restarted:
                    data.pop("frame", None), data.pop("state_hash", None)
                self.assertEqual(restarted, new)
                self.assertIn("verified 6 frames", self.call(game, "--verify", "a.replay").stdout)

    def test_with_stay_it_follows_a_trap(self):
        game = self.build(PROJECT / "tests/carts/tally.wat")
        trap = command("step", input="b")
        responses = self.serve(game, [trap, CHECK, command("restart"), trap,
                                      command("step", input="restart", frames=3),
                                      command("restart", now=1)], "--stay")
        self.assertEqual([(each["type"], each["game_data"]["frame"]) for each in responses], [
            ("termination", 0), ("termination", 0), ("message", 2), ("termination", 2),
            ("message", 6), ("message", 6)])
        self.assertEqual(responses[-1]["error"], "restart: it takes no arguments")
        self.assertEqual(len(self.serve(game, [trap, RESTART], status=3)), 1)

    def test_a_table_game_keeps_the_command_for_itself(self):
        game = self.build_wat(COUNTER % "advance")
        responses = self.serve(game, [CHECK, command("restart"), RESTART])
        self.assertEqual([each["message"] for each in responses], ["count 0", "count 1", "count 0"])


class Prompt(ServedCase):
    def counts(self, game, *options, typed=()):
        output = self.call(game, *options, stdin=as_lines(typed)).stdout
        return [int(line[6:]) for line in output.splitlines() if line.startswith("count ")]

    def test_it_is_offered_and_survives_the_round_trip_of_requests(self):
        game = self.build_wat(COUNTER % "advance")
        self.assertIn("restart", self.call(game, stdin="help\n").stdout)
        typed = ["advance", "Restart", "advance", "advance", "advance", "restart", "advance"]
        self.assertEqual(self.counts(game, typed=typed), [0, 1, 0, 1, 2])
        whole = [0, 1, 0, 1, 2, 0, 1]
        self.assertEqual(self.counts(game, "--stay", "--record", "a.replay", typed=typed), whole)
        self.assertEqual(self.counts(game, "--replay", "a.replay"), whole)
        script = self.cartc("inspect", "--script", "a.replay")
        self.assertIn("--stay", script.stderr)
        self.call(game, "--serve", "--stay", "--record", "b.replay", stdin=script.stdout)
        self.assertEqual(self.read("a.replay"), self.read("b.replay"))

    def test_a_carts_own_restart_comes_first_until_the_game_is_over(self):
        game = self.build_wat(COUNTER % "Restart")
        self.assertNotIn("Start the game again", self.call(game, stdin="help\n").stdout)
        self.assertEqual(self.counts(game, "--stay", typed=["restart"] * 3), [0, 1, 2, 0])
