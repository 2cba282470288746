"""Tests that play tests/carts/tally.wat."""
import json

from support import PROJECT, Case

SOURCE = (PROJECT / "tests/carts/tally.wat").read_text()
SCRIPT = "10 a\n13\n100 mouse=80,90\n200 a\n202\n"
# Each is a change to the source.
WIDER_SQUARE = ("(i32.const 3) (i32.const 3)", "(i32.const 4) (i32.const 3)")
HIGHER_TONE = ("(i32.const 440)", "(i32.const 441)")
MOVED_TALLY = ("0x2000", "0x2400")
TRAP_ON_MOUSE = ("(loop $again", "(if (i32.eq (i32.load16_s (i32.const 0x1a)) (i32.const 80)) "
                                 "(then unreachable)) (loop $again")
LOOP_ON_A = ("(call $held (i32.const 64))", "(call $held (i32.const 1))")
NO_SAVE = ("(drop (call $diskw (i32.const 0x2000) (i32.const 4)))", "")
LONGER_SAVE = ("$diskw (i32.const 0x2000) (i32.const 4)", "$diskw (i32.const 0x2000) (i32.const 5)")
NO_HANG = ("(call $held (i32.const 64))", "(i32.const 0)")
NO_TRAP = ("(then unreachable)", "(then nop)")


class TallyCase(Case):
    def setUp(self):
        super().setUp()
        self.game = self.build(self.cart(), "--title", "Tally", "--id", "tally")

    def cart(self, change=("", ""), name="tally"):
        self.assertIn(change[0], SOURCE)
        return self.assemble(SOURCE.replace(*change), name).name

    def changed_game(self, change, *options):
        return self.build(self.cart(change, "changed"), *options, name="changed")

    def play(self, *options, script=None, game=None, **how):
        if script is not None:
            options += ("--input", self.write("play.input", script).name)
        return self.call(game or self.game, "--headless", *options, **how)

    def record(self, name="a.replay", *options, script=SCRIPT, frames=300, status=0):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.play("--record", name, "--frames", frames, *options, script=script, status=status)
        return self.folder / name

    def inspect(self, name, status=0):
        return json.loads(self.cartc("inspect", name, status=status).stdout)

    def start(self, *options, script):
        return self.spawn(self.game, "--headless", "--input", self.write("started.input", script),
                          *options)
