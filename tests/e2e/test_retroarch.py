"""Cores in the real RetroArch, on a private X server. Netplay stays on loopback."""
import socket
import subprocess

from PIL import Image

from support import BUILD, needs_programs
from support.cores import TYPIST, StateCase, needs_header
from support.desktop import DesktopCase, needs_desktop
from support.embedding import in_other_programs
from support.protocol import CHECK, command

SETTINGS = {
    "video_driver": "sdl2", "input_driver": "sdl2", "audio_driver": "null", "menu_driver": "rgui",
    "input_joypad_driver": "null", "video_scale": 2, "video_font_enable": "false",
    "video_vsync": "false", "vrr_runloop_enable": "true", "pause_nonactive": "false",
    "suspend_screensaver_enable": "false", "gamemode_enable": "false", "ui_menubar_enable": "false",
    "desktop_menu_enable": "false", "config_save_on_exit": "false", "history_list_enable": "false",
    "quit_press_twice": "false", "stdin_cmd_enable": "true", "savestate_file_compression": "false",
    "midi_driver": "null",
    # These keep it from calling on any other machine.
    "core_updater_buildbot_cores_url": "", "netplay_public_announce": "false",
    "netplay_nat_traversal": "false", "netplay_use_mitm_server": "false",
    # Otherwise RetroArch would quietly mend two sides that had come apart.
    "netplay_check_frames": 0,
}


def core_state(file):
    """RetroArch wraps it in blocks of its own."""
    return file[file.index(b"MEM ") + 8:] if file.startswith(b"RASTATE") else file


class RetroArchCase(DesktopCase, StateCase):
    screen = "720x400"

    def build_core(self, *argv):
        self.core = self.build(*argv, "--libretro", "--title", "game", name="game_libretro.so")
        self.executable = self.build(*argv)

    def start(self, name, *options, **more):
        home = self.folder / name
        settings = {**SETTINGS, "savefile_directory": home, "savestate_directory": home,
                    "libretro_info_path": self.folder, "libretro_directory": self.folder, **more}
        config = self.write(f"{name}/retroarch.cfg",
                            "".join(f'{key} = "{value}"\n' for key, value in settings.items()))
        log = self.enterContext(open(home / "log", "w"))
        self.game = self.spawn("retroarch", "-v", "-c", config, "-L", self.core, *options,
                               env={**self.env, "HOME": home, "XDG_CONFIG_HOME": home},
                               stdout=log, stderr=subprocess.STDOUT)
        self.game.home = home
        self.game.display = self.env["DISPLAY"]
        self.window = self.wait_for(self.find_window, "RetroArch's window")[0]
        self.xdotool("windowfocus", "--sync", self.window)
        self.measure()
        return self.game

    def find_window(self):
        self.assertIsNone(self.game.poll(), self.log(self.game))
        return super().find_window()

    def log(self, retroarch):
        return (retroarch.home / "log").read_text()

    def tell(self, retroarch, line):
        retroarch.stdin.write(line + "\n")
        retroarch.stdin.flush()

    def press(self, retroarch, *words):
        self.call("xdotool", *words, env={**self.env, "DISPLAY": retroarch.display})

    def take_state(self, retroarch):
        def read():
            files = list(retroarch.home.rglob("*.state"))
            if not files:  # netplay drops a command that comes while it waits for the other side
                self.tell(retroarch, "SAVE_STATE")
            return files and (file := files[0].read_bytes())[-8:-4] == b"END " and file
        for old in retroarch.home.rglob("*.state"):
            old.unlink()
        return core_state(self.wait_for(read, "a state"))

    def look(self, retroarch):
        """A state, its frame, and its first two pads and NETPLAY byte."""
        state = self.take_state(retroarch)
        [seen] = self.ask_state(self.executable, state, command("peek", address=0x16, length=11))
        return state, seen["game_data"]["frame"], [seen["bytes"][i] for i in (0, 1, 10)]

    def wait_for_pads(self, retroarch, *pads):
        return self.wait_for(lambda: (seen := self.look(retroarch))[2] == [*pads, 0] and seen,
                             f"the pads to be {pads}")

    def quit(self, retroarch):
        self.tell(retroarch, "QUIT")
        self.assertEqual(retroarch.wait(30), 0, self.log(retroarch))


