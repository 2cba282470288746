"""build-tools/NAME-corpus: on small carts of our own, and on real programs if they are at hand."""
import hashlib
import json
import os
import random
import sys
import unittest
from pathlib import Path

from PIL import Image

from support import CARTC, PROJECT, SHARED, Case, needs_shared
from support.arena import BLOCK, EAST, RESIGN, bot, scripted, step, tiled
from support.wasm4 import PALETTE, cart

sys.path.insert(0, str(PROJECT / "build-tools"))
from corpus import bots, rogue, vectron, wasm4  # noqa: E402
from corpus.game import Failure  # noqa: E402

EXPECTED = SHARED / "expected"
PROGRAMS = os.environ.get("CARTC_CORPUS")
needs_real_programs = unittest.skipUnless(PROGRAMS, "CARTC_CORPUS names no folder of real programs")


def start_of_hash(data):
    return hashlib.sha256(data).hexdigest()[:16]


class CorpusCase(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "carts").mkdir()

    def corpus(self, name, *options, carts="carts", status=0, build=("-O0",), **more):
        result = self.call(PROJECT / "build-tools" / f"{name}-corpus", carts, "--cartc", CARTC,
                           *options, "--", *build, status=status, **more)
        return result.stdout + result.stderr

    def check(self, name, table, status):
        self.write("play.input", "3 a key=a\n")
        return self.corpus(name, "--expected", self.write("table", table), "--input", "play.input",
                           "--frames", 5, "--sheet", "sheet.png", status=status)


class Wasm4(CorpusCase):
    def test_it_passes_what_matches_and_names_what_does_not(self):
        self.assemble(cart("""(func (export "update")
            (if (i32.load8_u (i32.const 0x16)) (then unreachable)))"""), "carts/traps")
        blank = start_of_hash(bytes(PALETTE[0]) * 160 * 160)

        def run(row, status):
            return self.check("wasm4", f"cart\tsha256\tf2\tf5\tnote\r\n{row}\r\n", status)

        self.assertEqual(run(f"traps.wasm\t\t{blank}\t-\ttrap@frame 3", 0),
                         "ok   traps.wasm: trap@frame 3\n1 passed, 0 failed; 1 were in the table\n")
        with Image.open(self.folder / "sheet.png") as picture:
            self.assertEqual(picture.getpixel((80, 80)), PALETTE[0])
        self.assertIn("after 2 frames differs", run("traps.wasm\t\t0123\t-\ttrap@frame 3", 1))
        self.assertIn("expected no trap, got trap@frame 3", run(f"traps.wasm\t\t{blank}\t-", 1))
        self.assertIn("not the file", run(f"traps.wasm\t0123\t{blank}\t-", 1))
        self.assertIn("not in the folder", run(f"other.wasm\t\t{blank}\t-", 1))


class Vectron(CorpusCase):
    # Draws the same line twice, and a second one while A is held. It traps on frame 7.
    CART = """(module
      (import "env" "clear" (func $clear (param i32)))
      (import "env" "getInput" (func $input (result i32)))
      (import "env" "setPosition" (func $move (param f32 f32)))
      (import "env" "drawLineTo" (func $line (param f32 f32)))
      (global $frame (mut i32) (i32.const 0))
      (func $first
        (call $move (f32.const 0.25) (f32.const 0))
        (call $line (f32.const 0.33333) (f32.const 1)))
      (func (export "update")
        (if (i32.eq (global.get $frame) (i32.const 7)) (then unreachable))
        (global.set $frame (i32.add (global.get $frame) (i32.const 1)))
        (call $clear (i32.const 0x102030ff))
        (call $first) (call $first)
        (if (call $input) (then (call $line (f32.const 0) (f32.const 0))))))"""

    def test_it_passes_what_matches_and_names_what_does_not(self):
        self.assemble(self.CART, "carts/lines")
        first, second = [0.25, 0, 0.3333, 1, "00ff00"], [0.3333, 1, 0, 0, "00ff00"]

        def run(frames, lines, status, background="102030"):
            scenes = {"1": {"background": "102030", "lines": [first]},
                      frames: {"background": background, "lines": lines}}
            return self.check("vectron", json.dumps({"lines.wasm": scenes}), status)

        self.assertIn("ok   lines.wasm: scenes compared: 2", run(4, [second, first], 0))
        self.assertIn("after 3 frames, the 00ff00 line from (0.3333, 1) to (0, 0) is missing",
                      run(3, [first, second], 1))
        self.assertIn("to (0, 0) is extra", run(4, [first], 1))
        self.assertIn("is missing", run(3, [[0.25, 0, 0.3335, 1, "00ff00"]], 1))
        self.assertIn("is missing", run(3, [[0.25, 0, 0.3333, 1, "00ff01"]], 1))
        self.assertIn("background is 102030, not 000000", run(3, [first], 1, "000000"))
        self.assertIn("FAIL lines.wasm: trap@frame 7", run(9, [first, second], 1))


