"""WASM-4's built-in font and --font."""
import random

from PIL import Image

from support import SHARED, needs_shared
from support.wasm4 import PALETTE, Wasm4Case, cart, invoke
from support.wat import data

LINES = [bytes(range(first, first + 16)) for first in range(32, 256, 16)]
EVERY_GLYPH = cart(data(8000, b"\n".join(LINES)) +
                   f'(func (export "update") {invoke("text", 8000, 0, 0)})', "text")
BLANK_CODES = {32, 0x82, 0x83, *range(0x88, 0xa1), 0xad}
RAW_FONT = bytes([255] * 8) + random.Random(4).randbytes(223 * 8)


def sheet(raw, columns, ink, paper, mode="RGBA"):
    picture = Image.new("RGBA", (columns * 8, len(raw) // columns), paper)
    for offset, byte in enumerate(raw):
        glyph, row = divmod(offset, 8)
        for bit in range(8):
            if not byte << bit & 128:
                picture.putpixel((glyph % columns * 8 + bit, glyph // columns * 8 + row), ink)
    return picture.convert(mode)


class Fonts(Wasm4Case):
    def drawn_font(self, *options):
        """Reads the glyphs back from the screen, as a raw font."""
        picture = self.picture(self.build_wat(EVERY_GLYPH, *options), 1)
        return bytes(sum((picture.getpixel((glyph % 16 * 8 + bit, glyph // 16 * 8 + row))
                          != PALETTE[2]) << 7 - bit for bit in range(8))
                     for glyph in range(224) for row in range(8))

    def test_the_built_in_glyphs_are_all_there_distinct_and_spaced(self):
        raw = self.drawn_font()
        glyphs = {code: raw[8 * (code - 32):8 * (code - 31)] for code in range(32, 256)}
        self.assertEqual({code for code in glyphs if glyphs[code] == bytes([255] * 8)}, BLANK_CODES)
        self.assertEqual(len(set(glyphs.values())), 224 - len(BLANK_CODES) + 1)
        self.assertTrue(all(row & 1 for row in raw))

    def test_a_build_mentions_the_font_once_unless_it_is_given_one(self):
        source = self.write("text.wat", cart("", "text", "textUtf8"))
        build = ["build", "-O0", "--console", "wasm4"]
        self.assertEqual(self.cartc(*build, source).stderr.count("--font"), 1)
        self.assertNotIn("font", self.cartc(*build, source, "--font",
                                            self.write("f.bin", RAW_FONT)).stderr)
        self.assertNotIn("font", self.cartc(*build, self.write("r.wat", cart("", "rect"))).stderr)

    def test_raw_bytes_and_sheets_in_any_colours_give_the_same_font(self):
        self.assertEqual(self.drawn_font("--font", self.write("f.bin", RAW_FONT)), RAW_FONT)
        black, white = (0, 0, 0, 255), (255, 255, 255, 255)
        sheets = [sheet(RAW_FONT, 16, black, white, "1"),
                  sheet(RAW_FONT, 224, (250, 200, 0, 255), (0, 0, 90, 255), "P"),
                  sheet(bytes(256) + RAW_FONT, 32, black, (0, 0, 0, 0))]
        for index, picture in enumerate(sheets):
            with self.subTest(index):
                picture.save(self.folder / "f.png")
                self.assertEqual(self.drawn_font("--font", "f.png"), RAW_FONT)

    def test_an_ascii_sheet_leaves_the_other_glyphs_built_in(self):
        sheet(RAW_FONT[:768], 16, (255, 255, 255, 255), (255, 255, 255, 0)).save(
            self.folder / "f.png")
        self.assertEqual(self.drawn_font("--font", "f.png"),
                         RAW_FONT[:768] + self.drawn_font()[768:])

    def test_other_files_are_refused_with_the_reason(self):
        Image.new("RGB", (130, 112)).save(self.folder / "wide.png")
        Image.new("RGB", (128, 112)).save(self.folder / "plain.png")
        self.write("cut.png", self.read("plain.png")[:60])
        self.write("short.bin", RAW_FONT[:-1])
        reasons = {"wide.png": "130x112", "plain.png": "one colour", "cut.png": "PNG",
                   "short.bin": "1791"}
        for name, reason in reasons.items():
            said = self.cartc("build", self.write("a.wat", EVERY_GLYPH), "--font", name, status=2)
            self.assertIn(name, said.stderr)
            self.assertIn(reason, said.stderr)

    @needs_shared("expected", "wasm4", "font.bin")
    def test_the_official_font_is_drawn_as_it_is(self):
        official = SHARED / "expected" / "wasm4" / "font.bin"
        self.assertEqual(self.drawn_font("--font", official), official.read_bytes())
