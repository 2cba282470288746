"""`cartc test --coverage`."""
import re

from support import needs_programs
from support.guest_tools import GuestCase

GAME = """static volatile int frames, sink;
static void unused(void) { sink = 1; sink = 2; }
__attribute__((always_inline)) static inline void tick(void)
{
    frames = frames + 1; /* 5 */
}
__attribute__((export_name("update"))) void update(void)
{
    tick(); /* 9 */
    if (frames > 7) { /* 10 */
        sink = 3; /* 11 */
    }
    if (frames > 99) { /* 13 */
        unused(); /* 14 */
    }
}
"""
# Frames 0 to 4 take ways 0, 1, 2, 2 and 2 of the table, and the last of them traps.
TABLE = """(module (memory 1) (global $n (mut i32) (i32.const 0)) (func $idle (nop))
  (func $update (export "update")
    (block (block (block (br_table 0 1 2 (global.get $n))) (i32.store (i32.const 0) (i32.const 1)))
      (i32.store (i32.const 4) (i32.const 1)))
    (i32.store (i32.mul (global.get $n) (i32.const 20000)) (i32.const 1))
    (loop (global.set $n (i32.add (global.get $n) (i32.const 1))))))"""


@needs_programs("gcc", "clang", "wasm-ld", "llvm-symbolizer", "genhtml")
class Coverage(GuestCase):
    def cover(self, cart, *options):
        result = self.cartc("test", cart, "--console=vectron", "replays", "--coverage=a.info",
                            *options)
        return result.stdout, self.read_text("a.info")

    def record(self, cart, name, frames, status=0):
        self.write("replays/.keep", "")
        self.cartc("run", cart, "--console=vectron", "--", "--headless", "--frames", frames,
                   "--record", f"replays/{name}.replay", status=status)

    def render(self):
        said = self.call("genhtml", "--branch-coverage", "a.info", "-o", "html")
        self.assertNotRegex(said.stdout + said.stderr, "WARNING|ERROR")
        return said.stdout

    def test_lines_branches_and_functions_of_the_source(self):
        self.call("clang", "--target=wasm32", "-O0", "-g", "-c", self.write("my game.c", GAME))
        self.call("wasm-ld", "--no-entry", "my game.o", "-o", "cart.wasm")
        self.record("cart.wasm", "long", 10)
        self.record("cart.wasm", "short", 2)
        said, report = self.cover("cart.wasm", "-O0")
        lines = dict(re.findall(r"^DA:(\d+),(\d+)$", report, re.M))
        self.assertEqual([lines[line] for line in "2 5 9 10 11 13 14".split()],
                         "0 12 12 12 3 12 0".split())
        self.assertEqual(sorted(re.findall(r"^BRDA:(\d+),\d+,\d,(\d+)$", report, re.M)),
                         [("10", "3"), ("10", "9"), ("13", "0"), ("13", "12")])
        self.assertEqual(sorted(re.findall(r"^FNDA:(.*)", report, re.M)),
                         ["0,unused", "12,tick", "12,update"])
        self.assertRegex(said, r"branches +75.0%  3 of 4\n  functions +66.6%  2 of 3\n")
        self.assertRegex(said, r"never entered:\n  unused at my game.c:2, \d+ bytes\n2 replays")
        self.assertIn("(3 of 4 branches)", self.render())

    def test_without_source_it_has_blocks_which_are_the_same_in_every_build(self):
        self.record(self.write("cart.wat", TABLE), "a", 9, status=3)
        results = {self.cover("cart.wat", "--cc", cc, level)
                   for cc in ("gcc", "clang") for level in ("-O0", "-O2")}
        (said, report), = results
        self.assertRegex(said, r"functions +50.0%  1 of 2\n  blocks +83.3%  5 of 6\n.*\n  idle, ")
        self.assertEqual(re.findall(r"^DA:\d+,(\d+)", report, re.M), list("051254"))
        self.assertEqual(re.findall(r"^BRDA:.*,(\d+)", report, re.M), list("113"))
        self.assertRegex(self.read_text("a.info.0.txt"), r"^idle at 0x\w+\nupdate at .*\n    block")
        self.assertIn("(5 of 6 lines)", self.render())

    def test_the_report_replaces_no_input(self):
        self.record(self.write("cart.wat", TABLE), "a", 1)
        for name in "cart.wat", "replays/a.replay":
            self.cartc("test", "cart.wat", "replays", "--coverage", name, status=2)
