"""Games built for Windows as a player meets them: in a window, or at a console. Wine runs them."""
import os
import shutil

import test_terminal
import test_window
from support import BUILD
from support.desktop import PATIENCE, DesktopCase, needs_desktop
from support.grid import EMBERS, PROBE
from support.wine import WineCase, application_data, borrowing, has_desktop, hold_lock


@needs_desktop
class WineDesktopCase(WineCase, DesktopCase):
    screen = "1024x768"  # which Wine assumes, having started with no display

    def setUp(self):
        self.enterContext(hold_lock("desktop"))  # Wine has one, which is on one X server at a time
        super().setUp()
        self.wait_for(lambda: not has_desktop(), "an earlier desktop to close")
        del self.env["SDL_VIDEODRIVER"]

    def launch(self, *argv):
        super().launch(*argv, "--data-dir", "data")

    def close(self, status=0):
        """Wine's desktop may outlive the game, and keeps its standard error open."""
        self.press_close_button()
        self.game.wait(PATIENCE)
        os.set_blocking(self.game.stderr.fileno(), False)
        errors = (self.game.stderr.buffer.read() or b"").decode()
        self.assertEqual(self.game.returncode, status, errors)
        return errors


@borrowing("test_keys_and_taps_reach_the_game_and_its_recording",
           "test_frames_come_no_faster_than_sixty_a_second")
class Playing(WineDesktopCase, test_window.Playing):
    def test_full_screen_fills_the_screen(self):
        self.play()
        self.xdotool("key", "F11")
        self.wait_for(lambda: self.measure() or self.box == (0, 0, 1024, 768), "the full screen")
        self.close()


@borrowing("test_tones_are_heard_at_the_chosen_volume")
class Sound(WineDesktopCase, test_window.Sound):
    pass


@borrowing("test_steps_snapshots_and_rewinding_leave_a_recording_that_verifies")
class Winding(WineDesktopCase, test_window.Winding):
    pass


@borrowing("test_a_trap_is_shown_and_leaves_a_replay",
           "test_an_endless_loop_is_named_and_the_window_still_closes")
class Trouble(WineDesktopCase, test_window.Trouble):
    pass


@borrowing("test_pixels_stay_sharp_and_the_mouse_and_pads_reach_them")
class Mouse(WineDesktopCase, test_window.OtherConsoles):
    pass


class DoubleClicked(WineDesktopCase):
    TITLE = "Owl é"

    def setUp(self):
        super().setUp()
        self.build_wat(PROBE, "--title", self.TITLE, "--id", "aux")
        self.saves = application_data() / "%61ux"
        shutil.rmtree(self.saves, ignore_errors=True)
        self.env["WINEDEBUG"] += ",+msgbox"  # which gives the text of each

    def titles(self):
        return self.call("xdotool", "search", "--onlyvisible", "--name", ".", "getwindowname", "%@",
                         status=None).stdout.splitlines()

    def double_click(self, *options):
        """Wine's `start` gives a program no console and no streams."""
        self.game = self.spawn("wine", "start", "/wait", "game.exe", *options)
        self.assertEqual(self.wait_for(self.titles, "a window"), [self.TITLE])
        [self.window] = self.xdotool("search", "--onlyvisible", "--name", ".").split()

    def has_saved_on_request(self):
        self.call("xdotool", "search", "--onlyvisible", "--name", ".", "windowfocus", status=None)
        self.xdotool("key", "s")
        return (self.saves / "game.save").exists()

    def test_a_game_opens_one_window_and_saves_under_appdata(self):
        self.double_click()
        self.wait_for(self.has_saved_on_request, "the save")
        self.assertEqual(self.titles(), [self.TITLE])
        self.assertNotIn("msgbox", self.close())

    def test_an_error_is_shown_in_a_message_box(self):
        self.double_click("--verify", "missing.replay")
        self.assertRegex(self.close(status=2), r"msgbox.*missing.replay: cannot read it")

    def test_what_is_printed_for_nobody_is_no_failure(self):
        game = self.spawn("wine", "start", "/wait", "game.exe", "--help")
        self.assertEqual(game.wait(PATIENCE), 0)

    def test_terminal_play_opens_a_console(self):
        self.game = self.spawn("wine", "start", "/wait", "game.exe", "--terminal")
        self.wait_for(lambda: self.titles() == [self.TITLE], "the console")
        self.wait_for(self.has_saved_on_request, "the save")
        self.xdotool("key", "ctrl+c")
        self.assertEqual(self.game.wait(PATIENCE), 0)


@borrowing()
class Console(WineDesktopCase, test_terminal.Terminal):
    """Even a console in tmux starts Wine's desktop."""

    def run_in_shell(self, command):
        settings = " ".join(f"{name}='{value}'" for name, value in self.env.items()
                            if name.startswith(("WINE", "DBUS")))
        self.write("command", f"export {settings}\n{command}")
        self.press("clear; sh command; echo status $?.", "Enter")

    def play_in_terminal(self, options, first_words):
        # Wine's console takes escape sequences for text, and passes them on whole only if they fit
        # on its line.
        self.run_in_shell(f"stty cols 30000; exec ./game --terminal --data-dir data {options}")
        self.expect(first_words)
        self.expect(test_terminal.PLAYING[-5:], lambda: self.ask(test_terminal.MODES))

    def test_a_grid_game_is_drawn_and_played(self):
        game = self.build(*EMBERS.glob("*.wat"))
        self.play_in_terminal("--seed 1 --record play.replay", "New game")
        self.press("n", "s")
        seen = self.expect("The game is saved.")
        self.press("C-c")
        self.expect("status 0.")
        self.assertEqual(self.ask(test_terminal.MODES), test_terminal.RESTORED)
        self.call(game, "--verify", "play.replay", "--screenshot", "end.txt")
        self.assertEqual(seen.split(), self.read_text("end.txt").split())

    def test_ctrl_c_stops_an_endless_loop_and_shows_what_was_held_back(self):
        self.build_wat(PROBE)
        self.play_in_terminal("--log-level debug", "ABC")
        self.press("s", "e")
        self.wait_for(lambda: list(self.folder.glob("data/*/game.save")), "the save")
        self.assertNotIn("endless", self.expect("ABC"))
        self.press("C-c")
        self.assertRegex(self.expect("status 3."), "endless(.|\n)*interrupted")

    def test_a_table_game_takes_any_script_and_keeps_its_own_console_open(self):
        self.build(BUILD / "outbreak.wasm")
        headers = self.call("x86_64-w64-mingw32-objdump", "-p", "game.exe").stdout
        self.assertIn("(Windows CUI)", headers)
        self.run_in_shell("exec ./game --data-dir data")
        self.expect("Type 'help'")
        self.press("é日本", "Enter", "quit", "Enter")
        self.assertIn("no command 'é日本'", self.expect("Press Enter to close"))
        self.press("Enter")
        self.expect("status 0.")
        self.run_in_shell("exec ./game --data-dir data")
        self.expect("Type 'help'")
        self.press("C-c")
        self.assertNotIn("Press Enter", self.expect("status 0."))

    def test_a_game_with_a_window_prints_to_the_console_of_a_batch_file(self):
        self.build_wat(PROBE, "--title", "Сова")
        self.write("run.bat", "@echo off\r\ngame.exe --verify missing\r\n"
                              "echo level %errorlevel%.\r\n")
        self.run_in_shell("exec wine cmd /c run.bat")
        self.assertIn("Сова: missing: cannot read it", self.expect("level 2."))
