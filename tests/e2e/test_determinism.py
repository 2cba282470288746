"""All compilers agree, on the bundled games and on a cart made to expose non-determinism."""
import struct

from support import PROJECT, Case, container, needs_programs
from support.cartridges import bundled_games

BUILDS = [["--cc", compiler, level] for compiler in ("gcc", "clang") for level in ("-O0", "-O2")]


@needs_programs("gcc", "clang")
class EveryCompiler(Case):
    def test_bundled_games_reach_the_same_state(self):
        for game in bundled_games():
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
