"""The arena's protocol and rules, and what it does with bots that misbehave."""
import struct

from PIL import Image

from support import PROJECT, needs_programs
from support.arena import (BLOCK, BUNDLED, EAST, NORTH, RESIGN, SOUTH, WAIT, WAITS, WEST, ArenaCase,
                           bot, close_door, hall, logged, open_door, scripted, step, tiled)
from support.protocol import command
from support.wat import data

SUCCEEDED, FAILED, INVALID, ERROR = "0123"


def on_turn(turn, code):
    return f"{WAITS} (if (i32.eq (global.get $turn) (i32.const {turn})) (then {code}))"


def pcg32(seed, stream):
    def advance(state):
        return (state * 6364136223846793005 + (stream << 1 | 1)) % 2**64
    state = advance(advance(0) + seed)
    while True:
        shifted, rotation = ((state >> 18 ^ state) >> 27) % 2**32, state >> 59
        yield (shifted >> rotation | shifted << (32 - rotation)) % 2**32
        state = advance(state)


class Protocol(ArenaCase):
    def test_the_handshake_calls_each_export_in_order(self):
        more = "".join(f'(func (export "{name}") (call $say (i32.const {number})))' for name, number
                       in [("clientInitialize", 4), ("_start", 3), ("_initialize", 2)])
        game = self.build_bots(bot(
            more=more + "(func $begin (call $say (i32.const 1))) (start $begin)",
            setup=f"(call $say (local.get $size)) (i32.const {BLOCK})",
            params="(call $say (local.get $offset)) (i32.const 256)",
            tick="(call $say (local.get $offset))"))
        self.assertEqual(logged(self.play(game, "--frames", 1).stderr, 1),
                         ["1", "2", "3", "4", "2048", "2037", "2013"])

    def test_the_block_holds_each_message_at_its_end_and_zeros_before(self):
        keep = f"(i32.const {BLOCK}) (i32.const 2048))"
        soil = f"(memory.fill (i32.const {BLOCK}) (i32.const 4) (i32.const 2048))"
        game = self.build_bots(bot(
            params=f"(memory.copy (i32.const 8192) {keep} {soil} (i32.const 1)",
            tick=f"(memory.copy (i32.const 12288) {keep} {soil}"))
        path = self.write_map(tiled("#+#", "'@.", viewRadius=1))
        responses = self.serve(game, [command("step", frames=2),
                                      command("peek", address=8192, length=2048),
                                      command("peek", address=12288, length=2048)], "--map", path)
        parameters, circumstances = (bytes(each["bytes"]) for each in responses[1:])
        self.assertEqual(parameters, bytes.fromhex("0700000000000100000101").rjust(2048, b"\0"))
        view = bytes([4, 3, 4, 2, 1, 1, 0, 0, 0])
        self.assertEqual(circumstances,
                         (struct.pack("<IBHH", 0, 0, 10, 9) + view + b"\1").rjust(2048, b"\0"))

    def test_each_seat_has_its_own_generator_and_memory(self):
        draws = [(-2**31, 2**31 - 1), (5, 5), (7, 3), (9, 10), (-10, 10)]
        path = self.write("bot.wat", bot(tick="""
            (i32.store (i32.const 64) (i32.add (i32.load (i32.const 64)) (i32.const 1)))
            (call $say (i32.load (i32.const 64)))""" + "".join(
                f"(call $say (call $random (i32.const {low}) (i32.const {high})))"
                for low, high in draws)))
        errors = self.play(self.build(path, path), "--frames", 1, "--seed", 1).stderr
        self.assertEqual(next(pcg32(1, 1)), 0xc9828f91)
        for seat in (1, 2):
            outputs = pcg32(1, seat)
            expected = [low + (next(outputs) * (high - low) >> 32) if high > low else low
                        for low, high in draws]
            self.assertEqual(logged(errors, seat), [str(each % 2**32) for each in [1, *expected]])

    def test_a_failed_handshake_rejects_that_bot_alone(self):
        cases = [
            (bot(setup="(i32.const 0)"), "reserve block"),
            (bot(setup="(i32.const 63489)"), "reserve block"),
            (bot(setup="(i32.const -8)"), "reserve block"),
            (bot(name="é€x\0tail".encode()), "under 4 characters"),
            (bot(params="(i32.const 0)"), "declined"),
            (bot(params="(call $shutdown) (i32.const 1)"), "shutdown"),
            (bot(more="(func $begin unreachable) (start $begin)"), "unreachable"),
            (bot(name="😀😀".encode()), None),
            (bot(setup="(i32.const 63488)", more=data(63488, b"\xff" * 27)), None),
        ]
        game = self.build_bots(*(source for source, _ in cases))
        bots = self.bots_after(game, 3, "--map", self.write_map(hall(len(cases))))
        for each, (_, reason) in zip(bots, cases):
            expected = ("rejected", 0) if reason else ("playing", 1)
            self.assertEqual((each["status"], each["score"]), expected)
            self.assertIn(reason or "", each["reason"])
        self.assertEqual([(each["name"], each["version"]) for each in bots[-2:]],
                         [("😀😀", "1.2.300"), ("\ufffd" * 26, "255.0.0")])

    def test_check_is_the_validator(self):
        good = bot()
        self.assertIn("arena", self.cartc("check", self.write("good.wat", good)).stdout)
        for source, cause in [
            (good.replace('(export "memory")', ""), "memory"),
            (good.replace('(export "tick")', ""), "tick"),
            (good.replace('"setup") (param $size i32)', '"setup")'), "setup"),
            (bot(more='(func (export "clientInitialize") (param i32))'), "clientInitialize"),
            (good.replace("(func $shutdown)", "(func $shutdown (param f32))"), "shutdown"),
            (bot(imports='(import "env" "teleport" (func))'), "teleport"),
        ]:
            with self.subTest(cause):
                path = self.write("bad.wat", source)
                self.assertIn(cause, self.cartc("check", "--console=arena", path, status=2).stderr)

    def test_wasi_builds_with_a_warning_and_writes_to_the_log(self):
        path = self.write("wasi.wat", bot(
            imports='(import "wasi_snapshot_preview1" "fd_write" '
                    "(func $write (param i32 i32 i32 i32) (result i32)))",
            more=data(64, struct.pack("<II", 72, 6) + b"hello\n"),
            tick="(drop (call $write (i32.const 1) (i32.const 64) (i32.const 1) (i32.const 0)))"))
        self.assertIn("original WasmBots engine refuses", self.cartc("build", "-O0", path).stderr)
        self.assertEqual(logged(self.play("./wasi", "--frames", 1).stderr, 1), ["hello"])


