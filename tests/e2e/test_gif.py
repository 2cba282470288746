"""--gif, read back by another decoder."""
from PIL import Image, ImageSequence

from support import Case

# A square that moves a pixel each frame.
SLIDER = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "rect" (func $rect (param i32 i32 i32 i32)))
  (global $x (mut i32) (i32.const 0))
  (func (export "update")
    (call $rect (global.get $x) (i32.const 20) (i32.const 8) (i32.const 8))
    (global.set $x (i32.add (global.get $x) (i32.const 1)))))"""


class Gif(Case):
    def setUp(self):
        super().setUp()
        self.game = self.build_wat(SLIDER, "--console", "wasm4")

    def screenshot(self, frame):
        self.call(self.game, "--headless", "--frames", frame + 1, "--screenshot", "shot.png")
        with Image.open(self.folder / "shot.png") as picture:
            return picture.convert("RGB").tobytes()

    def record(self, *options):
        """Returns the pictures, and their total time in milliseconds."""
        self.call(self.game, "--headless", "--gif", "out.gif", *options)
        with Image.open(self.folder / "out.gif") as gif:
            self.assertEqual((gif.size, gif.info["loop"]), ((160, 160), 0))
            shown = [(picture.convert("RGB").tobytes(), picture.info["duration"])
                     for picture in ImageSequence.Iterator(gif)]
        return [pixels for pixels, _ in shown], sum(time for _, time in shown)

    def test_a_range_of_a_replay_matches_screenshots(self):
        self.call(self.game, "--headless", "--frames", 40, "--record", "run.replay")
        pictures, time = self.record("--replay", "run.replay", "--gif-frames", "10-15")
        self.assertEqual(pictures, [self.screenshot(frame) for frame in (10, 12, 14, 15)])
        self.assertEqual(time, 100)

    def test_the_whole_run_by_default(self):
        pictures, time = self.record("--frames", 120)
        self.assertEqual((len(pictures), time), (61, 2000))
        self.assertEqual(pictures[-1], self.screenshot(119))

    def test_a_range_that_is_never_reached_keeps_an_earlier_file(self):
        earlier = self.write("out.gif", "earlier")
        result = self.call(self.game, "--headless", "--frames", 5, "--gif", "out.gif",
                           "--gif-frames", "50-60", status=2)
        self.assertIn("out.gif: none of the frames", result.stderr)
        self.assertEqual(earlier.read_text(), "earlier")