@in_other_programs
@needs_header
@needs_desktop
@needs_programs("retroarch")
class RetroArch(RetroArchCase):
    def test_owlets_plays_rewinds_and_runs_ahead(self):
        self.build_core(BUILD / "owlets.wasm")
        retroarch = self.start("alone", rewind_enable="true", run_ahead_enabled="true",
                               run_ahead_secondary_instance="true", run_ahead_frames=2)
        self.wait_for(lambda: self.look(retroarch)[1] > 120, "the title screen")
        self.press(retroarch, "keydown", "z", "keydown", "Right")
        state, frame, _ = self.wait_for_pads(retroarch, 1 | 32, 0)

        self.ask_state(self.executable, state, command("screenshot", path="expected.png"))
        with Image.open(self.folder / "expected.png") as expected:
            colours = {colour for _, colour in expected.convert("RGB").getcolors()}
        self.wait_for(lambda: colours <= {colour for _, colour in self.picture().getcolors(9999)},
                      "the game's colours in the window")

        self.press(retroarch, "keyup", "z", "keyup", "Right", "keydown", "r")
        self.wait_for(lambda: self.look(retroarch)[1] < frame - 30, "rewinding")
        self.quit(retroarch)
        self.assertNotIn("libretro ERROR", self.log(retroarch))

    def test_the_saved_game_outlasts_retroarch(self):
        self.build_core(self.write("cart.wat", """(module
          (import "env" "memory" (memory 1 1))
          (import "env" "diskr" (func $read (param i32 i32) (result i32)))
          (import "env" "diskw" (func $write (param i32 i32) (result i32)))
          (func (export "update"))
          (func (export "start")
            (drop (call $read (i32.const 8000) (i32.const 1)))
            (i32.store8 (i32.const 8000) (i32.add (i32.load8_u (i32.const 8000)) (i32.const 1)))
            (drop (call $write (i32.const 8000) (i32.const 1)))))"""))
        for runs in 1, 2:
            retroarch = self.start("alone")
            self.wait_for(lambda: self.look(retroarch)[1], "a frame")
            self.quit(retroarch)
            [save] = retroarch.home.rglob("game.srm")
            self.assertEqual(save.read_bytes()[:5], bytes([1, 0, 0, 0, runs]))

    def test_a_grid_game_gets_the_keyboard_and_the_mouse(self):
        self.build_core(self.write("cart.wat", TYPIST))
        retroarch = self.start("alone", video_scale=4)

        def wait_for_memory(expected):
            peek = command("peek", address=254, length=len(expected))
            self.wait_for(lambda: expected == self.ask_state(
                self.executable, self.take_state(retroarch), peek)[0]["bytes"], expected)
        self.press(retroarch, "mousemove", "--window", self.window, 240, 72)
        wait_for_memory([7, 1])
        self.press(retroarch, "keydown", "ctrl", "keydown", "7")
        wait_for_memory([7, 1, ord("7"), 2])
        self.quit(retroarch)

    def test_two_sides_play_owlets_together_and_stay_in_step(self):
        self.build_core(BUILD / "owlets.wasm")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        host = self.start("host", "--host", "--port", port)
        self.wait_for(lambda: self.look(host)[1] > 30, "the host to play")
        self.start_desktop()
        guest = self.start("guest", "--connect", "127.0.0.1", "--port", port)
        self.wait_for(lambda: "joined as player 2" in self.log(guest), "the guest to join")

        # Neither side can foresee these, so each must often go back and play again.
        for turn in range(24):
            way = ("Left", "Right")[turn // 2 % 2]
            self.press((host, guest)[turn % 2], "keydown", "z", "keydown", way, "sleep", 0.1,
                       "keyup", "z", "keyup", way)
        self.press(host, "keydown", "Right")
        self.press(guest, "keydown", "Left")
        for side in host, guest:
            self.wait_for_pads(side, 32, 16)
        (early, first, _), (late, last, _) = sorted(
            (self.wait_for_pads(side, 32, 16) for side in (host, guest)), key=lambda seen: seen[1])
        [caught_up] = self.ask_state(self.executable, early,
                                     command("step", frames=last - first, input="right p2:left"))
        [ahead] = self.ask_state(self.executable, late, CHECK)
        self.assertEqual(caught_up["game_data"], ahead["game_data"])
        self.quit(guest)
        self.quit(host)
