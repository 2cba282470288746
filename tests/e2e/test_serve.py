"""The control protocol, apart from what is particular to table games."""
import json
import re
import signal
import sys

from PIL import Image

from support import BUILD, PROJECT
from support.cartridges import bundled_games
from support.protocol import CHECK, ServedCase, as_lines, command, parse

# Byte 0 counts frames, and byte 1 is the pad. Start traps, and select never returns.
COUNTER = """(module
  (import "env" "getInput" (func $input (result i32)))
  (import "env" "clear" (func $clear (param i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "\\18\\00\\00\\00\\05\\00\\00\\00spin\\n")
  (func $update (export "update")
    (i32.store8 (i32.const 0) (i32.add (i32.load8_u (i32.const 0)) (i32.const 1)))
    (i32.store8 (i32.const 1) (call $input))
    (if (i32.eq (call $input) (i32.const 1)) (then (call $clear (i32.const -1))))
    (if (i32.and (call $input) (i32.const 4))
      (then (drop (i32.div_u (i32.const 1) (i32.const 0)))))
    (if (i32.and (call $input) (i32.const 8))
      (then (drop (call $write (i32.const 1) (i32.const 16) (i32.const 1) (i32.const 32)))
            (loop (br 0))))))"""
PEEK = command("peek", address=0, length=2)
STEP = command("step")


class CounterCase(ServedCase):
    def setUp(self):
        super().setUp()
        self.game = self.build_wat(COUNTER)

    def verify(self, replay):
        self.call(self.game, "--verify", replay)


class Conversation(ServedCase):
    def test_live_with_a_vectron_game(self):
        process = self.start_serving(self.build_wat(COUNTER))
        self.assertEqual(self.ask(process, {"type": "empty"}), {"type": "empty"})
        first = self.ask(process, CHECK)
        self.assertEqual(first, self.ask(process, CHECK))
        self.assertEqual(sorted(first["game_data"]), ["frame", "output_hash", "state_hash"])
        self.assertEqual(first["game_data"]["frame"], 0)

        self.assertEqual(self.ask(process, command("step", frames=3))["game_data"]["frame"], 3)
        saved = self.ask(process, command("save_state", path="three.snapshot"))["game_data"]
        self.assertNotEqual(saved["state_hash"], first["game_data"]["state_hash"])
        pressed = self.ask(process, command("step", input="A"))["game_data"]
        self.assertNotEqual(pressed["output_hash"], saved["output_hash"])
        self.assertEqual(self.ask(process, PEEK)["bytes"], [4, 1])
        self.ask(process, command("screenshot", path="white.png"))
        with Image.open(self.folder / "white.png") as picture:
            self.assertEqual(picture.getcolors(), [(512 * 512, (255, 255, 255))])

        loaded = self.ask(process, command("load_state", path="three.snapshot"))
        self.assertEqual(loaded["game_data"], saved)
        self.assertEqual(self.ask(process, command("step", input="a"))["game_data"], pressed)
        self.assertEqual(self.ask(process, {"type": "termination"})["type"], "termination")
        self.assertEqual(process.wait(), 0)
        self.assertEqual(process.stdout.read(), "")

    def test_the_client_in_the_docs(self):
        page = (PROJECT / "docs/protocol.md").read_text()
        client = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
        self.assertEqual(client.count("\n"), 10)
        self.build(BUILD / "outbreak.wasm", name="outbreak")
        printed = self.call(sys.executable, "-c", client).stdout
        self.assertTrue(printed.startswith("Bravo is next\nCharlie is next\n"), printed)
        self.assertIn("The game is lost", printed)


class EveryConsole(ServedCase):
    def test_a_served_game_is_looked_at_rewound_and_verified(self):
        games = bundled_games()
        self.assertGreaterEqual(len(games), 5)
        for game in games:
            with self.subTest(game.name):
                self.exercise(self.build(*game.build_arguments))

    def exercise(self, game):
        is_table = "frame" not in self.serve(game, [CHECK])[0]["game_data"]
        play = (command("pass") if is_table else
                command("step", frames=20, input="a right key=enter mouse=9,9"))
        picture = self.folder / ("a.txt" if is_table else "a.png")
        looks = [CHECK, PEEK, command("screenshot", path=str(picture))]
        responses = self.serve(game, [play, command("save_state", path="a"), *looks, play,
                                      command("load_state", path="a"), play], "--record", "b")
        self.assertEqual([each.get("error") for each in responses], [None] * 8)
        first, *looked, second, loaded, again = (each["game_data"] for each in responses)
        self.assertEqual([*looked, loaded], [first] * 5)
        self.assertNotEqual(second, first)
        self.assertEqual(again, second)
        self.assertEqual(self.serve(game, [play, play])[1]["game_data"], second)
        picture.unlink()
        self.call(game, "--verify", "b")


