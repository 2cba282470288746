"""The real window, driven by X11 events and judged by its pixels."""
import array
import re
import signal
import time

from support import BUILD, Case
from support.desktop import PATIENCE, DesktopCase, keep_libraries_loaded, needs_desktop

WHITE = (255, 255, 255)

# The background's red counts presses of A, plus 128 while LEFT is held, and its green and blue
# count frames. B traps, START never returns, and SELECT sounds a tone.
VECTRON_PROBE = """(module
  (import "env" "clear" (func $clear (param i32)))
  (import "env" "setColor" (func $color (param i32)))
  (import "env" "setPosition" (func $move (param f32 f32)))
  (import "env" "drawLineTo" (func $line (param f32 f32)))
  (import "env" "getInput" (func $input (result i32)))
  (import "env" "playTone" (func $tone (param f32 f32)))
  (global $frames (mut i32) (i32.const 0))
  (global $presses (mut i32) (i32.const 0))
  (global $before (mut i32) (i32.const 0))
  (func $held (param $bit i32) (result i32) (i32.and (call $input) (local.get $bit)))
  (func $pressed (param $bit i32) (result i32)
    (i32.and (call $held (local.get $bit)) (i32.xor (global.get $before) (i32.const -1))))
  (func (export "update")
    (if (call $held (i32.const 2)) (then unreachable))
    (if (call $held (i32.const 4)) (then (loop $for_ever (br $for_ever))))
    (if (call $pressed (i32.const 8)) (then (call $tone (f32.const 440) (f32.const 1e6))))
    (global.set $presses (i32.add (global.get $presses) (call $pressed (i32.const 1))))
    (global.set $before (call $input))
    (global.set $frames (i32.add (global.get $frames) (i32.const 1)))
    (call $clear (i32.or
      (i32.or (i32.shl (global.get $presses) (i32.const 24))
              (i32.shl (call $held (i32.const 64)) (i32.const 25)))
      (i32.or (i32.shl (global.get $frames) (i32.const 8)) (i32.const 255))))
    (call $color (i32.const -1))
    (call $move (f32.const 0.25) (f32.const 0.25))
    (call $line (f32.const 0.75) (f32.const 0.25))))"""

# Minutes of rasterising, all within single host calls.
# No two lines are alike, and none hides those before it, so each has to be drawn.
FLOOD = """(module
  (import "env" "setWrapMode" (func $wrap (param i32)))
  (import "env" "setColor" (func $colour (param i32)))
  (import "env" "drawLineTo" (func $line (param f32 f32)))
  (func (export "init") (local $count i32) (local $noise i32)
    (call $wrap (i32.const 3))
    (loop $for_ever
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (local.set $noise (i32.mul (local.get $count) (i32.const 0x9e3779b1)))
      (call $colour (i32.or (local.get $noise) (i32.const 0x40404040)))
      (call $line (f32.mul (f32.convert_i32_u (local.get $noise)) (f32.const 0x1p-33))
                  (f32.mul (f32.convert_i32_u (i32.and (local.get $count) (i32.const 1)))
                           (f32.const 999)))
      (br $for_ever))))"""

# The first two pads choose the first two colours, and a white square follows the mouse.
WASM4_PROBE = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "rect" (func $rect (param i32 i32 i32 i32)))
  (func (export "update")
    (i32.store (i32.const 4) (i32.or (i32.load16_u (i32.const 0x16))
                                     (i32.shl (i32.load8_u (i32.const 0x1e)) (i32.const 16))))
    (i32.store (i32.const 8) (i32.const 0xffffff))
    (i32.store16 (i32.const 0x14) (i32.const 2))
    (call $rect (i32.load16_s (i32.const 0x1a)) (i32.load16_s (i32.const 0x1c))
                (i32.const 1) (i32.const 1))))"""

# Counts its boots on the disk, and traps if a pad is pressed.
WASM4_BOOT_PROBE = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "diskr" (func $read (param i32 i32)))
  (import "env" "diskw" (func $write (param i32 i32)))
  (import "env" "trace" (func $trace (param i32)))
  (data (i32.const 7000) "0")
  (func (export "start")
    (call $read (i32.const 7000) (i32.const 1))
    (i32.store (i32.const 7000) (i32.add (i32.load (i32.const 7000)) (i32.const 1)))
    (call $write (i32.const 7000) (i32.const 1))
    (call $trace (i32.const 7000)))
  (func (export "update") (if (i32.load (i32.const 0x16)) (then unreachable))))"""

