"""Small WASM-4 carts, and ways to play them, for the console's tests."""
from PIL import Image

from support import Case
from support.wat import call

PALETTE = [(0xe0, 0xf8, 0xcf), (0x86, 0xc0, 0x6c), (0x30, 0x68, 0x50), (0x07, 0x18, 0x21)]
ARITIES = {"blit": 6, "blitSub": 9, "line": 4, "hline": 3, "vline": 3, "rect": 4, "oval": 4,
           "text": 3, "textUtf8": 4, "textUtf16": 4, "tone": 4, "diskr": 2, "diskw": 2,
           "trace": 1, "traceUtf8": 2, "traceUtf16": 2, "tracef": 2}
MEMORY = '(import "env" "memory" (memory 1 1))'


def cart(body, *imports):
    lines = [f'(import "env" "{name}" (func ${name} (param{" i32" * ARITIES[name]})'
             f'{" (result i32)" if name.startswith("disk") else ""}))' for name in imports]
    return f'(module {MEMORY} {" ".join(lines)} {body})'


def invoke(name, *numbers):
    code = call(name, *numbers)
    return f"(drop {code})" if name.startswith("disk") else code


def by_mouse(cases):
    """An `update` that runs the case which the mouse's x names, so that one build serves all."""
    return '(func (export "update") ' + " ".join(
        f"(if (i32.eq (i32.load16_s (i32.const 0x1a)) (i32.const {index})) (then {code}))"
        for index, code in enumerate(cases)) + ")"


class Wasm4Case(Case):
    def play(self, game, frames, *options, script="", status=0):
        return self.call(game, "--headless", "--frames", frames, "--input",
                         self.write("play.input", script + "\n"), *options, status=status)

    def picture(self, game, frames, *options, **rest):
        self.play(game, frames, "--screenshot", "shot.png", *options, **rest)
        with Image.open(self.folder / "shot.png") as picture:
            self.assertEqual(picture.size, (160, 160))
            return picture.convert("RGB")

    def indices(self, picture, width, y=0):
        return [PALETTE.index(picture.getpixel((x, y))) for x in range(width)]
