"""Games built for another CPU, or with another WABT, agree with those built here bit for bit."""
import unittest

from support import OTHER_WABT, PROJECT, Case, needs_programs
from support.arm import ARM, QEMU, needs_arm
from support.cartridges import bundled_games
from support.shipping import SMALL_CART, unpack

DETERMINISM_CART = PROJECT / "tests/carts/determinism.wat"


class ComparingCase(Case):
    """A subclass has `build_other`, which returns the command that runs what it built."""

    def assert_same_replay(self, here, other, replay):
        # A fresh recording is of this very cart, so its state hashes are compared too.
        self.call(*here, "--verify", replay, "--record", "here.replay")
        self.call(*other, "--verify", "here.replay", "--record", "other.replay")
        self.call(*here, "--verify", "other.replay")
        self.assertTrue(self.read("here.replay") == self.read("other.replay"), replay)

    def assert_snapshots_travel(self, here, other, replay):
        for name, game in ("here", here), ("other", other):
            self.call(*game, "--verify", replay, "--frames", 20, "--save-state", name)
        for name, game in ("here", other), ("other", here):
            self.call(*game, "--headless", "--load-state", name, "--frames", 5,
                      "--save-state", f"{name}.later")
        self.assertTrue(self.read("here") == self.read("other"))
        self.assertTrue(self.read("here.later") == self.read("other.later"))

    def test_bundled_games(self):
        for game in bundled_games():
            with self.subTest(game.name):
                here = [self.build(*game.build_arguments)]
                other = self.build_other(*game.build_arguments)
                for replay in game.replays:
                    self.assert_same_replay(here, other, replay)
                self.assert_snapshots_travel(here, other, game.replays[0])

    def test_the_determinism_cart(self):
        here = [self.build(DETERMINISM_CART)]
        replay = DETERMINISM_CART.with_suffix(".replay")
        for level in "-O0", "-O2":
            other = self.build_other(DETERMINISM_CART, level)
            self.assert_same_replay(here, other, replay)
            self.assert_snapshots_travel(here, other, replay)

    def test_fuel_runs_out_on_the_same_frame(self):
        # Each frame loops once more than the last, so the frame of the trap measures the fuel.
        cart = self.write("spin.wat", """(module (import "env" "memory" (memory 1 1))
          (global $rounds (mut i32) (i32.const 0))
          (func (export "update") (local $left i32)
            (global.set $rounds (local.tee $left (i32.add (global.get $rounds) (i32.const 1))))
            (loop (br_if 0 (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))))""")
        options = cart, "--console", "wasm4", "--fuel", 5000
        here, other = (self.call(*game, "--headless", "--frames", 5000, status=3).stderr
                       for game in ([self.build(*options)], self.build_other(*options, "-O2")))
        self.assertIn("fuel", here)
        self.assertEqual(here.split(": ", 1)[1], other.split(": ", 1)[1])


@needs_arm
class Arm(ComparingCase):
    def build_other(self, *argv):
        game = self.build(*argv, "--target", ARM, name="arm-game")
        self.assertIn("AArch64", self.call("readelf", "--file-header", game).stdout)
        return [*QEMU, game]

    @needs_programs("clang")
    def test_clang_cross_compiles_too(self):
        other = self.build_other(DETERMINISM_CART, "--cc", "clang", "-O2")
        self.call(*other, "--verify", DETERMINISM_CART.with_suffix(".replay"))

    def test_a_compiler_for_the_wrong_cpu_is_refused(self):
        result = self.cartc("build", DETERMINISM_CART, "--target", ARM, "--cc", "gcc", status=2)
        self.assertIn(f"does not compile for {ARM}", result.stderr)

    def test_a_package_runs(self):
        self.cartc("package", self.write("hello.wat", SMALL_CART), "--title", "Hello",
                   "--target", ARM)
        folder = unpack(self.folder / "hello.tar.gz", self.folder)
        self.assertIn("64-bit Arm", (folder / "README.txt").read_text())
        result = self.call(*QEMU, folder / "hello", "--headless", "--frames", 1)
        self.assertEqual(result.stderr, "hello\n")


@unittest.skipUnless(OTHER_WABT, "CARTC_OTHER_WABT does not name the bin folder of a second WABT")
class OtherWabt(ComparingCase):
    def build_other(self, *argv):
        env = {**self.env, "PATH": f"{OTHER_WABT}:{self.env['PATH']}"}
        self.assertNotEqual(self.cartc("--version", env=env).stdout, self.cartc("--version").stdout)
        self.cartc("build", "-O0", *argv, "-o", "other-game", env=env)
        return [self.folder / "other-game"]
