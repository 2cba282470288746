"""`cartc run --watch` in a project, and its return to the same moment of play."""
import json
import signal
import subprocess
import time
from pathlib import Path

from support import BUILD, CARTC, Case
from support.desktop import DesktopCase, needs_desktop
from support.tally import LONGER_SAVE, SOURCE

# The background's red counts presses of A, its green and blue count frames, and STEP is the red
# of one press. BUG runs on the second press.
PROBE = """(module
  (import "env" "clear" (func $clear (param i32)))
  (import "env" "getInput" (func $input (result i32)))
  (global $frames (mut i32) (i32.const 0))
  (global $presses (mut i32) (i32.const 0))
  (global $before (mut i32) (i32.const 0))
  (func $second_press BUG)
  (func (export "update")
    (if (i32.and (i32.and (call $input) (i32.const 1)) (i32.eqz (global.get $before))) (then
      (global.set $presses (i32.add (global.get $presses) (i32.const 1)))
      (if (i32.eq (global.get $presses) (i32.const 2)) (then (call $second_press)))))
    (global.set $before (call $input))
    (global.set $frames (i32.add (global.get $frames) (i32.const 1)))
    (call $clear (i32.or (i32.mul (global.get $presses) (i32.const 0xSTEP000000))
      (i32.or (i32.shl (global.get $frames) (i32.const 8)) (i32.const 255))))))"""
INI = "console = vectron\nfiles = game.wasm\nmake = ./make\nsources = src/**/*.wat notes\n"


def probe(step=1, bug=""):
    return PROBE.replace("STEP", f"{step:02x}").replace("BUG", bug)


class ProjectCase(Case):
    def setUp(self):
        super().setUp()
        self.write("cart.ini", INI)
        self.write("src/deep/game.wat", probe())
        self.write_make()

    def write_make(self, then=""):
        self.write_program("make", "echo made >&2\n"
                           f"wat2wasm --debug-names src/deep/game.wat -o game.wasm || exit\n{then}")

    def watch(self, *argv):
        with open(self.folder / ".log", "w") as log:
            self.process = self.spawn(CARTC, "run", "--watch", *argv, stdout=log,
                                      stderr=subprocess.STDOUT)

    def log(self):
        return self.read_text(".log")

    def expect(self, text, count=1):
        try:
            self.wait_for(lambda: self.log().count(text) >= count, f"{count} of {text!r}")
        except AssertionError as failure:
            self.fail(f"{failure}:\n{self.log()}")

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.assertEqual(self.process.wait(timeout=60), 0)


class Noticing(ProjectCase):
    RUN = ("--", "--headless", "--frames", 1)
    ENDED = "ended with status 0"

    def expect_only(self, runs, makes):
        self.expect(self.ENDED, runs)
        time.sleep(0.3)
        log = self.log()
        self.assertEqual((log.count("rebuilding") + 1, log.count("made")), (runs, makes), log)

    def test_each_change_to_a_source_brings_one_build(self):
        self.write("cart.ini", INI + "sources = *.wasm\n")
        self.watch(*self.RUN)
        self.expect_only(1, 1)
        for count, change in enumerate([
            lambda: self.write("src/deep/game.wat", probe(2)),
            lambda: self.write("src/new/er/part.wat", ""),
            lambda: (self.folder / "src/new/er/part.wat").unlink(),
            lambda: self.write("src/top.wat", ""),
            lambda: self.write("notes/any thing", ""),
        ], start=2):
            change()
            self.expect_only(count, count)
        for name in "src/other.txt", "src/.hidden.wat", "src/.git/x.wat", "notes/backup~", "x.wat":
            self.write(name, "")
        (self.folder / "src/loop").symlink_to(".")
        self.expect_only(6, 6)
        self.stop()

    def test_a_source_that_make_writes_brings_no_further_build(self):
        self.write_make("date +%N > src/generated.wat")
        self.watch(*self.RUN)
        self.expect_only(1, 3)

    def test_a_source_that_is_saved_during_make_is_not_missed(self):
        self.write("saved.wat", probe(bug="unreachable"))
        self.write_make("if [ -e saved.wat ]; then mv saved.wat src/deep/game.wat; fi")
        self.watch("--", "--headless", "--input", self.write("a.input", "1 a\n2\n3 a"))
        self.expect("ended with status 3")
        self.assertNotIn("rebuilding", self.log())

    def test_cart_ini_is_read_again_even_after_a_mistake(self):
        self.watch("--", "--help")
        self.expect("Plays game.")
        self.write("cart.ini", INI + "titel = Coins\n")
        self.expect("cart.ini:5")
        self.write("cart.ini", INI + "title = Coins\nsources = more\n")
        self.expect("Plays Coins.")
        self.write("more", "")
        self.expect("Plays Coins.", 2)

    def test_a_replay_that_is_continued_is_not_recorded_over(self):
        self.cartc("run", *self.RUN, "--record", "a.replay")
        self.watch("--", "--continue", "a.replay", "--record", "a.replay")
        self.expect("would overwrite")

    def test_a_header_that_was_missing_is_noticed(self):
        self.write("cart.ini", INI + "host = host/dev.c\n")
        self.write("host/dev.c", '#include <cartc/host.h>\n# include "inc/first.h"\n'
                   'CARTC_CLASS(dev, "dev", int, "Idle.", INLINE(idle, VOID, "Idle.", BODY(;)))\n')
        self.watch(*self.RUN)
        self.expect("the build failed")
        self.write("host/inc/first.h", '#include "../second.h"\n')
        self.expect("the build failed", 2)
        self.write("host/second.h", "")
        self.expect(self.ENDED)


