"""Every bundled game against its replays."""
import json
import random
import re
import shutil

from support import BUILD, CONSOLES, PROJECT, Case, container
from support.cartridges import bundled_games

GAMES = bundled_games()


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