class Moves(ArenaCase):
    def test_each_move_has_the_engines_result(self):
        moves = [
            (WAIT, SUCCEEDED, 1), (step(NORTH), FAILED, 1), (step(EAST), FAILED, 1),
            (step(3), INVALID, 1), (step(WEST, 2), INVALID, 1),
            (open_door(0, -1), INVALID, 1), (close_door(1, 0), INVALID, 1),
            (open_door(1, 1), INVALID, 1), (open_door(-32768, -32768), INVALID, 1),
            (open_door(1, 0), SUCCEEDED, 1), (open_door(1, 0), INVALID, 1),
            (step(EAST, 0), SUCCEEDED, 2), (close_door(0, 0), SUCCEEDED, 2),
            (step(EAST), SUCCEEDED, 3), (step(WEST), FAILED, 3), (step(EAST), SUCCEEDED, 4),
            (open_door(-2, 0), INVALID, 4), (close_door(1, 0), INVALID, 4),
            (b"", ERROR, 4), (b"\1\3abc", ERROR, 4), (b"\2", ERROR, 4), (b"\3", ERROR, 4),
        ]
        game = self.build_bots(scripted(*(move for move, _, _ in moves), RESIGN))
        path = self.write_map(tiled("####", "#@+.", "##+#"))
        results = logged(self.play(game, "--map", path).stderr, 1)
        self.assertEqual(results, [SUCCEEDED, *(result for _, result, _ in moves),
                                   f"out: resigned on frame {len(moves)}"])
        responses = self.serve(game, [command("step")] * (len(moves) + 1), "--map", path)
        bots = [response["game_data"]["bots"][0] for response in responses]
        self.assertEqual([each["x"] for each in bots], [*(x for _, _, x in moves), 4])
        self.assertEqual((responses[-1]["type"], bots[-1]["status"]), ("termination", "resigned"))
        self.assertEqual(bots[-1]["score"], 3, "nothing off the map scores")

    def test_a_malformed_move_or_shutdown_puts_the_bot_out_where_it_stands(self):
        steps_south = f"(i32.store (i32.const {BLOCK}) (i32.const 0x010406))"
        game = self.build_bots(
            scripted(b"\x09"), scripted(step(8)), scripted(b"\3\0\0\0\0\4"),
            scripted(b"\3\0\0\0\0\0\0\0\1\0\5"), scripted(b"\3\0\0\0\0\0\0\0\xff\xff"),
            bot(f"{steps_south} (call $shutdown)"), bot(f"{steps_south} unreachable"),
            bot(f"{steps_south} (call $exit (i32.const 0))",
                imports='(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))'),
            bot(steps_south))
        bots = self.bots_after(game, 2, "--map", self.write_map(tiled("@" * 9)))
        self.assertEqual([each["status"] for each in bots],
                         ["malformed"] * 5 + ["shutdown", "trapped", "shutdown", "playing"])
        self.assertEqual([each["y"] for each in bots], [0] * 8 + [2])

    def test_the_first_to_a_score_wins_a_tie(self):
        game = self.build_bots(scripted(WAIT, step(SOUTH), name=b"Late"),
                               scripted(step(SOUTH), step(NORTH), name=b"Early"),
                               scripted(name=b"Idle"))
        path = self.write_map(tiled("@@@", "..."))
        for seed in range(4):
            table = self.play(game, "--map", path, "--frames", 9, "--seed", seed).stdout
            self.assertEqual([line.split()[:6] for line in table.splitlines()], [
                ["rank", "seat", "name", "version", "score", "status"],
                ["1", "2", "Early", "1.2.300", "2", "playing"],
                ["2", "1", "Late", "1.2.300", "2", "playing"],
                ["3", "3", "Idle", "1.2.300", "1", "playing"]])

    def test_the_seed_decides_the_spawn_points_and_a_fixed_turn_order(self):
        path = self.write("bot.wat", scripted(*[open_door(0, 1), close_door(0, 1)] * 2))
        game = self.build(path, path)
        arena = self.write_map(tiled("@#@", "+#+"))
        seen = set()
        for seed in range(16):
            errors = self.play(game, "--map", arena, "--frames", 3, "--seed", seed).stderr
            order = "".join(line[1] for line in errors.splitlines())
            bots = self.bots_after(game, 0, "--map", arena, "--seed", seed)
            seen.add((order, *(each["x"] for each in bots)))
        self.assertEqual(seen, {(order * 3, x, 2 - x) for order in ("12", "21") for x in (0, 2)})

    def test_the_map_must_seat_the_bots(self):
        game = self.build_bots(bot(), bot(params="(i32.const 0)"))
        for arena, cause in [(hall(1), "has 1 seat"), (tiled("@@@", maxPlayers=1), "has 1 seat"),
                             (tiled("@@@", minPlayers=3), "minPlayers asks for 3")]:
            self.assertIn(cause, self.play(game, "--map", self.write_map(arena), status=2).stderr)
        table = self.play(game, "--map", self.write_map(tiled("@@", minPlayers=2))).stdout
        self.assertIn("too few bots were accepted", table)