class Requests(CounterCase):
    def test_a_bad_request_changes_nothing(self):
        self.write("junk.snapshot", "junk")
        causes = [
            ("{", "bad JSON"),
            ('{"type":"check"} 1', "bad JSON at column 18"),
            ('{"type":"\udcff"}', "bad JSON"),
            ('{"type":"check"}\0', "bad JSON"),
            ('{"type":"check","type":"empty"}', "duplicate"),
            ("[" * 65 + "]" * 65, "limit of 64"),
            ("[" * 100_000, "limit of 64"),
            (" " * 2**20 + json.dumps(STEP), "limit of 1 MiB"),
            ("x" * 5_000_000, "limit of 1 MiB"),
            ("[]", "'type'"),
            ({"type": 1}, "'type'"),
            ({"type": "é" * 100 + "x"}, "no request type"),
            ({"type": "check\0"}, "no request type"),
            ({"type": "message"}, "'message'"),
            ({"type": "command"}, "'command'"),
            ({**STEP, "args": []}, "'args'"),
            (command("dance"), "no command 'dance'"),
            (command("step", frame=2), "nearest is 'frames'"),
            (command("step", duration=2), "'duration'; it takes 'frames', 'input' and 'values'"),
            *((command("step", frames=bad), "'frames'") for bad in ("2", -1, 1.5, True, 1e30)),
            (command("step", input=1), "'input'"),
            (command("step", input="a jump"), "jump"),
            (command("peek", address=0), "'length' is missing"),
            (command("peek", address=65535, length=2), "inside the memory"),
            (command("peek", address=2**32, length=1), "inside the memory"),
            (command("peek", address=0, length=65537), "limit of 65536"),
            (command("peek", address=0, length=1, seat=1), "'seat'"),
            (command("screenshot"), "'path'"),
            (command("screenshot", path="a.png\0b"), "'path'"),
            (command("screenshot", path="absent/a.png"), "absent/a.png"),
            (command("save_state", path="absent/a"), "absent/a"),
            (command("load_state", path="junk.snapshot"), "junk.snapshot"),
        ]
        before, *errors, after = self.serve(self.game, [STEP, *(bad for bad, _ in causes), STEP])
        self.assertEqual(len(errors), len(causes))
        for (_, cause), response in zip(causes, errors):
            self.assertEqual(response["type"], "message")
            self.assertIn(cause, response["error"])
            self.assertEqual(response["game_data"], before["game_data"])
        self.assertEqual(after, self.serve(self.game, [STEP, STEP])[1])

    def test_lines_as_people_save_them(self):
        step = json.dumps(STEP)
        longest = step.ljust(2**20)
        untidy = f"\ufeff{step}\r\n\r\n \t\n{longest}\r\n  {step}"
        self.assertEqual(self.call(self.game, "--serve", stdin=untidy).stdout,
                         self.call(self.game, "--serve", stdin=as_lines([STEP] * 3)).stdout)

    def test_steps_follow_the_script_unless_given_input(self):
        self.write("script", "1 a\n")
        requests = [STEP, PEEK, STEP, PEEK, command("step", input="b"), PEEK,
                    command("step", frames=2.0), PEEK, command("step", frames=0), PEEK]
        responses = self.serve(self.game, requests, "--input", "script")
        self.assertEqual([each["bytes"] for each in responses[1::2]],
                         [[1, 0], [2, 1], [3, 2], [5, 1], [5, 1]])

    def test_input_is_held_only_for_its_own_step(self):
        responses = self.serve(self.game, [command("step", input="a", frames=2), PEEK, STEP, PEEK])
        self.assertEqual([each["bytes"] for each in responses[1::2]], [[2, 1], [3, 0]])

    def test_the_mouse_stays_but_its_buttons_do_not(self):
        game = self.build_wat("""(module (import "env" "memory" (memory 1 1))
            (func (export "update")))""", "--console", "wasm4", name="mouse")
        registers = command("peek", address=0x1A, length=5)
        responses = self.serve(game, [command("step", input="mouse=80,40 lmb"), registers,
                                      command("step", input="a mouse=1,2 nonsense"), STEP,
                                      registers])
        self.assertEqual([each["bytes"] for each in responses[1::3]],
                         [[80, 0, 40, 0, 1], [80, 0, 40, 0, 0]])

    def test_a_note_reaches_the_log_and_the_replay(self):
        requests = as_lines([STEP, {"type": "message", "message": "boss \x1b[2J fight"}])
        result = self.call(self.game, "--serve", "--record", "a.replay", stdin=requests)
        self.assertIn("boss \\x1b[2J fight", result.stderr)
        self.assertEqual(parse(result.stdout.splitlines()[1])["type"], "message")
        self.assertIn("fight", self.cartc("inspect", "a.replay").stdout)

    def test_a_command_does_not_write_over_the_recording_or_the_script(self):
        script = self.write("a.png", "0 a\n")
        requests = [command("save_state", path="./a.replay"), command("screenshot", path="a.png")]
        *refused, _ = self.serve(self.game, [*requests, STEP], "--record", "a.replay",
                                 "--input", script)
        self.assertEqual(["would overwrite" in each["error"] for each in refused], [True, True])
        self.assertEqual(script.read_text(), "0 a\n")
        self.assertIn("verified 1 frame", self.call(self.game, "--verify", "a.replay").stdout)

    def test_a_command_does_not_write_over_the_game_or_its_saved_game(self):
        game = self.build(PROJECT / "tests/carts/tally.wat", "--id", "tally", name="tally")
        self.call(game, "--headless", "--frames", 0, "--data-dir", "saves", "--import-disk",
                  self.write("a.disk", "kept"))
        paths = ["tally", "saves/tally/game.save", "a.disk"]
        before = [self.read(path) for path in paths]
        *refused, allowed = self.serve(
            game, [command("save_state", path=path) for path in (*paths, "saves/tally/a.snapshot")],
            "--data-dir", "saves", "--import-disk", "a.disk")
        self.assertEqual(["would overwrite" in each["error"] for each in refused], [True] * 3)
        self.assertNotIn("error", allowed)
        self.assertEqual([self.read(path) for path in paths], before)

    def test_a_replay_can_be_stepped_through(self):
        steps = [command("step", input="a"), command("step", input="b")]
        played = self.serve(self.game, steps, "--record", "a.replay")
        refused, *again = self.serve(self.game, [steps[0], STEP, STEP], "--replay", "a.replay")
        self.assertIn("replay", refused["error"])
        self.assertEqual([each["game_data"] for each in again],
                         [each["game_data"] for each in played])
        self.assertEqual(again[-1]["type"], "termination")

    def test_a_host_class_cannot_print_into_the_protocol(self):
        self.write("noisy.c", """#include <cartc/host.h>
            #include <stdio.h>
            typedef struct { int unused; } noisy_t;
            CARTC_CLASS(noisy, "noisy", noisy_t, "Prints.",
                INLINE(shout, VOID, "Prints.", BODY(puts("noise"); fflush(stdout);)))""")
        game = self.build_wat("""(module (import "noisy" "shout" (func $shout))
            (export "init" (func $shout)) (func (export "update") (call $shout)))""",
                              "--console", "vectron", "--host", "noisy.c", name="noisy")
        result = self.call(game, "--serve", stdin=as_lines([STEP]))
        self.assertEqual(parse(result.stdout)["game_data"]["frame"], 1)
        self.assertEqual(result.stderr, "noise\nnoise\n")