class AtThePrompt(ProjectCase):
    def test_commands_carry_over_until_the_game_is_left(self):
        def give(command):
            prompts = self.log().count("> ")
            print(command, file=self.process.stdin, flush=True)
            self.expect("> ", prompts + 1)

        def rebuild(count):
            self.write("game.wasm", (BUILD / "outbreak.wasm").read_bytes())
            self.expect("for the commands.\n> ", count)

        def recorded():
            return json.loads(self.cartc("inspect", "a.replay").stdout)["frames"]

        self.write("game.wasm", (BUILD / "outbreak.wasm").read_bytes())
        self.watch("game.wasm", "--", "--record", "a.replay")
        self.expect("> ")
        give("pass")
        rebuild(2)
        give("pass")
        print("quit", file=self.process.stdin, flush=True)
        self.expect("ended with status 0")
        self.assertEqual(recorded(), 2)
        rebuild(3)
        self.stop()
        self.assertEqual(recorded(), 0)


@needs_desktop
class InAWindow(ProjectCase, DesktopCase):
    def games(self):
        pid = self.process.pid
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()

    def find_new_window(self):
        for pid in set(self.games()) - {self.pid}:
            found = self.call("xdotool", "search", "--onlyvisible", "--pid", pid, status=None)
            if found.stdout:
                self.pid, self.window = pid, found.stdout.split()[0]
                return True
        return False

    def meet_window(self):
        self.wait_for(self.find_new_window, "a new window")
        self.xdotool("windowfocus", "--sync", self.window)
        self.measure()

    def start(self, *argv):
        self.pid = None
        self.watch(*argv)
        self.meet_window()

    def edit(self, *how, **options):
        self.write("src/deep/game.wat", probe(*how, **options))
        self.meet_window()

    def shown(self):
        picture = self.picture()
        red, high, low = picture.getpixel((picture.width // 2, picture.height // 5))
        return red, high * 256 + low

    def expect_red(self, red):
        self.wait_for(lambda: self.shown()[0] == red, f"a red of {red}")

    def press(self, times):
        for count in range(times):
            self.xdotool("key", "j")
            self.expect_red(count + 1)
            frame = self.shown()[1]
            self.wait_for(lambda: self.shown()[1] > frame + 2, "more frames")

    def pause(self):
        """Stepping pauses without the menu. Returns the frame."""
        self.xdotool("key", "F3")

        def is_still():
            before = self.shown()
            time.sleep(0.3)
            return before == self.shown()
        self.wait_for(is_still, "the game to stand still")
        return self.shown()[1]

    def expect_shown(self, red, frame):
        self.wait_for(lambda: self.shown() == (red, frame), f"a red of {red} on frame {frame}")

    def test_an_edit_comes_back_to_the_same_moment_in_the_same_window(self):
        self.start()
        self.xdotool("windowmove", self.window, 30, 40, "windowsize", self.window, 410, 380)
        self.box = (30, 40, 440, 420)
        self.press(2)
        frame = self.pause()
        self.edit(step=10)
        self.assertEqual(self.box, (30, 40, 440, 420))
        self.expect_shown(20, frame)

        self.write("src/deep/game.wat", "(module (func oops")
        self.expect("the last game keeps running")
        self.assertIn("oops", self.log())
        self.xdotool("keydown", "j", "key", "F3")
        self.expect_shown(30, frame + 1)
        self.xdotool("keyup", "j")
        self.edit(step=11)
        self.expect_shown(33, frame + 1)
        self.stop()

    def test_a_trap_on_the_way_shows_its_backtrace_and_loses_no_input(self):
        self.start()
        self.press(3)
        frame = self.pause()
        for count in 1, 2:
            self.edit(step=4 + count, bug="unreachable")
            self.expect("the rest is kept", count)
            self.expect("second_press", count)
        self.edit(step=10)
        self.expect_shown(30, frame)
        self.assertEqual(self.log().count("second_press"), 2, self.log())

    def test_a_restart_forgets_the_input(self):
        self.start()
        self.press(2)
        self.pause()
        self.edit(bug="unreachable")
        self.expect("the rest is kept")
        self.xdotool("key", "F5", "sleep", 0.3, "key", "F3")
        self.expect_shown(0, 1)
        self.edit(step=10)
        self.expect_shown(0, 1)

    def test_the_saved_game_goes_on_being_kept_and_outlasts_a_restart(self):
        def tally():
            saved = self.cartc("inspect", "data/tally/game.save", status=None).stdout
            return saved and json.loads(saved)["saved_game"]

        def add_one(expected):
            self.xdotool("keydown", "x", "key", "F3")
            self.wait_for(lambda: tally() == expected, f"a saved game of {expected}")
            self.xdotool("keyup", "x")

        def edit(source):
            self.write("tally.wat", source)
            self.meet_window()

        self.write("tally.wat", SOURCE)
        self.start("tally.wat", "--id", "tally")
        self.pause()
        add_one("01000000")
        edit(SOURCE.replace(*LONGER_SAVE))
        add_one("0200000000")
        self.xdotool("key", "r", "sleep", 0.3)
        edit(SOURCE)
        add_one("03000000")

    def test_a_changed_cart_goes_on_from_before_a_snapshot_was_loaded(self):
        self.start()
        self.xdotool("key", "F8")
        self.wait_for(lambda: list(self.folder.glob("data/*/quick.snapshot")), "the snapshot")
        self.press(1)
        frame = self.pause()
        self.xdotool("key", "F9")
        self.expect_red(0)
        self.xdotool("key", "F3")
        self.edit(step=10)
        self.expect_shown(10, frame)
        self.expect("before a snapshot was loaded")

    def test_a_named_cart_is_followed_in_the_same_way(self):
        self.start("src/deep/game.wat", "--console", "vectron")
        self.press(1)
        frame = self.pause()
        self.edit(step=10)
        self.expect_shown(10, frame)
        self.assertNotIn("made", self.log())


class Recompiling(Case):
    def test_only_the_unit_of_a_function_that_grows_is_translated_again(self):
        def cart(grown):
            line = "(i32.store (local.get 0) (i32.add (i32.load (local.get 0)) (i32.const {})))"
            functions = [f"(func (param i32) {line.format(number) * (24 + (number == 5) * grown)})"
                         for number in range(40)]
            calls = "".join(f"(call {number} (i32.const 0))" for number in range(40))
            return f'(module (memory 1) {"".join(functions)} (func (export "update") {calls}))'

        def translations(grown):
            self.write("cart.wat", cart(grown))
            self.strace("-e", "trace=execve", CARTC, "run", "cart.wat", "--console", "vectron",
                        "--", "--headless", "--frames", 1)
            return self.read_text("trace").count("--module-name")

        self.env["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.assertGreater(translations(0), 3)
        self.assertEqual(translations(60), 1)
