"""Files that the first release stored, for the consoles that test_file_format.py does not cover."""
from support import PROJECT, Case

CARTS = PROJECT / "tests/carts/version1"
FILES = PROJECT / "tests/files/version1"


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
