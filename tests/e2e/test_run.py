"""`cartc run`, with and without --watch."""
import json
import queue
import signal
import subprocess
import threading

from support import CARTC, Case

HOST = """#include <cartc/host.h>
#include "word.h"
CARTC_CLASS(voice, "voice", int, "Speaks.",
    INLINE(say, VOID, "Logs.", BODY(cartc_log(LOG_LOG, WORD " %d", n);), ARG(I32, n, "Any.")))
"""


def cart(number, then=""):
    return f"""(module (import "voice" "say" (func $say (param i32)))
        (func (export "init") (call $say (i32.const {number}))) (func (export "update") {then}))"""


class RunCase(Case):
    def setUp(self):
        super().setUp()
        self.write("voice.c", HOST)
        self.write("word.h", '#define WORD "cart"\n')
        self.command = ("run", "cart.wat", "--console", "vectron", "--host", "voice.c")


class Once(RunCase):
    def test_passes_options_in_and_the_status_out(self):
        self.write("cart.wat", cart(1, "unreachable"))
        before = sorted(self.folder.iterdir())
        result = self.cartc(*self.command, "--", "--headless", "--frames", 0)
        self.assertEqual(result.stderr, "cart 1\n")
        result = self.cartc(*self.command, "--", "--headless", "--frames", 1, status=3)
        self.assertIn("unreachable", result.stderr)
        self.cartc(*self.command, "--", "--no-such-option", status=2)
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_the_game_goes_by_the_name_of_its_cart(self):
        self.write("cart.wat", cart(1))
        self.assertIn("usage: cart [OPTIONS]", self.cartc(*self.command, "--", "--help").stdout)

    def test_the_game_does_not_write_over_its_sources(self):
        self.write("cart.wat", cart(1))
        for output in (["--record", "./cart.wat"], ["--wav=voice.c"], ["--gif", "word.h"]):
            result = self.cartc(*self.command, "--", "--headless", "--frames", 1, *output, status=2)
            self.assertIn("would overwrite the input", result.stderr)

    def test_bad_usage(self):
        self.assertIn("cart.wat", self.cartc(*self.command, status=2).stderr)
        self.assertIn("usage", self.cartc("run", "--", "--headless", status=2).stderr)
        for option in "--headless", "--font", "--fonts":
            said = self.cartc(*self.command, option, status=2).stderr
            self.assertEqual("game's own options go after --" in said, option != "--font", said)
        self.assertIn("--watch", self.cartc("help", "run").stdout)


class Watching(RunCase):
    def watch(self, *game_options):
        self.process = self.spawn(CARTC, *self.command, "--watch", "--", *game_options,
                                  stderr=subprocess.STDOUT)
        self.lines = queue.Queue()
        reader = threading.Thread(target=lambda: list(map(self.lines.put, self.process.stdout)))
        reader.start()
        self.addCleanup(reader.join)
        self.addCleanup(self.process.kill)

    def expect(self, text):
        seen = [""]
        while text not in seen[-1]:
            try:
                seen.append(self.lines.get(timeout=120))
            except queue.Empty:
                self.fail(f"no {text!r} in {''.join(seen)}")
        return seen[-1]

    def step(self):
        """Plays a frame of whichever game is running, and returns its number."""
        print('{"type":"command","command":"step"}', file=self.process.stdin, flush=True)
        return json.loads(self.expect("game_data"))["game_data"]["frame"]

    def test_restarts_on_changes_and_outlives_a_failed_build(self):
        self.write("cart.wat", cart(1))
        self.watch("--serve")
        self.expect("cart 1")
        self.assertEqual(self.step(), 1)

        self.write("cart.wat", "(module")
        self.expect("the last game keeps running")
        self.assertEqual(self.step(), 2)

        self.write("cart.new", cart(2)).rename(self.folder / "cart.wat")
        self.expect("cart 2")
        self.assertEqual(self.step(), 1)

        self.write("word.h", '#define WORD "header"\n')
        self.expect("header 2")
        self.process.send_signal(signal.SIGINT)
        self.assertEqual(self.process.wait(timeout=60), 0)

    def test_waits_for_a_bad_header_a_missing_input_and_after_the_game_ends(self):
        self.write("word.h", "#error unfinished\n")
        self.watch("--headless", "--frames", "1")
        self.expect("the build failed")
        self.write("word.h", '#define WORD "cart"\n')
        self.expect("cart.wat: cannot read")
        self.write("cart.wat", cart(1, "unreachable"))
        self.expect("ended with status 3")
        self.write("cart.wat", cart(2))
        self.expect("ended with status 0")
