"""The results of external host calls, as part of a replay."""
from support import Case

HOST = """#include <stdio.h>
#include <stdlib.h>
#include <cartc/host.h>
typedef struct { int unused; } oracle_t;
static int32_t ask(oracle_t *self)
{
    (void)self;
    static int32_t calls;
    fputs("asked\\n", stderr);
    return atoi(getenv("ORACLE")) + calls++;
}
CARTC_CLASS(oracle, "oracle", oracle_t, "The outside world.",
    EXTERNAL(METHOD(ask, ask, RETURNS(I32, "Anything."), "Asks it.")))
"""
CART = """(module
  (import "oracle" "ask" (func $ask (result i32)))
  (import "env" "clear" (func $clear (param i32)))
  (import "env" "getInput" (func $input (result i32)))
  (func (export "init") (call $clear (call $ask)))
  (func (export "update") (if (call $input) (then {}))))"""


class ExternalCalls(Case):
    def game(self, when_held, name):
        return self.build_wat(CART.format(when_held), "--host", self.write("oracle.c", HOST),
                              name=name)

    def test_playback_repeats_their_results_and_notices_other_calls(self):
        game = self.game("(call $clear (call $ask))", "game")
        self.env["ORACLE"] = "1000"
        result = self.call(game, "--headless", "--record", "a.replay", "--self-check",
                           "--input", self.write("a.input", "70 a\n72\n99"))
        self.assertEqual(result.stderr, "asked\n" * 3)
        self.env["ORACLE"] = "5"
        self.assertEqual(self.call(game, "--verify", "a.replay", "--record", "b.replay").stderr, "")
        self.assertEqual((self.folder / "a.replay").read_bytes(),
                         (self.folder / "b.replay").read_bytes())

        for when_held, message in [
            ("(call $clear (call $ask)) (drop (call $ask))", "on frame 70: external call"),
            ("(call $clear (i32.const 1001))", "fewer external calls on frame 70"),
        ]:
            result = self.call(self.game(when_held, "other"), "--verify", "a.replay", status=1)
            self.assertIn(message, result.stderr)