class Rogue(CorpusCase):
    DISPLAY = r"""(module (memory (export "memory") 1)
      (global (export "width") i32 (i32.const 2)) (global (export "height") i32 (i32.const 1))
      (global (export "chars") i32 (i32.const 0))
      (global (export "fg") i32 (i32.const 8)) (global (export "bg") i32 (i32.const 16))
      (data (i32.const 0) "hi......" "\ff\03\02\01\ff\06\05\04" "\ff\09\08\07\ff\0c\0b\0a")
      (func (export "put") (param i32) (i32.store8 (i32.const 0) (local.get 0))))"""
    CODE = """(module (import "display" "put" (func $put (param i32)))
      (import "host" "rng" (func $rng (param i32 i32) (result i32)))
      (func (export "initialise") (param i32 i32 i32))
      (func (export "input") (param i32 i32) (call $put (call $rng (i32.const 6) (i32.const 10)))))
      """

    @staticmethod
    def row(seed, frames, text, last_blue=12):
        cells = bytes([text[0], 1, 2, 3, 7, 8, 9, text[1], 4, 5, 6, 10, 11, last_blue])
        return f"{seed}\t{frames}\t{start_of_hash(text)}\t{start_of_hash(cells)}\n"

    def run_rows(self, status, *rows):
        return self.check("rogue", "seed\tframes\ttext\tcells\n" + "".join(rows), status)

    def test_it_passes_what_matches_and_names_what_does_not(self):
        self.assemble(self.DISPLAY, "carts/display")
        self.assemble(self.CODE, "carts/code")
        # With seed 1, the first number from 6 to 10 is 10.
        right = [self.row(1, 0, b"hi"), self.row(1, 3, b"hi"), self.row(1, 4, b"\ni")]
        self.assertIn("ok   rogue: screens compared: 3", self.run_rows(0, *right))
        self.assertIn("with seed 2, the text after 4 frames differs",
                      self.run_rows(1, *right, self.row(2, 4, b"\ni")))
        self.assertIn("with seed 1, the colour after 4 frames differs",
                      self.run_rows(1, self.row(1, 4, b"\ni", last_blue=13)))

    def test_a_trap_fails_though_the_screen_matches(self):
        self.write("carts/display.wat", self.DISPLAY)
        self.write("carts/code.wat", self.CODE.replace("(call $put", "unreachable (call $put"))
        self.assertIn("with seed 1, trap@frame 3", self.run_rows(1, self.row(1, 4, b"hi")))


class Bots(CorpusCase):
    def run_rows(self, status, *rows):
        self.write("hall.tmj", json.dumps(tiled("######", "#@...#", "######")))
        return self.check("bots", "\n".join(["bot map seed turn x y", *rows]).replace(" ", "\t"),
                          status)

    def test_it_passes_what_matches_and_names_what_does_not(self):
        self.assemble(scripted(step(EAST), step(EAST), RESIGN), "carts/east")
        right = ["east hall 1 1 2 1", "east hall 1 2 3 1", "east hall 2 100 3 1"]
        self.assertIn("ok   east.wasm: positions compared: 3", self.run_rows(0, *right))
        self.assertIn("on hall with seed 1, after turn 3 it is at (3, 1), not (4, 1)",
                      self.run_rows(1, *right, "east hall 1 3 4 1"))
        self.assertIn("the map cave.tmj is not beside it", self.run_rows(2, "east cave 1 1 2 1"))

    def test_the_seed_reaches_the_bot(self):
        self.assemble(bot(f"""(i32.store (i32.const {BLOCK}) (select (i32.const 0x010206)
            (i32.const 4) (call $random (i32.const 0) (i32.const 2))))"""), "carts/dice")
        # The first random number is in the upper half with seed 1, and the lower with seed 2.
        self.assertIn("1 passed", self.run_rows(0, "dice hall 1 1 2 1", "dice hall 2 1 1 1"))

    def test_a_trap_fails_though_the_position_matches(self):
        self.assemble(bot("unreachable"), "carts/broken")
        self.assertIn("its status is trapped", self.run_rows(1, "broken hall 1 10 1 1"))


