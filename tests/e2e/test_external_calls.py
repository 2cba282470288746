"""The results of external host calls, as part of a replay."""
from support import Case
from support.arena import WAITS, bot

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
        self.assertEqual(self.read("a.replay"), self.read("b.replay"))

        for when_held, message in [
            ("(call $clear (call $ask)) (drop (call $ask))", "on frame 70: external call"),
            ("(call $clear (i32.const 1001))", "fewer external calls on frame 70"),
        ]:
            result = self.call(self.game(when_held, "other"), "--verify", "a.replay", status=1)
            self.assertIn(message, result.stderr)

    def test_update_says_what_to_do_about_a_new_call(self):
        self.env["ORACLE"] = "1"
        self.call(self.game("nop", "game"), "--headless", "--record", "a.replay",
                  "--input", self.write("a.input", "7 a"))
        self.write("game.wat", CART.format("(drop (call $ask))"))
        result = self.cartc("test", "-O0", "game.wat", "a.replay", "--host", "oracle.c", "--update",
                            status=1)
        self.assertRegex(result.stdout, "not updated.*oracle.ask.*record the replay again")

    def test_one_that_logs_for_a_bot_passes_the_self_check(self):
        self.env["ORACLE"] = "1"
        host = HOST.replace('fputs("asked\\n", stderr)', 'cartc_log(LOG_LOG, "asked")')
        source = bot(f"(drop (call $ask)) {WAITS}",
                     imports='(import "oracle" "ask" (func $ask (result i32)))')
        game = self.build_wat(source, "--host", self.write("oracle.c", host))
        result = self.call(game, "--headless", "--frames", 2, "--self-check")
        self.assertEqual(result.stderr, "[1 Test bot] asked\n" * 2)
