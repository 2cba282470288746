"""--terminal, played in a tmux server of the test's own."""
import os
import signal
import time

from support import Case, needs_programs
from support.grid import EMBERS, PROBE

MODES = "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_flag} #{wrap_flag}"
PLAYING, RESTORED = "1 0 1 1 0", "0 1 0 0 1"


@needs_programs("tmux")
class Terminal(Case):
    def setUp(self):
        super().setUp()
        self.env.pop("TMUX", None)
        self.env["LC_ALL"] = "C.UTF-8"
        self.tmux("new-session", "-d", "-x", 80, "-y", 40, "sh", "-i")
        self.addCleanup(self.tmux, "kill-server")
        self.tmux("set-option", "status", "off")
        self.tmux("resize-window", "-x", 80, "-y", 40)
        self.original_settings = self.settings()

    def tmux(self, *argv):
        return self.call("tmux", "-u", "-S", "socket", "-f", os.devnull, *argv).stdout

    def ask(self, question):
        return self.tmux("display-message", "-p", question).strip()

    def settings(self):
        return self.call("stty", "-g", "-F", self.ask("#{pane_tty}")).stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def expect(self, expected, look=None):
        look = look or (lambda: self.tmux("capture-pane", "-p", "-J"))
        deadline = time.monotonic() + 60
        while expected not in (seen := look()):
            self.assertLess(time.monotonic(), deadline, f"no {expected!r} in:\n{seen}")
            time.sleep(0.02)
        return seen

    def start(self, options="", first_words="ABC"):
        self.press(f"clear; sh -c 'echo $$ > pid; exec ./game --terminal {options}'", "Enter")
        self.expect(first_words)
        self.assertEqual(self.ask(MODES), PLAYING)
        return int(self.read_text("pid"))

    def assert_restored(self, status):
        self.expect(RESTORED, lambda: self.ask(MODES))
        self.expect(self.original_settings, self.settings)
        self.press("echo status $?.", "Enter")
        return self.expect(f"status {status}.")

    def test_a_game_is_played_saved_and_continued(self):
        game = self.build(*EMBERS.glob("*.wat"))
        self.start("--seed 1 --record play.replay", "New game")
        self.press("n", "Right", "Down", "h", "s")
        screen = self.expect("The game is saved.").splitlines()
        row = next(y for y, line in enumerate(screen) if "@" in line)
        self.press("-l", f"\033[<35;{screen[row].index('@') + 1};{row + 1}M")
        self.expect("yourself")
        self.press("i")
        self.expect("╔═ Use or equip")
        self.press("Escape")
        seen = self.expect("yourself")
        self.assertIn("48;2;176;56;48m", self.tmux("capture-pane", "-p", "-e"))  # the health bar
        self.press("C-c")
        self.assert_restored(0)

        self.call(game, "--verify", "play.replay", "--screenshot", "end.txt")
        self.assertEqual(seen.split(), self.read_text("end.txt").split())
        self.start("--seed 2", "New game")
        self.press("c")
        self.assertEqual(self.expect("Welcome back.").splitlines()[:33], screen[:33])

    def test_a_restart_keeps_the_saved_game_and_is_recorded(self):
        game = self.build(*EMBERS.glob("*.wat"), "--id", "embers")
        self.write("data/embers/controls.txt", "# mine\r\nRestart = F9 button:l3 # again\r\n")
        self.start("--seed 1 --record play.replay", "New game")
        self.press("n", "s")
        self.expect("The game is saved.")
        for key in "C-]", "F9":
            self.press(key)
            self.expect("New game")
            self.press("c")
            seen = self.expect("Welcome back.")
        self.press("C-c")
        self.assert_restored(0)
        self.call(game, "--verify", "play.replay", "--screenshot", "end.txt")
        self.assertEqual(seen.split(), self.read_text("end.txt").split())

    def test_every_way_out_restores_the_terminal(self):
        self.build_wat(PROBE)
        for number, status in (signal.SIGTERM, 0), (signal.SIGHUP, 0), (signal.SIGUSR1, 138):
            os.kill(self.start(), number)
            self.assert_restored(status)
        self.start("--log-level debug")
        self.press("d", "o")
        self.assertRegex(self.assert_restored(3), "a note(.|\n)*trapped")
        log = self.write("log", "")
        self.start("--log-level debug 2> log")
        self.press("e")
        self.expect("endless", log.read_text)
        self.press("C-c")
        self.expect(RESTORED, lambda: self.ask(MODES))

    def test_suspending_and_resizing(self):
        self.build_wat(PROBE)
        self.start()
        self.press("C-z")
        self.assert_restored(128 + signal.SIGTSTP)
        self.press("fg", "Enter")
        self.expect("ABC")
        self.assertEqual(self.ask(MODES), PLAYING)
        self.tmux("resize-window", "-x", 60, "-y", 5)
        self.expect("Enlarge the terminal to 32x8; it is 60x5")
        self.tmux("resize-window", "-x", 60, "-y", 8)
        self.assertNotIn("Enlarge", self.expect("αßΓ"))


class NoTerminal(Case):
    def test_a_pipe_is_refused(self):
        refused = self.call(self.build_wat(PROBE), "--terminal", status=2)
        self.assertIn("not a terminal", refused.stderr)
        self.assertEqual(refused.stdout, "")
