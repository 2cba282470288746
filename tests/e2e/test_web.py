"""--target web: the page's module under Node, and the whole page in Chromium."""
import os
import zipfile

from support import BUILD, PROJECT
from support.cartridges import bundled_games
from support.shipping import NATIVE, SMALL_CART, not_under_sanitizers, unpack
from support.tally import SCRIPT, SOURCE, WIDER_SQUARE
from support.web import WebCase, needs_browser, needs_web
from support.wine import WINDOWS, WineCase, needs_wine

CARTS = PROJECT / "tests/carts"
FILES = PROJECT / "tests/files"
VERIFIED = (r"^Verified \d+ frames?\.( The next never finished\.)?\s*"
            r"((As recorded, t|T)he game .*)?$")
HOST = """#include <cartc/host.h>
%s
typedef struct { uint32_t count; } turnstile_t;
static uint32_t pass(turnstile_t *self) { return self->count += %s; }
CARTC_CLASS(turnstile, "turnstile", turnstile_t, "Counts.",
    METHOD(pass, pass, RETURNS(U32, "The count."), "Adds to it."),
    STATE(count, U32, "So far."))
"""
HOSTED_CART = """(module (import "turnstile" "pass" (func $pass (result i32))) (memory 1)
  (func (export "update") (i32.store (i32.const 0) (call $pass))))"""


class TallyPageCase(WebCase):
    def tally(self, *options, source=SOURCE):
        return self.assemble(source, "tally"), "--id", "tally", *options

    def record(self, game, frames):
        self.call(game, "--headless", "--input", self.write("play.input", SCRIPT),
                  "--frames", frames, "--record", "a.replay")


@needs_web
class SameBits(WebCase):
    def assert_same(self, cart, *options, frames=3, trap=""):
        """A native recording verifies in the page, which compares all its state."""
        options = cart, "--console=vectron", *options
        said = self.call(self.build(*options), "--headless", "--frames", frames,
                         "--record", "a.replay", status=3 if trap else 0).stderr
        self.assertIn(trap, said)
        verdict = self.verify_in_node(self.page(*options, "-O2"), "a.replay")
        self.assertRegex(verdict, VERIFIED)
        self.assertIn(trap, verdict)

    def cart(self, body, memory="1 1"):
        return self.write("cart.wat", f"""(module (memory {memory})
          (global $frame (mut i32) (i32.const 0))
          (func (export "update") {body}
            (global.set $frame (i32.add (global.get $frame) (i32.const 1)))))""")

    def test_floats_vectors_and_other_features(self):
        for name in "min-zero", "zero-sign", "vector-edges":
            with self.subTest(name):
                self.assert_same(CARTS / f"{name}.wat")
        self.assert_same(CARTS / "determinism.wat", frames=6)

    def test_an_access_traps_at_the_first_byte_outside(self):
        for memory, access in [("1 1", "(drop (i64.load offset=65520 (global.get $frame)))"),
                               ("1 9", "(i64.store offset=65520 (global.get $frame) "
                                       "(i64.const 1))")]:
            self.assert_same(self.cart(access, memory), frames=20, trap="on frame 9")
        self.assert_same(self.cart("(drop (i32.load offset=4294967295 (i32.const 9)))"),
                         trap="out of bounds")

    def test_memory_grows_to_its_limit(self):
        self.assert_same(self.cart("""(drop (memory.grow (i32.const 1)))
          (i32.store offset=131068 (i32.shl (global.get $frame) (i32.const 16)) (i32.const 7))""",
                                   "1 5"), frames=9, trap="on frame 4")

    def test_fuel_runs_out_on_the_same_frame(self):
        self.assert_same(self.cart("""(local $i i32) (loop (br_if 0 (i32.lt_u
          (local.tee $i (i32.add (local.get $i) (i32.const 1))) (global.get $frame))))"""),
                         "--fuel", 500, frames=600, trap="fuel")

    def test_the_browsers_own_limits_are_no_traps(self):
        deep = self.write("deep.wat", """(module (memory 1)
          (func $again (export "update") (call $again) (i32.store (i32.const 0) (i32.const 1))))""")
        self.call(self.build(deep, "--console=vectron"), "--headless", "--frames", 1,
                  "--record", "a.replay", status=3)
        self.assertIn("too little stack",
                      self.verify_in_node(self.page(deep, "--console=vectron"), "a.replay", 4))
        large = (self.cart("(drop (memory.grow (i32.const 20000)))", "1"), "--console=vectron",
                 "--max-memory=4G")
        self.call(self.build(*large), "--headless", "--frames", 1, "--record", "a.replay")
        self.assertIn("too little memory", self.verify_in_node(self.page(*large), "a.replay", 4))

    def test_a_host_class_runs_or_is_refused_by_name(self):
        cart = self.write("hosted.wat", HOSTED_CART)
        self.assert_same(cart, "--host", self.write("good.c", HOST % ("", "3")))
        for name, lines, step in [("threads.c", "#include <pthread.h>", "!!pthread_self()"),
                                  ("unlinked.c", "int fork(void);", "fork()"),
                                  ("plus.cpp", "", "1")]:
            result = self.cartc("build", cart, "--console=vectron", "--target=web",
                                "--host", self.write(name, HOST % (lines, step)), status=2)
            self.assertIn("host class turnstile cannot be compiled for the web", result.stderr)


