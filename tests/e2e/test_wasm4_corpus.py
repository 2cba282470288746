"""build-tools/wasm4-corpus, the runner for folders of carts."""
import hashlib

from PIL import Image

from support import CARTC, PROJECT
from support.wasm4 import PALETTE, Wasm4Case, cart


class CorpusRunner(Wasm4Case):
    def test_it_passes_what_matches_and_names_what_does_not(self):
        (self.folder / "carts").mkdir()
        self.assemble(cart("""(func (export "update")
            (if (i32.load8_u (i32.const 0x16)) (then unreachable)))"""), "carts/traps")
        self.write("play.input", "3 a\n")
        blank = hashlib.sha256(bytes(PALETTE[0]) * 160 * 160).hexdigest()[:16]

        def run(row, status):
            self.write("t.tsv", f"cart\tsha256\tf2\tf5\tnote\r\n{row}\r\n")
            return self.call(PROJECT / "build-tools" / "wasm4-corpus", "carts", "--cartc", CARTC,
                             "--expected", "t.tsv", "--input", "play.input", "--frames", 5,
                             "--sheet", "sheet.png", "--", "-O0", status=status).stdout

        self.assertIn("1 passed, 0 failed", run(f"traps.wasm\t\t{blank}\t-\ttrap@frame 3", 0))
        with Image.open(self.folder / "sheet.png") as picture:
            self.assertEqual(picture.getpixel((80, 80)), PALETTE[0])
        self.assertIn("after 2 frames differs", run("traps.wasm\t\t0123\t-\ttrap@frame 3", 1))
        self.assertIn("expected no trap, got trap@frame 3", run(f"traps.wasm\t\t{blank}\t-", 1))
        self.assertIn("not the file", run(f"traps.wasm\t0123\t{blank}\t-", 1))
        self.assertIn("not in the folder", run(f"other.wasm\t\t{blank}\t-", 1))
