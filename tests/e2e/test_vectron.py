"""The Vectron console's rules, seen through its screenshots and sound files."""
import array
import wave
from xml.etree import ElementTree

from PIL import Image

from support import BUILD, PROJECT, Case

IMPORTS = {"setPosition": "f32 f32", "drawLineTo": "f32 f32", "setColor": "i32", "clear": "i32",
           "translate": "f32 f32", "scale": "f32 f32", "rotate": "f32", "push": "", "pop": "",
           "setTransform": "f32 f32 f32 f32 f32 f32", "setWrapMode": "i32", "playTone": "f32 f32"}


def calls(script):
    """WAT for calls written as "rotate 1; drawLineTo 1 0"."""
    code = []
    for name, *values in (call.split() for call in script.split(";") if call.strip()):
        code += [f"{kind}.const {value}" for kind, value in zip(IMPORTS[name].split(), values)]
        code.append(f"call ${name}")
    return " ".join(code)


def cart(init="", update=""):
    imports = "".join(f'(import "env" "{name}" (func ${name} (param {kinds})))'
                      for name, kinds in IMPORTS.items())
    return (f'(module {imports} (import "env" "getInput" (func $getInput (result i32)))'
            f'(func (export "init") {init}) (func (export "update") {update}))')


class VectronCase(Case):
    def lines(self, game, *options, status=0):
        """Each line of the SVG screenshot, as its ends and its colour."""
        self.result = self.call(game, "--headless", "--screenshot", "shot.svg", *options,
                                status=status)
        return [(*(round(float(line.get(end)), 5) for end in ("x1", "y1", "x2", "y2")),
                 line.get("stroke"))
                for line in ElementTree.parse(self.folder / "shot.svg").findall("{*}line")]

    def picture(self, game, *options):
        self.call(game, "--headless", "--screenshot", "shot.png", *options)
        with Image.open(self.folder / "shot.png") as picture:
            return picture.convert("RGB")


class Drawing(VectronCase):
    def test_transforms_wrapping_and_bad_calls(self):
        game = self.build_wat(cart(calls("""
            push; rotate 1.57079633; scale 1 2; translate 0.5 0.5; drawLineTo 0.1 0;
            setColor 0x123456ff; pop; drawLineTo 0.2 0.2;
            pop; setTransform 1 2 3 4 5 6; setPosition 0.1 0; drawLineTo 0 0.1;
            drawLineTo nan 0; drawLineTo 0 inf; setTransform 1 0 0 1 0 0;
            setWrapMode 1; setWrapMode 4; setPosition 0.9 0.5; drawLineTo 1.1 0.6""")))
        self.assertEqual(self.lines(game, "--frames", 0), [
            (0.5, 0.5, 0.5, 0.3, "#00ff00"), (0.1, 0, 0.2, 0.2, "#123456"),
            (5.1, 6.2, 5.3, 6.4, "#123456"),
            (0.9, 0.5, 1.1, 0.6, "#123456"), (-0.1, 0.5, 0.1, 0.6, "#123456")])
        self.assertRegex(self.result.stderr, r"^.*pop\(\).*\n.*setWrapMode\(\).*\n$")

    def test_nothing_resets_between_frames_or_across_a_snapshot(self):
        game = self.build_wat(cart(
            calls("clear 0x000080ff; setColor 0xffffffff; setWrapMode 3"),
            calls("clear 0x00008020; push; translate 0.3 0.07; setPosition 0 0; drawLineTo 0 0.2")))
        self.assertEqual(self.lines(game, "--frames", 4)[-1], (0.2, 0.28, 0.2, 0.48, "#ffffff"))
        whole = self.picture(game, "--frames", 12, "--size", 100)
        self.assertEqual(whole.getpixel((99, 0)), (0, 0, 128))
        self.call(game, "--headless", "--frames", 7, "--save-state", "half.snapshot")
        resumed = self.picture(game, "--load-state", "half.snapshot", "--frames", 5, "--size", 100)
        self.assertEqual(resumed.tobytes(), whole.tobytes())

    def test_a_trap_leaves_the_last_whole_frame(self):
        game = self.build_wat(cart(update=calls("clear 0xff; translate 0.1 0; drawLineTo 0 0") +
                                   " (if (call $getInput) (then unreachable))"))
        script = self.write("play.input", "3 a")
        lines = self.lines(game, "--frames", 9, "--input", script, status=3)
        self.assertEqual(lines, [(0.3, 0, 0.3, 0, "#00ff00")])

    def test_each_button_has_its_bit(self):
        game = self.build_wat(cart(
            update="(call $drawLineTo (f32.convert_i32_u (call $getInput)) (f32.const 0))"))
        names = "a b start select up down left right".split()
        script = self.write("play.input", "".join(f"{n} {name}\n" for n, name in enumerate(names)))
        lines = self.lines(game, "--frames", 8, "--input", script)
        self.assertEqual([line[2] for line in lines], [1, 2, 4, 8, 16, 32, 64, 128])

    def test_a_cart_with_no_exports_is_black(self):
        game = self.build_wat("(module)", "--console", "vectron")
        self.assertEqual(self.picture(game, "--frames", 2).getcolors(), [(512 * 512, (0, 0, 0))])


class Tones(VectronCase):
    def sound(self, game, *options):
        self.call(game, "--headless", "--wav", "sound.wav", *options)
        with wave.open(str(self.folder / "sound.wav")) as sound:
            return array.array("h", sound.readframes(sound.getnframes()))[::2]

    def test_tones_overlap_and_resume_from_a_silent_run(self):
        game = self.build_wat(cart(calls("playTone 441 100; playTone 441 200")))
        samples = self.sound(game, "--frames", 18)
        self.assertEqual([max(samples[start:start + 4410]) for start in (0, 4410, 8820)],
                         [32767, 16384, 0])
        self.call(game, "--headless", "--frames", 3, "--save-state", "early.snapshot")
        self.assertEqual(self.sound(game, "--load-state", "early.snapshot", "--frames", 15),
                         samples[3 * 735:])


class Stardrift(VectronCase):
    REPLAYS = PROJECT / "cartridges/stardrift/replays"

    def test_each_replay_goes_from_the_title_to_game_over_in_its_wave(self):
        game = self.build(BUILD / "stardrift.wasm")

        def last_wave(*options):
            """The strokes of its digit, on the glyphs' 4 x 6 grid; None without GAME OVER."""
            lines = self.lines(game, *options)
            if sum(line[4] == "#ff4a5e" and 0.16 < line[1] < 0.24 for line in lines) < 30:
                return None
            return " ".join(f"{round((x - 0.708) / 0.003)}{round((y - 0.451) / 0.003)}"
                            for _, _, x, y, colour in lines
                            if colour == "#5cf2ff" and x > 0.6 and 0.45 < y < 0.47)

        self.assertIsNone(last_wave("--frames", 1))
        one, seven = "20 26 36", "40 16"
        self.assertEqual({path.stem: last_wave("--replay", path)
                          for path in self.REPLAYS.glob("*.replay")},
                         {"reckless": one, "seven-waves": seven})

    def test_the_reckless_script_plays_as_its_replay_does(self):
        game = self.build(BUILD / "stardrift.wasm")
        self.assertEqual(self.lines(game, "--input", self.REPLAYS / "reckless.input"),
                         self.lines(game, "--replay", self.REPLAYS / "reckless.replay"))