# A grid of 20 by 10 cells. The first shows the last key and its modifiers, the second counts keys,
# and the third shows where the mouse is.
GRID_PROBE = """(module
  (memory (export "memory") 1)
  (global (export "width") i32 (i32.const 20))
  (global (export "height") i32 (i32.const 10))
  (global (export "chars") i32 (i32.const 4096))
  (global (export "fg") i32 (i32.const 4096))
  (global (export "bg") i32 (i32.const 16))
  (func (export "initialise") (param i32 i32 i32))
  (func (export "input") (param $key i32) (param $modifiers i32)
    (i32.store8 (i32.const 19) (local.get $key))
    (i32.store8 (i32.const 18) (local.get $modifiers))
    (i32.store8 (i32.const 23) (i32.add (i32.load8_u (i32.const 23)) (i32.const 1))))
  (func (export "hover") (param $x i32) (param $y i32)
    (i32.store8 (i32.const 27) (local.get $x))
    (i32.store8 (i32.const 26) (local.get $y))))"""


class ProbeCase(DesktopCase):
    def setUp(self):
        super().setUp()
        self.probe = self.build_wat(VECTRON_PROBE, "--title", "Deep Probe", "--id", "probe")
        self.saves = self.folder / "data" / "probe"

    def play(self, *options):
        self.launch(self.probe, *options)
        self.wait_for(self.frame, "the first frame")

    def background(self):
        picture = self.picture()
        return picture.getpixel((1, picture.height * 3 // 4))

    def frame(self):
        _, high, low = self.background()
        return high * 256 + low

    def has_text(self, top, bottom):
        picture = self.picture()
        band = picture.crop((0, int(picture.height * top), picture.width,
                             int(picture.height * bottom)))
        return any(colour == WHITE for _, colour in band.getcolors(1 << 20))

    def pause(self):
        self.xdotool("key", "F2")
        self.wait_for(lambda: self.has_text(0.9, 1), "the pause")
        return self.settled_frame()

    def settled_frame(self):
        def is_still():
            before = self.frame()
            time.sleep(0.15)
            return before == self.frame()
        self.wait_for(is_still, "the game to stand still")
        return self.frame()

    def expect_frame(self, frame):
        self.wait_for(lambda: self.frame() == frame, f"frame {frame}")


@needs_desktop
class Playing(ProbeCase):
    def test_keys_and_taps_reach_the_game_and_its_recording(self):
        self.play()
        self.assertEqual(self.xdotool("getwindowname", self.window), "Deep Probe")
        # With no gap at all between them, two taps would be X11's way of repeating a held key.
        tap = ("key", "--delay", 0, "j")
        self.xdotool(*tap, "sleep", 0.01, *tap, "keydown", "a")
        self.wait_for(lambda: self.background()[0] == 130, "two presses of A, with LEFT held")
        self.xdotool("keyup", "a")
        self.wait_for(lambda: self.background()[0] == 2, "LEFT to be let go")
        self.assertEqual(self.close(), "")
        recording, = self.saves.glob("*.replay")
        self.call(self.probe, "--verify", recording)
        script = self.cartc("inspect", "--script", recording).stdout
        self.assertEqual(len(re.findall(r"^\d+ +a\b", script, re.MULTILINE)), 2, script)

    def presses_in_recording(self):
        recording, = self.saves.glob("*.replay")
        self.call(self.probe, "--verify", recording)
        script = self.cartc("inspect", "--script", recording).stdout
        return [int(frame) for frame in re.findall(r"^(\d+) +a\b", script, re.MULTILINE)]

    def test_a_continued_replay_hands_over_the_keys_and_can_be_rewound(self):
        self.call(self.probe, "--headless", "--record", "a.replay",
                  "--input", self.write("a.input", "5 a\n6\n29999"))
        self.play("--continue", "a.replay")
        self.xdotool("key", "j")
        self.wait_for(lambda: self.background()[0] == 2, "a second press of A")
        self.pause()
        self.xdotool("keydown", "F4")
        self.wait_for(lambda: self.frame() < 29990, "a frame before the hand-over")
        self.xdotool("keyup", "F4")
        self.close()
        self.assertEqual(self.presses_in_recording(), [5])

    def test_a_key_takes_over_a_replay_at_the_frame_on_show(self):
        self.call(self.probe, "--headless", "--record", "a.replay",
                  "--input", self.write("a.input", "0 a\n1\n20000 a\n20001"))
        self.play("--replay", "a.replay")
        self.xdotool("key", "j", "space")
        frame = self.settled_frame()
        self.xdotool("key", "t")
        self.wait_for(lambda: self.has_text(0, 0.1), "word of the hand-over")
        self.xdotool("keydown", "j", "key", "F3")
        self.expect_frame(frame + 1)
        self.xdotool("keyup", "j")
        self.close()
        self.assertEqual(self.presses_in_recording(), [0, frame])

    def test_the_picture_keeps_its_shape_and_glows_until_told_not_to(self):
        self.play()
        self.pause()
        self.resize(600, 402)
        self.wait_for(lambda: self.picture().getpixel((300, 100)) == WHITE, "the line")
        picture = self.picture()
        background = picture.getpixel((99, 300))
        self.assertEqual(picture.getpixel((500, 300)), background)
        self.assertEqual({picture.getpixel((x, 300)) for x in (98, 501)}, {(0, 0, 0)})
        self.assertGreater(picture.getpixel((300, 103))[0], 10)
        self.xdotool("key", "g")
        self.wait_for(lambda: self.picture().getpixel((300, 103)) == background, "no glow")

    def test_frames_come_no_faster_than_sixty_a_second(self):
        start = time.monotonic()
        self.call(self.probe, "--frames", 45)
        self.assertGreater(time.monotonic() - start, 44 / 60)

    def test_only_the_first_play_is_told_of_the_key_list(self):
        self.launch(self.probe)
        self.wait_for(lambda: self.has_text(0, 0.1), "the hint")
        self.wait_for(lambda: not self.has_text(0, 0.1), "the hint to go")
        self.close()
        self.play()
        self.assertFalse(self.has_text(0, 0.1))

    def test_the_key_list_holds_the_game_until_it_is_closed(self):
        self.play()
        self.xdotool("key", "F1")
        self.wait_for(lambda: self.has_text(0.4, 0.6), "the key list")
        frame = self.settled_frame()
        self.xdotool("key", "Escape")
        self.wait_for(lambda: self.frame() > frame and not self.has_text(0.4, 0.6), "more frames")

    def test_keys_are_remapped_and_mistakes_reported(self):
        self.write("data/probe/controls.txt", "a = Space\r\nb = Banana\r\n")
        self.play()
        self.wait_for(lambda: self.has_text(0, 0.1), "the mistake")
        self.xdotool("key", "j", "space", "keydown", "Left")
        self.wait_for(lambda: self.background()[0] == 129, "one press of A")
        self.assertIn("controls.txt:2: there is no key 'Banana'", self.close())


@needs_desktop
class Sound(ProbeCase):
    def test_tones_are_heard_at_the_chosen_volume(self):
        device = self.write("sound.raw", b"")
        self.env.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(device))

        def loudness():
            return max(array.array("h", device.read_bytes()[-16384:]), default=0)

        self.play()
        self.xdotool("key", "i")
        self.wait_for(lambda: loudness() > 16300, "the tone")
        self.xdotool("key", "--repeat", 5, "minus")
        self.wait_for(lambda: 4000 < loudness() <= 4096, "a quieter tone")
        self.xdotool("key", "m")
        self.wait_for(lambda: loudness() == 0, "silence")
        self.close()

    def test_play_goes_on_without_a_device(self):
        self.env["SDL_AUDIODRIVER"] = "absent"
        self.play()
        self.xdotool("key", "i", "m", "j")
        self.wait_for(lambda: self.background()[0] == 1, "a press of A")
        self.assertIn("playing without sound", self.close())


@needs_desktop
class Winding(ProbeCase):
    def test_steps_snapshots_and_rewinding_leave_a_recording_that_verifies(self):
        self.play("--record", "run.replay")
        frame = self.pause()
        self.xdotool("key", "F8")
        self.wait_for((self.saves / "quick.snapshot").exists, "the snapshot")
        self.xdotool("key", "--repeat", 3, "F3")
        self.expect_frame(frame + 3)
        self.xdotool("key", "F9")
        self.expect_frame(frame)
        self.xdotool("key", "--repeat", 25, "F3")
        self.expect_frame(frame + 25)
        self.xdotool("key", "--delay", 0, "F4")
        self.expect_frame(frame + 24)
        self.xdotool("keydown", "BackSpace")
        self.expect_frame(frame)
        self.xdotool("keyup", "BackSpace")
        self.close()
        self.call(self.probe, "--verify", "run.replay")

    def test_a_replay_can_be_paused_stepped_and_wound_both_ways(self):
        self.call(self.probe, "--headless", "--frames", 6000, "--record", "run.replay")
        self.play("--replay", "run.replay")
        self.xdotool("key", "space")
        frame = self.settled_frame()
        self.xdotool("key", "j", "period")
        self.expect_frame(frame + 1)
        self.xdotool("key", "--repeat", 5, "Up", "keydown", "Right")
        self.expect_frame(6000)
        self.assertEqual(self.background()[0], 0)
        self.xdotool("keyup", "Right", "keydown", "Left")
        self.wait_for(lambda: self.frame() < 5000, "an earlier frame")
        self.xdotool("keyup", "Left")
        self.close()
        self.assertFalse(self.saves.exists())


@needs_desktop
class Menu(ProbeCase):
    def press_a(self):
        self.xdotool("key", "j")
        self.wait_for(lambda: self.background()[0] == 1, "a press of A")

    def expect_restart(self):
        self.wait_for(lambda: self.background()[0] == 0 and self.frame(), "the restart")

    def test_it_holds_the_game_and_restarts_and_quits_it(self):
        self.play("--record", "run.replay")
        self.press_a()
        self.xdotool("key", "Escape")
        self.wait_for(lambda: self.has_text(0.4, 0.6), "the menu")
        frame = self.settled_frame()
        self.xdotool("key", "j")
        self.wait_for(lambda: self.frame() > frame and not self.has_text(0.4, 0.6), "more frames")
        self.assertEqual(self.background()[0], 1)
        self.xdotool("key", "Return", "s", "Return")
        self.expect_restart()
        self.xdotool("key", "p", "Up", "space")
        self.assertEqual(self.game.wait(PATIENCE), 0)
        self.call(self.probe, "--verify", "run.replay")
        self.assertRegex(self.cartc("inspect", "--script", "run.replay").stdout, r"\d+ +restart")

    def test_a_trapped_game_can_be_restarted(self):
        self.play()
        self.press_a()
        self.xdotool("key", "k")
        self.wait_for(lambda: self.has_text(0.4, 0.6), "the message")
        self.xdotool("key", "F5")
        self.expect_restart()
        self.wait_for(lambda: not self.has_text(0.4, 0.6), "the message to go")
        self.close()

    def test_a_replay_restarts_from_its_beginning(self):
        self.call(self.probe, "--headless", "--frames", 6000, "--record", "run.replay")
        self.play("--replay", "run.replay")
        self.wait_for(lambda: self.frame() > 5, "a few frames")
        self.xdotool("key", "space", "F5", "sleep", 0.2, "key", "period")
        self.expect_frame(1)


@needs_desktop
class Trouble(ProbeCase):
    def test_a_trap_is_shown_and_leaves_a_replay(self):
        self.play()
        self.xdotool("key", "k")
        self.wait_for(lambda: self.has_text(0.4, 0.6), "the message")
        errors = self.close(status=3)
        self.assertIn("unreachable", errors)
        self.call(self.probe, "--verify", re.search(r"reproduces it: (.*)", errors)[1])

    def test_play_can_be_rewound_out_of_a_trap(self):
        self.play()
        self.xdotool("key", "k")
        self.wait_for(lambda: self.has_text(0.4, 0.6), "the message")
        self.xdotool("key", "F4")
        self.wait_for(lambda: not self.has_text(0.4, 0.6), "the message to go")
        self.close()

    def test_an_endless_loop_is_named_and_the_window_still_closes(self):
        self.play()
        self.xdotool("key", "u")
        self.wait_for(lambda: self.has_text(0.4, 0.6), "the message")
        self.assertIn("interrupted", self.close(status=3))

    def test_the_window_closes_under_a_flood_of_lines(self):
        self.launch(self.build_wat(FLOOD, name="flood"))
        self.assertIn("was interrupted", self.close(status=3))
        drawn_after_the_frame = FLOOD.replace(
            "(br $for_ever)", "(br_if $for_ever (i32.ne (local.get $count) (i32.const 60000)))")
        self.launch(self.build_wat(drawn_after_the_frame, name="flood"))
        self.assertIn("abandoned", self.close(status=3))

    def test_ctrl_c_ends_an_endless_loop(self):
        self.play()
        self.xdotool("key", "u")
        self.settled_frame()
        self.game.send_signal(signal.SIGINT)
        self.assertEqual(self.game.wait(PATIENCE), 3)


@needs_desktop
class OtherConsoles(DesktopCase):
    def test_pixels_stay_sharp_and_the_mouse_and_pads_reach_them(self):
        self.launch(self.build_wat(WASM4_PROBE))
        self.resize(600, 500)

        def white_box():
            return self.picture().getchannel("B").point(lambda level: level // 255).getbbox()

        def point_at_a_pixel():
            self.xdotool("mousemove", 0, 0, "mousemove", 60 + 3 * 20 + 2, 10 + 3 * 30)
            return white_box() == (120, 100, 123, 103)

        self.wait_for(point_at_a_pixel, "the mouse's pixel")
        self.xdotool("keydown", "x", "keydown", "e", "mousedown", 3)
        self.wait_for(lambda: self.picture().getpixel((300, 300)) == (2, 64, 1), "the pads")
        self.assertEqual(len(self.picture().getcolors()), 3)

    def test_r_reboots_wasm4_with_its_disk_and_shortcuts_press_nothing(self):
        self.launch("sh", "-c", 'exec "$0" 2> log', self.build_wat(WASM4_BOOT_PROBE))
        self.wait_for(lambda: self.read_text("log") == "1\n", "the boot")
        self.xdotool("key", "alt+Tab", "ctrl+x", "sleep", 0.2, "key", "r")
        self.wait_for(lambda: self.read_text("log") != "1\n", "the second boot")
        self.xdotool("keydown", "ctrl", "key", "q")
        self.assertEqual(self.game.wait(PATIENCE), 0)
        self.assertEqual(self.read_text("log"), "1\n2\n")

    def test_typed_keys_repeat_and_the_mouse_is_in_cells(self):
        self.launch(self.build_wat(GRID_PROBE))
        width = (self.box[2] - self.box[0]) // 20
        height = (self.box[3] - self.box[1]) // 10

        def cell(column):
            return self.picture().getpixel((column * width + 2, 2))

        for key, code, modifiers in (("p", 80, 0), ("F5", 116, 0), ("Escape", 27, 0),
                                     ("shift+period", 190, 1), ("ctrl+q", 81, 2)):
            self.xdotool("key", key)
            self.wait_for(lambda: cell(0) == (code, modifiers, 0), key)
        self.xdotool("keydown", "Left")
        self.wait_for(lambda: cell(0)[0] == 37 and cell(1)[0] > 10, "the key to repeat")
        self.xdotool("mousemove", "--window", self.window, 8 * width - 1, 3 * height)
        self.wait_for(lambda: cell(2) == (7, 3, 0), "the mouse's cell")

    def test_a_match_can_be_sped_up(self):
        ten_minutes = 36000
        self.launch(self.build(BUILD / "walker.wasm"), "--frames", ten_minutes)
        self.xdotool("key", "--repeat", 8, "Up")
        self.assertIn("Walker", self.game.communicate(timeout=PATIENCE)[0])
        self.assertEqual(self.game.returncode, 0)


class NoDisplay(Case):
    def test_the_game_says_so_rather_than_play_unseen(self):
        keep_libraries_loaded(self.env)
        self.env["XDG_RUNTIME_DIR"] = str(self.folder)
        game = self.build_wat(VECTRON_PROBE)
        for setting in {}, {"SDL_VIDEODRIVER": ""}:
            result = self.call(game, status=4, timeout=PATIENCE, env={**self.env, **setting})
            self.assertIn("no display", result.stderr)