class TableFiles(CorpusCase):
    SAMPLES = {
        wasm4: "cart\tsha256\tf1\tnote\na.wasm\t01\t23\ttrap@frame 3\n",
        vectron: '{"a.wasm": {"1": {"background": "000000", "lines": [[0, 0.5, 1, 1, "00ff00"]]}}}',
        rogue: "seed\tframes\ttext\tcells\n1\t0\tab\tcd\n",
        bots: "bot\tmap\tseed\tturn\tx\ty\na\thall\t1\t10\t-3\t4\n",
    }

    def setUp(self):
        super().setUp()
        self.write("hall.tmj", "")

    def test_a_table_as_a_spreadsheet_saves_it_is_the_same(self):
        for module, text in self.SAMPLES.items():
            clean = module.read_table(self.write("table", text))
            header, newline, rest = text.partition("\n")
            saved = (header.title() if rest else header) + newline + rest + "\n\t\t\n"
            saved = "\ufeff" + saved.replace("\n", " \r\n")
            self.assertEqual(module.read_table(self.write("table", saved)), clean)

    def test_a_bad_table_is_refused_with_its_cause(self):
        for name, table, cause in [
            ("wasm4", "cart\tnote\na.wasm\n", "table: expected a column of pictures"),
            ("wasm4", self.SAMPLES[wasm4].encode("utf-16"), "table: it is not UTF-8"),
            ("rogue", "seed\tframes\ttext\tcells\n", "table: expected rows"),
            ("rogue", self.SAMPLES[rogue] + "\n1\t0\tab\n", "table:4: cells should be the start"),
            ("bots", self.SAMPLES[bots].replace("10", "ten"), "table:2: turn should be a whole"),
            ("vectron", "{\n]", "table:2: it is not JSON"),
            ("vectron", '{"a.wasm": {}}', "table: expected carts that each have a scene"),
            ("vectron", '{"a.wasm": {"1": {}}}', "table: expected scenes"),
        ]:
            with self.subTest(cause):
                self.assertRegex(self.check(name, table, 2), f"^{name}-corpus: .*{cause}")

    def test_damage_is_read_or_refused_and_never_crashes(self):
        dice = random.Random(1)
        for module, text in self.SAMPLES.items():
            refusals = 0
            for _ in range(300):
                data = bytearray(text.encode())
                for _ in range(dice.randint(1, 3)):
                    at = dice.randrange(len(data))
                    data[at:at + dice.randrange(3)] = dice.choices(b'\t\n\0\xff"[]{},-.9ef', k=1)
                try:
                    self.assertTrue(module.read_table(self.write("table", data)))
                except Failure:
                    refusals += 1
            self.assertTrue(0 < refusals < 300, module)


@needs_shared("expected")
class OriginalTables(CorpusCase):
    def test_wasm4_has_four_pictures_of_each_cart_unless_it_traps(self):
        table = wasm4.read_table(EXPECTED / "wasm4/frames.tsv")
        self.assertEqual(len(table), 99)
        for [row] in table.values():
            pictures = wasm4.picture_columns(row)
            self.assertEqual(list(pictures), [1, 60, 600, 1800])
            self.assertRegex(row["sha256"], "^[0-9a-f]{16}$")
            last = int(row["note"].removeprefix("trap@frame ") or 1800)
            for frames, picture in pictures.items():
                self.assertRegex(picture, "^-$" if frames > last else "^[0-9a-f]{16}$")

    def test_vectron_has_five_scenes_of_ten_carts(self):
        table = vectron.read_table(EXPECTED / "vectron/scenes.json")
        self.assertEqual([[scene.frames for scene in scenes] for scenes in table.values()],
                         [[1, 15, 25, 35, 60]] * 10)
        self.assertEqual(table["line.wasm"][0].lines, [vectron.Line((0.2, 0.2, 0.5, 0.5), 0xff00)])

    def test_rogue_has_the_same_frames_for_three_seeds(self):
        [rows] = rogue.read_table(EXPECTED / "rogue/screens.tsv").values()
        frames = sorted({int(row["frames"]) for row in rows})
        self.assertEqual((len(frames), frames[0], frames[-1]), (24, 0, 449))
        self.assertEqual([(row["seed"], int(row["frames"])) for row in rows],
                         [(seed, each) for seed in "123" for each in frames])

    def test_bots_has_every_map_seed_and_turn_of_four_bots(self):
        table = bots.read_table(EXPECTED / "bots/positions.tsv")
        self.assertEqual(sorted(table),
                         ["circler.wasm", "explorer.wasm", "statue.wasm", "wanderer.wasm"])
        for positions in table.values():
            self.assertEqual([(each.map.stem, each.seed, each.turn) for each in positions],
                             [(name, seed, turn) for name in ("cellar", "halls") for seed in (1, 2)
                              for turn in (10, 100, 1000, 5000)])


@needs_shared("expected")
@needs_real_programs
class RealProgramsCase(CorpusCase):
    def run_real(self, name, table, *options, **more):
        return self.corpus(name, "--expected", EXPECTED / name / table, *options,
                           carts=Path(PROGRAMS, name).resolve(), timeout=None, **more)


class RealWasm4(RealProgramsCase):
    def test_every_picture(self):
        said = self.run_real("wasm4", "frames.tsv", "--input", EXPECTED / "wasm4/play.input",
                             build=("-O0", "--font", EXPECTED / "wasm4/font.bin"))
        self.assertIn(" 0 failed; 99 were in the table", said)


class RealVectron(RealProgramsCase):
    def test_every_scene(self):
        said = self.run_real("vectron", "scenes.json", "--input", EXPECTED / "vectron/play.input")
        self.assertEqual(said.count("scenes compared: 5"), 10)


class RealRogue(RealProgramsCase):
    def test_every_screen(self):
        said = self.run_real("rogue", "screens.tsv", "--input", EXPECTED / "rogue/play.input")
        self.assertIn("screens compared: 72", said)


class RealBots(RealProgramsCase):
    def test_every_position(self):
        said = self.run_real("bots", "positions.tsv", build=("-O2",))
        self.assertEqual(said.count("positions compared: 16"), 4)
