"""`cartc sdk --image`. Unless a test says otherwise, it expects what `w4 png2src` 2.7.1 gives."""
import re

from PIL import Image

from support import needs_programs
from support.guest_tools import needs_rust
from support.templates import SOURCES, ProjectCase

BLACK, WHITE, RED, GREEN, BLUE = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255)
THERE_AND_BACK = (0, 1, 2, 3, 3, 2, 1, 0)
SCREEN_PALETTE = [(0xe0, 0xf8, 0xcf), (0x86, 0xc0, 0x6c), (0x30, 0x68, 0x50), (0x07, 0x18, 0x21)]


class SpriteCase(ProjectCase):
    def draw(self, name, mode, colours, numbers=THERE_AND_BACK, width=8, **options):
        picture = Image.new(mode, (width, len(numbers) // width))
        if mode == "P":
            picture.putpalette([part for colour in colours for part in colour])
        picture.putdata(numbers if mode == "P" else [colours[number] for number in numbers])
        picture.save(self.folder / name, "PNG", **options)
        return self.folder / name

    def convert(self, *options, **checks):
        return self.cartc("sdk", "--image", *options, **checks)


class Conversion(SpriteCase):
    def check(self, depth, data, *picture, **options):
        source = self.convert(self.draw("a.png", *picture, **options)).stdout
        self.assertIn(f"aFlags {depth - 1} ", source)
        self.assertEqual("".join(re.findall("0x(..)", source)), data)

    def test_an_indexed_picture_keeps_the_order_of_the_colours_that_it_uses(self):
        colours = [BLACK, WHITE, RED, GREEN, BLUE, (1, 1, 1), (2, 2, 2), (9, 9, 9)]
        self.check(2, "1be4", "P", colours)
        self.check(2, "1be4", "P", colours, transparency=2)
        self.check(2, "e400", "P", colours, (7, 4, 1, 0, 0, 0, 0, 0))
        self.check(1, "9e", "P", colours, (3, 1, 1, 3, 3, 3, 3, 1))
        self.check(1, "00", "P", colours, (0,) * 8)

    def test_other_pictures_go_from_bright_to_dark(self):
        self.check(2, "c963", "RGB", [BLACK, WHITE, RED, GREEN])
        self.check(2, "c963", "L", [0, 255, 80, 160])
        self.check(2, "1be4", "RGB", [(0, 76, 0), RED, (0, 75, 0), (0, 25, 0)])
        self.check(2, "9c36", "RGBA", [(*BLACK, 255), (*WHITE, 100), (*BLACK, 100), (*WHITE, 255)])

    def test_equally_dark_colours_go_by_their_first_pixels(self):
        self.check(2, "8d72", "RGBA", [(*BLACK, 255), (*WHITE, 255), (*BLACK, 0), (*RED, 255)])
        self.check(2, "b14e", "RGBA", [(*BLACK, 0), (*BLACK, 255), (*WHITE, 255), (*RED, 255)])

    def test_rows_are_not_padded(self):
        self.check(1, "6700", "RGB", [BLACK, WHITE], (1, 0, 0, 1, 1, 0, 0, 0, 1), width=3)
        self.check(2, "242a00", "RGB", [BLACK, WHITE, RED], (1, 0, 2, 1, 1, 0, 0, 0, 1), width=3)

    def test_unlike_in_w4_indices_stay_apart_and_erased_pixels_are_one_colour(self):
        self.check(2, "1be4", "P", [BLACK, WHITE, BLACK, GREEN])
        self.check(1, "7e", "RGBA", [(*WHITE, 255), (*RED, 0), (*BLACK, 0), (*BLUE, 0)])

    def test_names(self):
        for stem, language, name in [
            ("my-big Ship", "c", "my_big_ShipWidth"), ("2nd.v2", "zig", "_2nd_v2_width"),
            ("bigShip", "rust", "BIG_SHIP_WIDTH"), ("2nd", "rust", "_2ND_WIDTH"),
            ("héros", "assemblyscript", "h_rosWidth"), ("switch", "c", "switch_["),
            ("дом", "rust", "SPRITE:"),
        ]:
            picture = self.draw(f"{stem}.PNG", "L", [0, 1, 2, 3])
            self.assertIn(f" {name}", self.convert(picture, "--lang", language).stdout)

    def test_the_pixel_with_a_fifth_colour_is_named(self):
        self.draw("five.png", "RGB", [BLACK, WHITE, RED, GREEN, BLUE],
                  (0,) * 8 + (0, 1, 2, 3, 3, 4, 4, 0))
        self.write("kept.h", "mine")
        said = self.convert("five.png", "-o", "kept.h", status=2).stderr
        self.assertRegex(said, "five.png: .* a fifth, #0000ff at x=5 y=1; .*#ff0000 at x=2 y=1")
        self.assertEqual(self.read_text("kept.h"), "mine")

    def test_refusals(self):
        whole = self.draw("a.png", "L", [0, 1, 2, 3]).read_bytes()
        self.write("other/a.png", whole)
        self.write("cut.png", whole[:-20])
        self.write("empty.png", "")
        self.write("text.png", "not a picture")
        self.draw("wide.png", "L", [0], (0,) * 4097, width=4097)
        for options, message in [
            (("absent.png",), "absent.png: cannot read it"),
            (("empty.png",), "the file is empty"),
            (("text.png",), "not a PNG picture"),
            (("cut.png",), "damaged"),
            (("wide.png",), "the limit is 4096 a side"),
            (("a.png", "--image", "other/a.png"), "is named a too"),
            (("a.png", "b.png"), "usage: cartc sdk --image"),
            (("a.png", "--console", "grid"), "for wasm4 only"),
            (("a.png", "--lang", "json"), "choose from: c rust zig assemblyscript wat"),
            (("a.png", "-o", "a.png"), "a.png"),
        ]:
            result = self.convert(*options, status=2)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")
        self.assertEqual(self.read("a.png"), whole)


class Drawing(SpriteCase):
    """A cart draws `four` at the top left, and `two` below it."""

    FOUR = [(n * n + n // 13) % 4 for n in range(13 * 7)]
    TWO = [n * n % 7 % 2 for n in range(13 * 3)]

    def pictures(self):
        return (self.draw("four.png", "P", [RED, BLACK, GREEN, WHITE], self.FOUR, width=13),
                "--image", self.draw("two.png", "RGB", [WHITE, BLUE], self.TWO, width=13))

    def check_screen(self):
        with Image.open(self.folder / "screen.png") as screen:
            shown = screen.convert("RGB").crop((0, 0, 13, 10))
        self.assertEqual([SCREEN_PALETTE.index(pixel) for pixel in shown.getdata()],
                         self.FOUR + self.TWO)

    def check(self, language, sprites, source):
        project = self.new("wasm4", language)
        self.convert(*self.pictures(), "-o", sprites, cwd=project)
        self.write(project / SOURCES[language], source)
        self.run_project(project, "--screenshot", self.folder / "screen.png")
        self.check_screen()

    @needs_programs("make", "clang", "wasm-ld")
    def test_c(self):
        self.check("c", "art.h", """
            #include "art.h"
            #include "wasm4.h"
            void update(void) {
                *DRAW_COLORS = 0x4321;
                blit(four, 0, 0, fourWidth, fourHeight, fourFlags);
                blit(two, 0, fourHeight, twoWidth, twoHeight, twoFlags);
            }""")

    @needs_programs("make")
    @needs_rust()
    def test_rust(self):
        self.check("rust", "src/art.rs", """
            mod art;
            mod wasm4;
            use {art::*, wasm4::*};
            #[no_mangle]
            extern "C" fn update() {
                unsafe { *DRAW_COLORS = 0x4321 }
                blit(&FOUR, 0, 0, FOUR_WIDTH, FOUR_HEIGHT, FOUR_FLAGS);
                blit(&TWO, 0, FOUR_HEIGHT, TWO_WIDTH, TWO_HEIGHT, TWO_FLAGS);
            }""")

    @needs_programs("make", "zig")
    def test_zig(self):
        self.check("zig", "art.zig", """
            const art = @import("art.zig");
            const w4 = @import("wasm4.zig");
            export fn update() void {
                w4.DRAW_COLORS.* = 0x4321;
                w4.blit(&art.four, 0, 0, art.four_width, art.four_height, art.four_flags);
                w4.blit(&art.two, 0, art.four_height, art.two_width, art.two_height, art.two_flags);
            }""")

    @needs_programs("make", "asc")
    def test_assemblyscript(self):
        self.check("assemblyscript", "art.ts", """
            import * as art from "./art";
            import * as w4 from "./wasm4";
            export function update(): void {
              store<u16>(w4.DRAW_COLORS, 0x4321);
              w4.blit(art.four, 0, 0, art.fourWidth, art.fourHeight, art.fourFlags);
              w4.blit(art.two, 0, art.fourHeight, art.twoWidth, art.twoHeight, art.twoFlags);
            }""")

    def test_wat(self):
        data = self.convert(*self.pictures(), "--lang", "wat").stdout
        self.assertIn("four: width 13, height 7, flags 1 ", data)
        game = self.build_wat(f"""(module
            (import "env" "memory" (memory 1 1))
            (import "env" "blit" (func $blit (param i32 i32 i32 i32 i32 i32)))
            {data.replace("ADDRESS", "8000", 1).replace("ADDRESS", "9000")}
            (func (export "update")
              (i32.store16 (i32.const 0x14) (i32.const 0x4321))
              i32.const 8000 i32.const 0 i32.const 0 i32.const 13 i32.const 7 i32.const 1 call $blit
              i32.const 9000 i32.const 0 i32.const 7 i32.const 13 i32.const 3 i32.const 0 call $blit
            ))""", "--console", "wasm4")
        self.play(game, "--screenshot", "screen.png")
        self.check_screen()
