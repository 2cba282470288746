"""--continue, and the saved game that a script starts with."""
import json

from support import BUILD, Case
from support.protocol import CHECK, ServedCase, command
from support.tally import NO_HANG, NO_TRAP, SCRIPT, TRAP_ON_MOUSE, WIDER_SQUARE, TallyCase
from test_external_calls import CART as ORACLE_CART
from test_external_calls import HOST as ORACLE


class ContinuingCase(TallyCase, ServedCase):
    def tally(self, *options):
        """The number that a run with these options leaves saved."""
        self.play("--frames", 0, "--export-disk", "disk", *options)
        return int.from_bytes(self.read("disk"), "little")

    def length(self, name):
        return int(self.call(self.game, "--verify", name).stdout.split()[2])


class Continuing(ContinuingCase):
    def test_two_halves_make_the_replay_of_the_whole(self):
        self.record("whole.replay", "--seed", 7, script=SCRIPT + "310 a\n312\n330 restart",
                    frames=400)
        self.record("half.replay", "--seed", 7)
        self.play("--continue", "half.replay", "--record", "joined.replay", "--frames", 100,
                  script="10 a\n12\n30 restart")
        self.assertEqual(self.read("joined.replay"), self.read("whole.replay"))

    def test_a_headless_run_ends_with_its_script_or_else_at_the_hand_over(self):
        self.record()
        self.play("--continue", "a.replay", "--record", "b.replay")
        self.assertEqual(self.read("b.replay"), self.read("a.replay"))
        self.play("--continue", "a.replay", "--record", "b.replay", script="9 a")
        self.assertEqual(self.length("b.replay"), 310)

    def test_a_client_takes_over(self):
        self.record()
        first, second, peeked = self.serve(
            self.game,
            [CHECK, command("step", input="a"), command("peek", address=0x2000, length=1)],
            "--continue", "a.replay")
        self.assertEqual([each["game_data"]["frame"] for each in (first, second)], [300, 301])
        self.assertEqual(peeked["bytes"], [6])

    def test_the_way_there_is_neither_logged_nor_heard(self):
        self.record(script="5 down a\n6", frames=10)
        result = self.play("--continue", "a.replay", "--frames", 2, "--wav", "a.wav", script="")
        self.assertEqual(result.stderr, "")
        self.play("--frames", 12, "--wav", "whole.wav", script="5 a\n6")
        self.assertEqual(self.read("a.wav")[44:], self.read("whole.wav")[-2 * 735 * 4:])

    def test_another_build_goes_on_and_records_its_own_output(self):
        self.record()
        changed = self.changed_game(WIDER_SQUARE)
        result = self.play("--continue", "a.replay", "--frames", 5, "--record", "b.replay",
                           game=changed)
        self.assertIn("plays differently now: the output differs on frame 100", result.stderr)
        self.assertIn("verified 305 frames", self.call(changed, "--verify", "b.replay").stdout)

    def test_a_trap_on_the_way_stops_there_with_what_that_frame_logged(self):
        self.record(script="5 down\n6\n100 down mouse=80,90\n101")
        logs_first = (TRAP_ON_MOUSE[0], "(if (call $held (i32.const 128)) (then (call $trace "
                                        f"(i32.const 0x3000)))) {TRAP_ON_MOUSE[1]}")
        result = self.play("--continue", "a.replay", game=self.changed_game(logs_first), status=3)
        self.assertIn("trapped on frame 100", result.stderr)
        self.assertIn("after 101 of the 300 frames", result.stderr)
        self.assertEqual(result.stderr.count("hello"), 1)

    def test_a_recorded_trap_comes_again_until_it_is_mended(self):
        self.record(script="20 b", status=3)
        self.assertIn("frame 20", self.play("--continue", "a.replay", status=3).stderr)
        self.play("--continue", "a.replay", "--record", "b.replay", script="0 restart\n3")
        self.assertEqual(self.length("b.replay"), 25)
        mended = self.changed_game(NO_TRAP)
        self.play("--continue", "a.replay", "--frames", 4, "--record", "b.replay", game=mended)
        self.assertIn("verified 25 frames", self.call(mended, "--verify", "b.replay").stdout)

    def test_a_recorded_hang_comes_again_until_it_is_mended(self):
        self.record("a.replay", "--time-limit", 1, script="20 up", status=3)
        result = self.play("--continue", "a.replay", "--time-limit", 1, status=3)
        self.assertIn("interrupted on frame 20", result.stderr)
        self.play("--continue", "a.replay", "--frames", 4, game=self.changed_game(NO_HANG))

    def test_a_replay_grows_in_place_but_never_loses_input(self):
        self.record()
        self.play("--continue", "a.replay", "--record", "./a.replay", "--frames", 20)
        self.assertEqual(self.length("a.replay"), 320)
        self.assertEqual([path.name for path in self.folder.glob("*a.replay*")], ["a.replay"])
        before = self.read("a.replay")
        result = self.play("--continue", "a.replay", "--record", "a.replay", status=3,
                           game=self.changed_game(TRAP_ON_MOUSE))
        self.assertIn("left as it was", result.stderr)
        self.assertEqual(self.read("a.replay"), before)

    def test_bad_files_and_options_are_refused(self):
        self.record()
        self.write("b.replay", "kept")
        for options, said in [
            (("--continue", "missing", "--record", "b.replay"), "missing"),
            (("--continue", "b.replay"), "b.replay"),
            (("--continue", "a.replay", "--seed", 1), "holds its own start"),
            (("--continue", "a.replay", "--replay", "a.replay"), "choose one"),
            (("--continue", "a.replay", "--wav", "a.replay"), "would overwrite"),
        ]:
            self.assertIn(said, self.play(*options, status=2).stderr)
        self.assertEqual(self.read("b.replay"), b"kept")

    def test_external_calls_are_not_made_twice(self):
        self.env["ORACLE"] = "1"
        host = ("--host", self.write("oracle.c", ORACLE))
        asks = "(call $clear (call $ask))"
        game = self.build_wat(ORACLE_CART.format(asks), *host, name="asks")
        self.play("--record", "a.replay", script="3 a\n5", game=game)
        result = self.play("--continue", "a.replay", "--record", "b.replay", script="0 a",
                           game=game)
        self.assertEqual(result.stderr, "asked\n")
        self.call(game, "--verify", "b.replay")

        traps = self.build_wat(ORACLE_CART.format("unreachable"), *host, name="traps")
        self.play("--record", "a.replay", script="3 a", game=traps, status=3)
        self.assertEqual(self.play("--continue", "a.replay", game=game).stderr.count("asked"), 1)


