"""Every bundled game against its replays, and the cart that is made to expose non-determinism."""
import json
import random
import re
import shutil
import struct

from support import BUILD, CONSOLES, PROJECT, Case, container, needs_programs
from support.cartridges import bundled_games

GAMES = bundled_games()
BUILDS = [["--cc", compiler, level] for compiler in ("gcc", "clang") for level in ("-O0", "-O2")]


class BundledGames(Case):
    def test_there_is_a_game_with_a_replay_for_each_console(self):
        consoles = set()
        for game in GAMES:
            self.assertTrue(game.replays, f"{game.name} has no replay")
            consoles.add(container.decode(game.replays[0].read_bytes())[0]["console"])
        self.assertEqual(consoles, set(CONSOLES))

    def test_each_passes_cartc_test(self):
        for game in GAMES:
            with self.subTest(game.name):
                replays = shutil.copytree(game.replays[0].parent, self.folder / game.name)
                result = self.cartc("test", "-O0", *game.build_arguments, replays)
                self.assertIn(f"{len(game.replays)} passed, 0 failed", result.stdout)

    def test_each_passes_the_self_check(self):
        for game in GAMES:
            with self.subTest(game.name):
                shortest = min(game.replays, key=lambda path: path.stat().st_size)
                self.call(self.build(*game.build_arguments), "--verify", shortest, "--self-check")

    def test_a_snapshot_with_wrong_values_is_refused_or_survived(self):
        dice = random.Random(1)
        for game in GAMES:
            program = self.build(*game.build_arguments)
            self.call(program, "--verify", game.replays[0], "--frames", 20, "--save-state", "good")
            header, ((_, snapshot), *rest) = container.decode(self.read("good"))
            picture = "a.txt" if header["console"] == "table" else "a.png"
            statuses = set()
            for _ in range(30):
                state = bytearray(container.decompress(snapshot["state"]))
                for _ in range(dice.randint(1, 3)):
                    # The fields are densest at both ends; between them are rasters and maps.
                    offset = dice.randrange(min(len(state), dice.choice([400, len(state)])))
                    state[offset * dice.choice([1, -1])] = dice.choice([0x7F, 0x80, 0xFF])
                changed = ("snapshot", {**snapshot, "state": container.compress(state)})
                self.write("bad", container.encode(header, [changed, *rest]))
                statuses.add(self.call(program, "--headless", "--load-state", "bad", "--frames", 3,
                                       "--screenshot", picture, "--size", 32, "--wav", "a.wav",
                                       "--time-limit", 1, status=None).returncode)
            self.assertLessEqual(statuses, {0, 2, 3}, game.name)
            self.assertIn(2, statuses, game.name)


class ChangedRule(Case):
    def test_a_stronger_thrust_fails_on_the_first_frame_of_thrust(self):
        source = shutil.copytree(PROJECT / "cartridges/stardrift", self.folder / "stardrift")
        rules, count = re.subn(r"(const float thrust = [0-9.]+f)", r"\1 * 2",
                               (source / "ship.c").read_text())
        self.assertEqual(count, 1)
        (source / "ship.c").write_text(rules)
        self.call("clang", "--target=wasm32", "-ffreestanding", "-mbulk-memory", "-nostdlib",
                  "-Wl,--no-entry", "-I", BUILD / "sdk", *source.glob("*.c"), "-o", "changed.wasm")

        replay = sorted(source.glob("replays/*.replay"))[0]
        events = json.loads(self.cartc("inspect", replay).stdout)["events"]
        thrust = next(event["frame"] for event in events if "up" in event.get("tokens", "").split())
        result = self.cartc("test", "-O0", "changed.wasm", replay, status=1)
        self.assertIn(f"the output differs on frame {thrust}\n", result.stdout)


@needs_programs("gcc", "clang")
class EveryCompiler(Case):
    def test_bundled_games_reach_the_same_state(self):
        for game in GAMES:
            # A fresh recording is of this very cart, so its state is compared too.
            first = self.build(*game.build_arguments)
            copies = [f"{game.name}-{replay.name}" for replay in game.replays]
            for replay, copy in zip(game.replays, copies):
                self.call(first, "--verify", replay, "--record", copy)
            for options in BUILDS:
                with self.subTest(game=game.name, options=options):
                    result = self.cartc("test", *options, *game.build_arguments, *copies)
                    self.assertNotIn("only output", result.stdout)


@needs_programs("gcc", "clang")
class DeterminismCart(Case):
    CART = PROJECT / "tests/carts/determinism.wat"

    def test_every_build_records_the_same_file(self):
        recordings = set()
        for options in BUILDS:
            game = self.build(self.CART, *options)
            result = self.call(game, "--headless", "--frames", 2000, "--record", "a.replay",
                               status=3)
            self.assertIn("call stack exhausted", result.stderr)
            recordings.add(self.read("a.replay"))
            self.call(game, "--verify", self.CART.with_suffix(".replay"))
        self.assertEqual(len(recordings), 1)

    def test_its_results_are_those_that_the_specification_allows(self):
        self.call(self.build(self.CART, "-O2"), "--headless", "--frames", 6, "--save-state", "s")
        _, (_, (_, page), _) = container.decode(self.read("s"))
        memory = container.decompress(page["data"])
        nan = 0x7FC00000
        self.assertEqual(struct.unpack_from("<13I2Q", memory, 1024),
                         (*[nan] * 10, 0xFFA01234, 0x3F800000, nan, *[0x7FF8 << 48] * 2))
        self.assertEqual(struct.unpack_from("<fd5i", memory, 1024 + 68),
                         (0, 5 / 7 * -7 + 5, -1, -1, 1, 2, 5 * 997))