class States(CounterCase):
    def test_slots_hold_states_and_the_recording_follows(self):
        count = {"values": ["u8@0", "frame"]}
        for recording in [], ["--record", "slots.replay"]:
            responses = self.serve(self.game, [
                command("step", frames=3), command("save_state", slot=65535),
                command("step", frames=4, **count), command("save_state", slot=0),
                command("step", input="start"), command("load_state", slot=65535),
                command("step", **count), {"type": "reset", "seed": 9}, command("step", **count),
                command("load_state", slot=0), command("step", **count)], "--stay", *recording)
            self.assertEqual([each["values"] for each in responses if "values" in each],
                             [[7, 6], [4, 3], [1, 0], [8, 7]])
            self.assertEqual(responses[4]["trap"], "integer divide by zero")
            self.assertEqual(responses[5]["game_data"], responses[0]["game_data"])
            self.assertEqual(responses[9]["game_data"], responses[2]["game_data"])
        self.verify("slots.replay")

    def test_a_reset_is_a_run_with_that_seed(self):
        game = self.build(BUILD / "outbreak.wasm", name="outbreak")
        turn = command("pass")
        first, second = self.serve(game, [CHECK, turn], "--seed", "7")
        responses = self.serve(game, [
            turn, command("save_state", slot=1), {"type": "reset", "seed": 7}, turn,
            {"type": "reset"}, command("load_state", slot=1)], "--record", "resets.replay")
        self.assertEqual(responses[2:5], [first, second, first])
        self.assertNotEqual(responses[0]["game_data"], second["game_data"])
        self.assertEqual(responses[5]["game_data"], responses[0]["game_data"])
        self.call(game, "--verify", "resets.replay")

    def test_a_table_game_lists_its_commands(self):
        game = self.build(BUILD / "outbreak.wasm", name="outbreak")
        [response] = self.serve(game, [{"type": "commands"}])
        listed = {each["name"]: each for each in response["commands"]}
        self.assertEqual(listed["move"]["args"], {"destination": "text"})
        self.assertEqual(listed["pass"]["args"], {})
        self.assertIn("destination", listed["move"]["help"].lower())
        self.assertEqual(self.serve(self.game, [{"type": "commands"}])[0]["commands"], [])

    def test_mistakes_change_nothing(self):
        for request, words in [
                (command("load_state", slot=3), "nothing has been saved"),
                (command("save_state", slot=65536), "over the limit"),
                (command("save_state", slot=1, path="x"), "not both"),
                (command("step", values=["nobody"]), "nobody"),
                (command("step", values="frame"), "is a list"),
                ({"type": "reset", "sead": 1}, "only 'seed'"),
                ({"type": "reset", "seed": -1}, "whole number")]:
            before, response = self.serve(self.game, [STEP, request])
            self.assertIn(words, response["error"])
            self.assertEqual(response["game_data"], before["game_data"])


