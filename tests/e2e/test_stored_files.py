"""Stored files of each version of the format, besides those that test_file_format.py covers."""
from support import PROJECT, Case
from support.tally import NO_SAVE, TallyCase

CARTS = PROJECT / "tests/carts/version1"
FILES = PROJECT / "tests/files/version1"
FILES_2 = PROJECT / "tests/files/version2"


class Version1(Case):
    def test_each_replay_verifies_and_leads_to_its_snapshot(self):
        for console, seats in ("vectron", 1), ("grid", 1), ("arena", 2), ("table", 1):
            with self.subTest(console):
                cart = self.assemble((CARTS / f"{console}.wat").read_text(), console)
                game = self.build(*[cart] * seats)
                result = self.call(game, "--verify", FILES / f"{console}.replay",
                                   "--save-state", "played")
                # A notice would mean that the identity differs, so that no state was compared.
                self.assertEqual(result.stderr, "")
                self.call(game, "--headless", "--load-state", FILES / f"{console}.snapshot",
                          "--frames", 0, "--save-state", "loaded")
                self.assertEqual(self.read("loaded"), self.read("played"))


class Version2(TallyCase):
    """The replay saves, restarts, traps, restarts again and ends in a frame that hung."""

    def test_the_replay_verifies_and_leads_to_its_snapshot(self):
        replay = FILES_2 / "tally.replay"
        self.assertEqual(self.play("--verify", replay, "--frames", 150, "--save-state",
                                   "played").stderr, "")
        self.play("--load-state", FILES_2 / "tally.snapshot", "--frames", 0,
                  "--save-state", "loaded")
        self.assertEqual(self.read("loaded"), self.read("played"))
        self.assertIn("interrupted on frame 200",
                      self.play("--verify", replay, "--time-limit", 1, status=3).stderr)
        result = self.play("--verify", replay, game=self.changed_game(NO_SAVE), status=1)
        self.assertIn("saved game on frame 10", result.stderr)
