"""Text on its way into and out of a game: what a user saved, and what a guest wrote."""
import json

from support import Case

# Its board is a title for the terminal, a colour and a reversal, on two lines.
ESCAPES = r"""(module
  (import "table" "show" (func $show (param i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\1b]0;x\07\n\c2\9b31m\e2\80\ae\c3\a9\t")
  (func (export "start") (call $show (i32.const 0) (i32.const 18)))
  (func (export "run_command")))"""


class Text(Case):
    def setUp(self):
        super().setUp()
        self.game = self.build_wat(ESCAPES)

    def test_a_text_screenshot_spells_out_control_characters(self):
        self.call(self.game, "--headless", "--screenshot", "board.txt")
        self.assertEqual(self.read_text("board.txt"), "\\x1b]0;x\\x07\n\\x9b31m\\u202eé\t\n")

    def test_utf_16_is_named_and_fails(self):
        for encoding in "utf-16", "utf-16-le", "utf-16-be":
            def saved(text):
                return text.encode(encoding).decode("utf-8", "surrogateescape")

            with self.subTest(encoding):
                served = self.call(self.game, "--serve", stdin=saved('{"type":"check"}\r\n' * 2),
                                   status=2)
                self.assertIn("UTF-16", json.loads(served.stdout)["error"])
                self.write("a.input", "1 a\r\n".encode(encoding))
                for result in (served, self.call(self.game, stdin=saved("\nlook\n"), status=2),
                               self.call(self.game, "--headless", "--input", "a.input", status=2)):
                    self.assertIn("the text is UTF-16; save it as UTF-8", result.stderr)