class Endings(CounterCase):
    def test_nothing_is_answered_after_a_termination(self):
        [response] = self.serve(self.game, [{"type": "termination"}, CHECK])
        self.assertEqual(sorted(response), ["message", "type"])

    def test_a_trap_is_named_and_recorded(self):
        requests = [STEP, command("step", input="start", frames=9), CHECK]
        _, last = self.serve(self.game, requests, "--record", "a.replay", status=3)
        self.assertEqual((last["type"], last["trap"]), ("termination", "integer divide by zero"))
        self.assertIn("frame 1: integer divide by zero", last["message"])
        self.verify("a.replay")

    def test_a_trap_at_the_start_answers_the_first_request(self):
        game = self.build_wat('(module (func (export "init") unreachable))', "--console", "vectron")
        [response] = self.serve(game, [{"type": "empty"}, CHECK], status=3)
        self.assertEqual(response["type"], "termination")
        self.assertIn("unreachable", response["message"])

    def test_a_closed_pipe_completes_the_recording(self):
        process = self.start_serving(self.game, "--record", "a.replay")
        self.ask(process, STEP)
        process.stdout.close()
        self.send(process, STEP)
        self.assertEqual(process.wait(), 0)
        self.assertEqual(process.stderr.read(), "")
        self.verify("a.replay")

    def test_an_output_that_fails_is_reported(self):
        result = self.call("sh", "-c", "./game --serve >/dev/full", stdin=as_lines([STEP]),
                           status=4)
        self.assertIn("cannot write to standard output", result.stderr)

    def test_ctrl_c_while_waiting_for_a_request(self):
        process = self.start_serving(self.game, "--record", "a.replay")
        self.ask(process, STEP)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 0)
        self.verify("a.replay")

    def test_ctrl_c_during_an_endless_step(self):
        process = self.start_serving(self.game)
        self.ask(process, STEP)
        self.send(process, command("step", frames=2**62))
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 0)

    def test_ctrl_c_during_an_endless_loop(self):
        process = self.start_serving(self.game, "--record", "a.replay")
        self.ask(process, STEP)
        self.send(process, command("step", input="select"))
        self.assertIn("spin", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        self.assertEqual(parse(process.stdout.readline())["type"], "termination")
        self.assertEqual(process.wait(), 3)
        self.assertIn("on frame 1", self.call(self.game, "--verify", "a.replay", "--time-limit", 1,
                                              status=3).stderr)