@needs_web
class Building(TallyPageCase):
    def test_a_changed_game_no_longer_matches(self):
        self.record(self.build(*self.tally()), 200)
        page = self.page(*self.tally(source=SOURCE.replace(*WIDER_SQUARE)))
        self.assertIn("differs on frame 100", self.verify_in_node(page, "a.replay", status=1))

    def test_mistakes(self):
        cart = self.write("hello.wat", SMALL_CART)
        for command, text in [(["build", "--target=web", "--library"], "makes a page"),
                              (["run", "--target=web"], "only for cartc build and cartc package"),
                              (["build", "--replay=a"], "add --target web"),
                              (["build", "--target=web", "--replay",
                                FILES / "version1/grid.replay"], "for the grid console")]:
            self.assertIn(text, self.cartc(*command, cart, status=2).stderr)

    def test_a_package_has_its_page_at_the_top(self):
        result = self.cartc("package", *self.tally("--title=Tally", "--target=web"),
                            "--replays", FILES / "version1/tally.replay")
        self.assertIn("verified 1 replay on web", result.stderr)
        with zipfile.ZipFile(self.folder / "tally.zip") as archive:
            self.assertEqual(archive.namelist(), ["LICENCES.txt", "README.txt", "index.html"])
            self.assertRegex(archive.read("LICENCES.txt").decode(), r"(?s)wasi-libc.*jansson")


@needs_web
@needs_browser
class Playing(TallyPageCase):
    def test_by_keyboard_mouse_and_controller(self):
        title = "</title><script>alert(1)</script> &amp; {{module}}"
        (frames,) = self.visit("keyboard", self.page(*self.tally("--title", title)), title)
        game = self.build(*self.tally())
        result = self.call(game, "--verify", "played.replay")
        self.assertEqual((result.stdout, result.stderr),
                         (f"played.replay: verified {frames} frames\n", ""))
        self.assertIn("unreachable", self.call(game, "--verify", "trapped.replay").stdout)
        self.assertIn("interrupted", self.call(game, "--verify", "hung.replay", "--time-limit", 1,
                                               status=3).stderr)

    def test_by_touch(self):
        self.visit("touch", self.page(*self.tally()))

    def test_sixty_frames_a_second_on_any_display(self):
        self.visit("clock", self.page(*self.tally()))

    def test_no_picture_is_shown_without_its_glow(self):
        self.visit("glow", self.page(BUILD / "stardrift.wasm"))

    def test_in_a_frame_whose_storage_is_blocked(self):
        self.visit("sandbox", self.page(*self.tally()))

    def test_watching_a_replay(self):
        self.record(self.build(*self.tally()), 3000)
        self.visit("watch", self.page(*self.tally("--replay=a.replay")), "a.replay")

    def test_a_table_games_prompt(self):
        self.visit("prompt", self.page(BUILD / "outbreak.wasm"), "pass")
        self.assertIn('"pass"', self.cartc("inspect", "--script", "typed.replay").stdout)

    def test_keys_on_a_phone(self):
        self.visit("typing", self.page(CARTS / "version1/grid.wat"))
        self.assertRegex(self.cartc("inspect", "--script", "typed.replay").stdout,
                         r"(?s)shift.*key=q.*key=left.*key=z")


@needs_web
@needs_browser
class Replays(WebCase):
    def assert_verified(self, games, verdict):
        arguments = [file for page, replays in games for file in (page, *replays)]
        verdicts = self.visit("verify", *arguments)
        self.assertEqual(len(verdicts), len(arguments) - len(games))
        for text in verdicts:
            self.assertRegex(text, verdict)

    def test_bundled(self):
        games = [(self.page(*game.build_arguments, "-O2", name=game.name), game.replays)
                 for game in bundled_games()]
        self.assert_verified(games, r"^Verified \d+ frames")
        self.assertLess(len(self.read("stardrift.html")), 1_000_000)

    def test_stored(self):
        games = [(self.page(self.assemble(SOURCE, "tally"), name="tally"),
                  [FILES / "version1/tally.replay", FILES / "version2/tally.replay"])]
        for console, seats in ("vectron", 1), ("grid", 1), ("arena", 2), ("table", 1):
            cart = self.assemble((CARTS / f"version1/{console}.wat").read_text(), console)
            games.append((self.page(*[cart] * seats, name=console),
                          [FILES / f"version1/{console}.replay"]))
        self.assert_verified(games, VERIFIED)


@needs_web
@needs_browser
@needs_wine
@not_under_sanitizers
class EverySystem(WineCase, WebCase):
    def test_a_new_projects_packages_all_verify_a_browsers_recording(self):
        self.cartc("new", "coins", "--console", "wasm4", "--lang", "c")
        self.env["PATH"] = f"{BUILD}{os.pathsep}{self.env['PATH']}"
        self.cartc("package", cwd=self.folder / "coins")
        with zipfile.ZipFile(self.folder / "coins/coins-web.zip") as archive:
            page = archive.extract("index.html", self.folder)
        self.visit("record", page)
        linux = unpack(self.folder / f"coins/coins-{NATIVE}.tar.gz", self.folder / "linux")
        windows = unpack(self.folder / f"coins/coins-{WINDOWS}.zip", self.folder / "windows")
        self.assertRegex(self.verify_in_node(page, "played.replay"), VERIFIED)
        for game in [linux / "coins"], ["wine", windows / "coins.exe"]:
            result = self.call(*game, "--verify", "played.replay")
            self.assertIn("verified", result.stdout)
            self.assertNotIn("output only", result.stderr)
