"""The grid console, through built games."""
from PIL import Image

from support import Case, needs_programs
from support.grid import EMBERS, PROBE
from support.protocol import ServedCase, command

IN_C = r"""
#define EXPORT(name) __attribute__((export_name(#name))) name
__attribute__((import_module("host"), import_name("save"))) void save(void *, int);
__attribute__((import_module("host"), import_name("load"))) void load(void);
int width = 3, height = 1;
char chars[3] = "abc";
unsigned fg[3], bg[3];
void EXPORT(initialise)(int columns, int rows, int status_rows) { load(); }
void EXPORT(input)(int key, int modifiers) { chars[1] = key; width = 2; save(chars, 2); }
void *EXPORT(loadAddress)(int size) { return size == 2 ? chars + 1 : 0; }
"""


class Console(ServedCase):
    def setUp(self):
        super().setUp()
        self.game = self.build_wat(PROBE)

    def play(self, script, *options, **how):
        return self.call(self.game, "--headless", "--input", self.write("input", script),
                         "--frames", 10, *options, **how)

    def data_after(self, script, *options):
        return self.serve(self.game, [command("step", frames=10)],
                          "--input", self.write("input", script), *options)[0]["game_data"]

    def calls(self, script, *options):
        notes = self.data_after(script, *options)["bg"]
        self.assertEqual(notes[:3], [80, 40, 5])
        return [f"{chr(notes[i])} {notes[i + 1]} {notes[i + 2]}"
                for i in range(3, 255, 3) if notes[i]]

    def test_a_frame_gives_a_key_then_the_mouse_then_a_load(self):
        self.assertEqual(self.calls("0 mouse=0,0\n1 key=l shift alt mouse=3,2\n2 key=7 mouse=3,2"),
                         ["K 76 5", "H 3 2", "F 0 0", "K 55 0"])

    def test_buttons_are_enter_and_escape_and_the_mouse_stays_on_the_screen(self):
        self.assertEqual(self.calls("0 lmb rmb key=a\n2 rmb\n3 mouse=99,-4"),
                         ["K 65 0", "K 13 0", "K 27 0", "H 31 0"])

    def test_random_numbers_follow_the_seed(self):
        self.assertEqual(self.calls("0 key=r\n1 key=r", "--seed", 1)[1::2], ["R 10 6", "R 10 6"])
        self.assertNotEqual(self.calls("0 key=r\n1 key=r", "--seed", 2)[1::2], ["R 10 6"] * 2)

    def test_a_game_saved_in_one_run_loads_in_the_next(self):
        self.play("0 key=s", "--data-dir", "saves")
        self.assertEqual(self.calls("0 key=l", "--data-dir", "saves")[-1], "S 1234 0")
        self.assertEqual(self.calls("0 key=l")[-1], "F 0 0")

    def test_a_snapshot_holds_the_generator_the_slot_and_the_mouse(self):
        first, second = "0 key=r mouse=1,1\n1 key=s\n", "10 key=r mouse=1,1\n11 key=l\n"
        self.play(first, "--seed", 1, "--self-check", "--save-state", "state")
        self.assertEqual(self.calls(second, "--load-state", "state")[4:],
                         ["K 82 0", "R 10 6", "K 76 0", "S 1234 0"])

    def test_a_display_outside_memory_is_a_trap(self):
        for key, cause in ("o", "'bg' points to 1024 bytes at 64513"), ("w", "width is 2048"):
            trapped = self.play(f"3 key={key}", "--record", "trap.replay", status=3)
            self.assertIn(cause, trapped.stderr)
            self.assertIn("frame 3", trapped.stderr)
            self.call(self.game, "--verify", "trap.replay")

    def test_debug_goes_to_the_log(self):
        self.assertNotIn("a note", self.play("0 key=d").stderr)
        self.assertIn("a note", self.play("0 key=d", "--log-level", "debug").stderr)

    def test_the_screen_as_data_and_text(self):
        data = self.data_after("")
        self.assertEqual((data["width"], data["height"]), (32, 8))
        self.assertEqual((data["chars"], data["fg"]), (list(range(256)), [0xff8001] * 256))
        self.play("", "--screenshot", "screen.txt")
        rows = self.read_text("screen.txt").splitlines()
        self.assertEqual(rows[0], " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼")
        self.assertEqual("".join(rows[1:]),
                         bytes(range(32, 256)).decode("cp437").replace("\x7f", "⌂"))

    def test_every_character_has_its_own_glyph(self):
        self.play("", "--screenshot", "screen.png")
        with Image.open(self.folder / "screen.png") as picture:
            self.assertEqual(picture.size, (32 * 8, 8 * 12))
            self.assertEqual(picture.getpixel((0, 0)), (0, 0, 80))
            glyphs = [tuple(picture.getpixel((code % 32 * 8 + x, code // 32 * 12 + y))
                            == (255, 128, 1) for y in range(12) for x in range(8))
                      for code in range(256)]
        self.assertEqual([code for code in range(256) if not any(glyphs[code])], [0, 32, 255])
        self.assertEqual(len(set(glyphs)), 254)


@needs_programs("clang", "wasm-ld")
class OneModuleInC(Case):
    def test_exported_variables_are_the_display(self):
        exports = [f"-Wl,--export={name}" for name in ("width", "height", "chars", "fg", "bg")]
        self.call("clang", "--target=wasm32", "-nostdlib", "-Wl,--no-entry", *exports,
                  self.write("cart.c", IN_C), "-o", "cart.wasm")
        game = self.build("cart.wasm")
        for script, screen in ("", "abc\n"), ("0 key=q", "aQ\n"), ("", "aaQ\n"):
            self.call(game, "--headless", "--frames", 1, "--input", self.write("input", script),
                      "--data-dir", "saves", "--screenshot", "screen.txt")
            self.assertEqual(self.read_text("screen.txt"), screen)


class Embers(Case):
    def test_its_replays_reach_both_endings(self):
        game = self.build(*EMBERS.glob("*.wat"))
        for name, ending in ("win", "You have won"), ("death", "You have died"):
            self.call(game, "--verify", EMBERS / "replays" / f"{name}.replay",
                      "--screenshot", "end.txt")
            self.assertIn(ending, self.read_text("end.txt"))