class Limits(ArenaCase):
    def test_a_misbehaving_bot_is_put_out_with_the_reason_and_the_rest_play_on(self):
        cases = [
            ("(loop $forever (br $forever))", "exhausted", "fuel for the turn"),
            ("(call $recurse)", "trapped", "call"),
            ("(drop (i32.load (i32.const 65533)))", "trapped", "memory"),
            ("(call $log (i32.const 2) (i32.const 65535) (i32.const 2))", "trapped", "range"),
            ("(call $log (i32.const 2) (i32.const -1) (i32.const -1))", "trapped", "range"),
            ("(call $log (i32.const 5) (i32.const 0) (i32.const 1))", "trapped", "host call"),
            ("(loop $more (memory.fill (i32.const 4096) (i32.const 1) (i32.const 60000)) "
             "(br $more))", "exhausted", "fuel for the turn"),
            ("(loop $more (drop (memory.grow (i32.const 1))) (br $more))", "exhausted", "fuel"),
        ]
        sources = [bot(on_turn(2, code), more="(func $recurse (call $recurse) (call $recurse))")
                   for code, _, _ in cases]
        game = self.build_bots(*sources, bot(), options=["--fuel", 30_000_000])
        arena = ("--map", self.write_map(hall(9)))
        *bad, good = self.bots_after(game, 5, *arena)
        for each, (code, status, reason) in zip(bad, cases):
            self.assertEqual(each["status"], status, code)
            self.assertRegex(each["reason"], f"{reason}.* on frame 2$")
        self.assertEqual(good["status"], "playing")
        self.play(game, *arena, "--frames", 5, "--record", "bad.replay", "--self-check")
        self.call(game, "--verify", "bad.replay")

    def test_memory_stops_growing_at_64_mib(self):
        game = self.build_bots(bot("""
            (loop $more (br_if $more (i32.ne (memory.grow (i32.const 1)) (i32.const -1))))
            (call $say (memory.size))"""))
        self.assertEqual(logged(self.play(game, "--frames", 1).stderr, 1), ["1024"])

    def test_a_third_strike_puts_a_bot_out_after_its_move(self):
        source = bot(f"""(i32.store (i32.const {BLOCK}) (i32.const 0x010206))
            (if (i32.and (global.get $turn) (i32.const 1)) (then (call $burn (i32.const 1000))))""")
        game = self.build_bots(source)
        first, second = (self.bots_after(game, frames)[0]["fuel"] for frames in (1, 2))
        cost = second - first
        arena = ("--map", self.write_map(tiled("@" + "." * 20)))
        for budget, expected in [
            (2 * cost, ("playing", 0, 10)), (2 * cost - 1, ("exhausted", 3, 6)),
            (cost, ("exhausted", 3, 6)), (cost - 1, ("exhausted", 0, 1)),
        ]:
            game = self.build_bots(source, options=["--fuel", budget])
            result = self.bots_after(game, 10, *arena)[0]
            self.assertEqual((result["status"], result["strikes"], result["x"]), expected)

    def test_the_budget_for_a_match_lasts_5000_turns(self):
        game = self.build_bots(bot())
        first, second = (self.bots_after(game, frames)[0]["fuel"] for frames in (0, 1))
        enough = 5000 * (second - first)
        self.assertEqual(self.bots_after(game, 12000, "--match-fuel", enough)[0]["reason"], "")
        self.assertEqual(self.bots_after(game, 12000, "--match-fuel", enough - 1)[0]["reason"],
                         "ran out of fuel for the match on frame 4999")
        self.assertIn(f" {first + enough}\n", self.play(game).stdout, "5,000 turns by default")

    def test_the_usual_budgets_end_a_loop_and_a_slow_bot(self):
        fill = "(memory.fill (i32.const 65536) (i32.const 0) (i32.const 65536))"
        grow = "(drop (memory.grow (i32.const 1)))"
        game = self.build_bots(
            bot(setup=f"{grow} (loop $more {fill} (br $more)) (i32.const 0)"),
            bot(f"(loop $more {fill} (br $more))", params=f"{grow} (i32.const 1)"),
            bot(f"(call $burn (i32.const 20000000)) {WAITS}"), options=["-O1"])
        handshake, turn, match = (each["reason"] for each in self.bots_after(game, 5000))
        self.assertEqual(handshake, "ran out of fuel in the handshake")
        self.assertEqual(turn, "ran out of fuel for the turn on frame 0")
        self.assertRegex(match, "^ran out of fuel for the match on frame [0-9]{2,3}$")

    def test_fuel_turns_metering_on_for_another_console(self):
        game = self.build_wat('(module (func (export "update") (loop $forever (br $forever))))',
                              "--console=vectron", "--fuel=1000")
        self.assertIn("fuel", self.play(game, "--frames", 1, status=3).stderr)

    def test_a_flood_of_log_is_held_to_its_limit(self):
        flood = """(loop $more (call $log (i32.const 2) (i32.const 4096) (i32.const {}))
            (br_if $more (call $random (i32.const 0) (i32.const 1000))))"""
        game = self.build_bots(*(bot(flood.format(size), more=data(4096, b"x" * 5000))
                                 for size in (0, 5000)))
        result = self.play(game, "--frames", 100)
        for seat, size in [(1, 0), (2, 4096)]:
            *lines, last = logged(result.stderr, seat)
            self.assertEqual(lines, ["x" * size] * -(-2**20 // (size + 64)))
            self.assertIn("reached its limit", last)
        self.assertEqual(result.stdout.count("playing"), 2)

    def test_each_line_of_a_message_counts_towards_the_limit(self):
        game = self.build_bots(bot("(call $log (i32.const 2) (i32.const 4096) (i32.const 4096))",
                                   more=data(4096, b"\n" * 4096)))
        *lines, last = logged(self.play(game, "--frames", 100).stderr, 1)
        self.assertEqual(lines, [""] * 4 * 4097)
        self.assertIn("reached its limit", last)

    def test_names_and_logs_stay_text(self):
        name = b'\x1b[2J"%s\\\n\xc2\x9b\xff'
        tick = f"(call $log (i32.const 0) (i32.const 64) (i32.const {len(name)}))"
        game = self.build_bots(bot(tick, name=name, more=data(64, name)))
        result = self.play(game, "--frames", 1, "--screenshot", "end.txt")
        escaped = '\\x1b[2J"%s\\\\n\\x9b\ufffd'
        self.assertEqual(result.stderr, "".join(
            f"error: [1 {escaped}] {line}\n" for line in ('\\x1b[2J"%s\\', "\\x9b\ufffd")))
        self.assertIn(escaped, result.stdout)
        self.assertIn(escaped, self.read_text("end.txt"))
        self.assertEqual(self.bots_after(game, 0)[0]["name"], name.decode(errors="replace"))


class Watching(ArenaCase):
    def test_a_snapshot_resumes_the_match_and_the_map_travels_with_it(self):
        game = self.build(*BUNDLED)
        path = self.write_map(tiled("#########", "#@.+.#.@#", "#.##+#+##", "#@......#", "#" * 9))
        whole = self.play(game, "--map", path, "--seed", 5, "--frames", 60, "--self-check",
                          "--record", "whole.replay", "--screenshot", "whole.png").stdout
        self.play(game, "--map", path, "--seed", 5, "--frames", 20, "--save-state", "a.snapshot")
        path.unlink()
        self.call(game, "--verify", "whole.replay")
        self.assertEqual(self.play(game, "--load-state", "a.snapshot", "--frames", 40,
                                   "--screenshot", "resumed.png").stdout, whole)
        self.assertEqual(self.read("resumed.png"), self.read("whole.png"))

    def test_a_replay_notices_another_move_but_not_a_faster_bot(self):
        self.play(self.build_bots(bot(f"(call $burn (i32.const 9)) {WAITS}")), "--frames", 9,
                  "--record", "a.replay")
        self.call(self.build_bots(bot()), "--verify", "a.replay")
        other = self.build_bots(bot(on_turn(6, f"(i32.store8 (i32.const {BLOCK}) (i32.const 1))")))
        result = self.call(other, "--verify", "a.replay", status=1)
        self.assertIn("frame 6", result.stdout + result.stderr)

    def test_the_picture_shows_each_bot_and_what_it_sees(self):
        game = self.build_bots(scripted(open_door(1, 0)))
        path = self.write_map(tiled("#" * 65, "#@+" + "." * 61 + "#", *["#" * 65] * 39))

        def colours(frames):
            self.play(game, "--map", path, "--frames", frames, "--screenshot", "a.png")
            with Image.open(self.folder / "a.png") as picture:
                return [picture.getpixel((8 + 12 * x, 8 + 12)) for x in range(6)]

        before, after = colours(0), colours(1)
        self.assertEqual(before[1], (0xff, 0x6b, 0x6b))
        self.assertEqual(before[3], before[5], "the door hides the floor behind it")
        self.assertGreater(after[3][0], before[3][0] + 50)
        self.assertEqual(after[4], before[4], "it is beyond the radius")

    @needs_programs("gcc", "clang")
    def test_a_match_uses_the_same_fuel_under_every_compiler(self):
        responses = [self.serve(self.build(*BUNDLED, *options), [command("step", frames=5000)])
                     for options in (["--cc=gcc"], ["--cc=gcc", "-O2"], ["--cc=clang", "-O2"])]
        self.assertEqual(responses[0], responses[1])
        self.assertEqual(responses[0], responses[2])

    def test_the_explorer_finishes_in_the_full_match_and_not_in_the_sprint(self):
        game = self.build(*BUNDLED)
        for name, frames, status in ("full-match", 5000, "resigned"), ("sprint", 200, "playing"):
            result = self.call(game, "--verify", PROJECT / f"cartridges/bots/replays/{name}.replay",
                               "--screenshot", "end.txt")
            self.assertIn(f"verified {frames} frames", result.stdout + result.stderr)
            self.assertRegex((self.folder / "end.txt").read_text(),
                             rf"\n +1 +3 +Explorer +1.0.0 +\d+ +{status} ")

    def test_the_explorer_stands_on_every_tile(self):
        game = self.build(BUNDLED[2])
        for seed in range(5):
            self.play(game, "--seed", seed, "--screenshot", "end.txt")
            picture, table = self.read_text("end.txt").split("\n\n")
            tile_count = len(picture.replace("#", "").replace("\n", ""))
            self.assertRegex(table, f"Explorer +1.0.0 +{tile_count} +resigned")