class OtherConsoles(Case):
    def test_a_table_game_goes_on_at_its_prompt(self):
        game = self.build(BUILD / "outbreak.wasm")
        self.call(game, "--record", "whole.replay", stdin="pass\npass\npass\n")
        self.call(game, "--record", "half.replay", stdin="pass\npass\n")
        self.call(game, "--continue", "half.replay", "--record", "joined.replay", stdin="pass\n")
        self.assertEqual(self.read("joined.replay"), self.read("whole.replay"))

    def test_an_arena_match_is_played_out(self):
        game = self.build(BUILD / "walker.wasm", BUILD / "explorer.wasm")
        whole = self.call(game, "--headless", "--record", "whole.replay")
        self.call(game, "--headless", "--frames", 3, "--record", "half.replay")
        joined = self.call(game, "--headless", "--continue", "half.replay", "--record", "j.replay")
        self.assertEqual(joined.stdout, whole.stdout)
        self.assertEqual(self.read("j.replay"), self.read("whole.replay"))


class SavedGames(ContinuingCase):
    def setUp(self):
        super().setUp()
        self.write("forty", (40).to_bytes(4, "little"))
        self.record("a.replay", "--import-disk", "forty", "--data-dir", "own")

    def test_play_goes_on_saving_where_the_replay_left_off(self):
        self.assertEqual(self.tally("--continue", "a.replay"), 45)
        self.play("--continue", "a.replay", "--data-dir", "own", script="0 a")
        self.assertEqual(self.tally("--data-dir", "own"), 46)

    def test_another_saved_game_is_spared(self):
        self.play("--data-dir", "other", script="0 a\n9")
        result = self.play("--continue", "a.replay", "--data-dir", "other", script="0 a")
        self.assertIn("does not write to other/tally/game.save", result.stderr)
        script = self.cartc("inspect", "--script", "a.replay").stdout
        self.assertIn("does not write", self.play("--data-dir", "other", script=script).stderr)
        self.assertEqual(self.tally("--data-dir", "other"), 9)

    def test_a_script_keeps_the_one_that_its_replay_started_with(self):
        self.write("large", bytes(range(256)) * 4)
        self.record("large.replay", "--import-disk", "large")
        for name in "a.replay", "large.replay":
            script = self.cartc("inspect", "--script", name).stdout
            self.play("--record", "again.replay", script=script)
            self.assertEqual(self.read("again.replay"), self.read(name))

    def test_a_script_can_be_given_one_by_hand(self):
        self.assertEqual(self.tally("--input", self.write("s", "SAVED 0A 00\r\nsaved 0100")), 65546)
        for text, said in [("saved 123", "s:1"), ("\nsaved 0x", "s:2"),
                           ("saved " + "00" * 1025, "limit of 1024")]:
            self.write("s", text)
            self.assertIn(said, self.play("--input", "s", status=2).stderr)


class AfterATrap(ContinuingCase):
    PEEK = command("peek", address=0x2000, length=1)

    def test_a_client_that_stays_sees_the_state_before_the_frame_and_can_load(self):
        responses = self.serve(self.game, [
            command("step", input="a", frames=2), command("save_state", path="s"),
            command("step", input="a"), command("step", input="a b"), self.PEEK, self.PEEK,
            command("load_state", path="s"), self.PEEK, command("step", input="a b"), self.PEEK,
            command("restart"), command("step")], "--stay", "--record", "a.replay")
        self.assertEqual([each["bytes"] for each in responses if "bytes" in each],
                         [[3], [3], [2], [2]], json.dumps(responses))
        self.assertEqual(responses[4]["trap"], responses[3]["trap"])
        self.call(self.game, "--verify", "a.replay")

    def test_it_can_look_into_the_trap_of_a_replay(self):
        self.record(script="0 a\n7 a b", status=3)
        for option in "--replay", "--continue":
            responses = self.serve(self.game, [command("step", frames=99), self.PEEK], "--stay",
                                   option, "a.replay", status=3)
            self.assertEqual(responses[1]["bytes"], [7])

    def test_any_other_client_is_left_at_the_trap(self):
        responses = self.serve(self.game, [command("step", input="b"), self.PEEK], status=3)
        self.assertEqual([each["type"] for each in responses], ["termination"])
