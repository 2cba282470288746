"""The WASM-4 console: a cart's life, its input, its bad arguments, tracing, the disk and sound."""
import array
import math
import struct
import wave

from support import BUILD, PROJECT
from support.wasm4 import MEMORY, PALETTE, Wasm4Case, by_mouse, cart, invoke
from support.wat import data


class Lifecycle(Wasm4Case):
    def test_entry_points_run_in_order_whatever_their_types(self):
        def says(address):
            return invoke("trace", address)
        game = self.build_wat(cart(f"""
            {data(8000, b"section.start._start._initialize.update.ctors".replace(b".", bytes(1)))}
            (func $section {says(8000)}) (start $section)
            (func (export "update") (param f32) (result i64) {says(8033)} (i64.const 1))
            (func (export "start") {says(8008)})
            (func (export "_initialize") {says(8021)})
            (func (export "_start") (result i32) {says(8014)} (i32.const 7))
            (func (export "__wasm_call_ctors") {says(8040)})""", "trace"))
        lines = self.play(game, 2).stderr.split()
        self.assertEqual(lines, ["section", "_start", "_initialize", "start", "update", "update"])

    def test_input_is_written_before_each_update_and_not_before_start(self):
        game = self.build_wat(cart(f"""
            {data(8000, b"%x %x %x")}
            (func $show (export "start") {invoke("tracef", 8000, 0x16)})
            (func (export "update")
              (call $show) (i32.store (i32.const 0x16) (i32.const 0x7777)))""", "tracef"))
        script = "0 a up\n1 p2:b p3:left p3:right p4:down mouse=-2,3 lmb mmb\n2 rmb"
        self.assertEqual(self.play(game, 3, script=script).stderr.splitlines(),
                         ["0 7fff7fff 0", "41 7fff7fff 0", "-7fcffe00 3fffe 5", "0 3fffe 2"])

    def test_the_framebuffer_is_cleared_unless_kept_and_outlasts_a_trap(self):
        game = self.build_wat(cart(f"""
            (global $x (mut i32) (i32.const 1))
            (func (export "start") {invoke("hline", 0, 0, 1)})
            (func (export "update")
              (call $hline (global.get $x) (i32.const 0) (i32.const 1))
              (global.set $x (i32.add (global.get $x) (i32.const 1)))
              (i32.store8 (i32.const 0x1f) (i32.load8_u (i32.const 0x16)))
              (if (i32.load8_u (i32.const 0x1e))
                (then (i32.store (i32.const 4) (i32.const 0)) unreachable)))""", "hline"))
        self.assertEqual(self.indices(self.picture(game, 1), 5), [0, 2, 0, 0, 0])
        self.assertEqual(self.indices(self.picture(game, 3, script="1 a"), 5), [0, 0, 2, 2, 0])
        trapped = self.picture(game, 9, "--self-check", script="2 lmb", status=3)
        self.assertEqual(self.indices(trapped, 5), [0, 0, 2, 0, 0])

    def test_data_segments_replace_the_first_palette_and_memory_never_grows(self):
        game = self.build_wat(f"""(module (import "env" "memory" (memory 0 65536))
            {data(4, struct.pack("<I", 0xff123456))}
            (func (export "update")
              (i32.store8 (i32.const 0xa0) (i32.and (memory.grow (i32.const 1)) (i32.const 12)))
              (i32.store8 (i32.const 0xa1) (memory.size))))""")
        picture = self.picture(game, 1)
        self.assertEqual([picture.getpixel((x, 0)) for x in (0, 1, 4)],
                         [(0x12, 0x34, 0x56), PALETTE[3], PALETTE[1]])

    def test_imports_link_by_name_alone(self):
        game = self.build_wat(f"""(module {MEMORY}
            (import "env" "blit" (func $blit (param i32 i32 i32 i32 i32)))
            (import "env" "hline" (func $hline (param i32 i32 i32 i32) (result i32)))
            {data(8000, bytes([0b01000000]))}
            (func (export "update")
              {invoke("blit", 8000, 0, 0, 3, 1)} (drop {invoke("hline", 4, 0, 2, 99)})))""")
        self.assertEqual(self.indices(self.picture(game, 1), 7), [2, 0, 2, 0, 2, 2, 0])

    def test_output_covers_pixels_palette_and_tones_but_no_ignored_bits(self):
        def variant(colour=0x123456, length=5, flags=0):
            return self.build_wat(cart(f"""(func (export "update")
                (i32.store (i32.const 16) (i32.const {colour}))
                {invoke("hline", 0, 0, length)} {invoke("tone", 440, 1, 50, flags)})""",
                                       "hline", "tone"))
        self.play(variant(), 2, "--record", "a.replay")
        self.call(variant(colour=0x7f123456, flags=256), "--verify", "a.replay")
        for change in ({"colour": 0x123457}, {"length": 6}, {"flags": 16}):
            with self.subTest(change):
                self.call(variant(**change), "--verify", "a.replay", status=1)


class Warnings(Wasm4Case):
    def warnings(self, source):
        return self.cartc("build", "-O0", "--console", "wasm4", self.assemble(source)).stderr

    def test_a_large_cart_builds_with_a_warning(self):
        filler = '(data (i32.const 8000) "' + "x" * 40000 + '")'
        self.assertEqual(self.warnings(cart(filler)).count("refuses"), 0)
        self.assertIn("runtime refuses one over 65536", self.warnings(cart(filler * 2)))

    def test_custom_sections_do_not_count_towards_the_size(self):
        filler = '(data (i32.const 8000) "' + "x" * 40000 + '")'
        custom = b"\0\x80\x80\x04" + b"\x0b.debug_info".ljust(65536)
        for code, is_refused in (filler, False), (filler * 2, True):
            plain = self.assemble(cart(code)).read_bytes()
            said = self.cartc("check", "--console", "wasm4", self.write("a.wasm", plain + custom))
            self.assertEqual("refuses" in said.stdout + said.stderr, is_refused)
            self.assertEqual(f" {len(plain)} bytes" in said.stdout + said.stderr, is_refused)

    def test_a_cart_with_its_own_memory_runs_cut_off(self):
        said = self.warnings("""(module (memory 1)
            (func (export "update") (i32.store8 (i32.const 0xa0) (i32.const 255))))""")
        self.assertIn("--import-memory", said)
        self.assertEqual(self.indices(self.picture(self.folder / "cart", 1), 2), [0, 0])


class BadArguments(Wasm4Case):
    BIG = 2 ** 31 - 1
    ALLOWED = [
        ("line", -BIG, -BIG, BIG, BIG - 1), ("oval", -BIG // 2, -BIG // 2, BIG, BIG),
        ("oval", 0, 0, BIG, -BIG), ("rect", BIG, BIG, BIG, BIG), ("hline", -BIG, 0, BIG),
        ("vline", 0, 0, BIG), ("blit", 65536, 0, 0, BIG, BIG, 15), ("text", 65535, 0, 0),
        ("blitSub", 9000, 0, 0, 8, 8, -BIG, BIG, -1, 1), ("text", 65536, 0, 0),
        ("textUtf8", 65536, 0, 0, 0), ("textUtf16", 65534, 3, 0, 0), ("diskr", 65536, BIG),
        ("diskw", 65536 - 1024, BIG), ("tone", -1, -1, -1, -1), ("tracef", 0, -1),
    ]
    TRAPPING = [
        ("blit", 65537, 0, 0, 0, 0, 0), ("blitSub", -1, 0, 0, 0, 0, 0, 0, 0, 0),
        ("text", 65537, 0, 0), ("textUtf8", 0, -1, 0, 0), ("textUtf8", 65535, 2, 0, 0),
        ("textUtf16", 1, 2, 0, 0), ("textUtf16", 0, -1, 0, 0), ("textUtf16", 65534, 4, 0, 0),
        ("diskr", 0, -1), ("diskr", 65537, 0), ("diskw", 0, -1), ("diskw", 65535, 2),
        ("trace", 65535), ("trace", 65536), ("traceUtf8", 65535, 2), ("traceUtf16", 0, -2),
        ("tracef", 65535, 0), ("tracef", 8000, 65533),
    ]

    def test_each_is_drawn_or_traps(self):
        calls = self.ALLOWED + self.TRAPPING
        game = self.build_wat(cart(
            data(65535, b"x") + data(8000, b"%d") + by_mouse(invoke(*call) for call in calls),
            *sorted({call[0] for call in calls})))
        for index, call in enumerate(calls):
            with self.subTest(call):
                self.play(game, 2, "--wav", "out.wav", script=f"0 mouse={index},0",
                          status=0 if call in self.ALLOWED else 3)


class Tracing(Wasm4Case):
    DOUBLES = {0.1: "0.1", -2.5: "-2.5", -0.0: "0", 100.0: "100", 1 / 3: "0.3333333333333333",
               1e21: "1e+21", 1.5e20: "150000000000000000000", 1e-6: "0.000001", 1.25e-7: "1.25e-7",
               5e-324: "5e-324", 0.1 + 0.2: "0.30000000000000004", math.nan: "NaN",
               -math.inf: "-Infinity", 2.0 ** -44: "5.684341886080802e-14"}

    def test_each_call_decodes_as_the_web_runtime_does(self):
        numbers = struct.pack("<iiiI", -2 ** 31, -31, 0x700e9, 8000) + struct.pack("<d", 1.5)
        doubles = struct.pack(f"<{len(self.DOUBLES)}d", *self.DOUBLES)
        game = self.build_wat(cart(f"""
            {data(8000, "café".encode("latin-1"))}
            {data(8100, "→ ".encode() + bytes([255]))}
            {data(8201, "a😀".encode("utf-16-le"))}
            {data(8300, b"%d %x %c %s %f 100%% %5d")} {data(8401, numbers)}
            {data(8500, b" ".join([b"%f"] * len(self.DOUBLES)))} {data(8600, doubles)}
            (func (export "update")
              {invoke("trace", 8000)} {invoke("traceUtf8", 8100, 5)}
              {invoke("traceUtf16", 8201, 7)} {invoke("tracef", 8300, 8401)}
              {invoke("tracef", 8500, 8600)})""", "trace", "traceUtf8", "traceUtf16", "tracef"))
        self.assertEqual(self.play(game, 1).stderr.splitlines(), [
            "café", "→ \ufffd", "a😀\ufffd", "-2147483648 -1f é café 1.5 100% %5d",
            " ".join(self.DOUBLES.values())])

    def test_newlines_and_tabs_print_as_themselves(self):
        text = data(8000, b"row one\nrow two\tend\r\x1b\n")
        game = self.build_wat(
            cart(f'{text} (func (export "update") {invoke("trace", 8000)})', "trace"))
        self.assertEqual(self.play(game, 1).stderr, "row one\nrow two\tend\\x0d\\x1b\n\n")


class Disk(Wasm4Case):
    """The cart shows what it read, then writes as many bytes as the mouse's x says."""

    def setUp(self):
        super().setUp()
        self.game = self.build_wat(cart(f"""
            {data(8000, b"%d %s")} {data(8104, struct.pack("<i", 9000))} {data(9000, b"......")}
            {data(10000, b"abcdefgh" * 200)}
            (func (export "start")
              (i32.store (i32.const 8100) (call $diskr (i32.const 9000) (i32.const 5)))
              {invoke("tracef", 8000, 8100)})
            (func (export "update")
              (if (i32.load8_u (i32.const 0x16))
                (then (drop (call $diskw (i32.const 10000) (i32.load16_s (i32.const 0x1a))))))
              (if (i32.load8_u (i32.const 0x1e)) (then unreachable)))""",
                                        "diskr", "diskw", "tracef"))

    def session(self, script="", *options, status=0):
        result = self.play(self.game, 3, "--data-dir", "saves", *options, script=script,
                           status=status)
        return result.stderr.splitlines()[0]

    def test_it_lasts_from_run_to_run_until_emptied(self):
        self.assertEqual(self.session("1 a mouse=3,0"), "0 ......")
        self.assertEqual(self.session("1 a mouse=9,0"), "3 abc...")
        self.assertEqual(self.session("1 a mouse=0,0"), "5 abcde.")
        self.assertEqual(self.session(), "0 ......")

    def test_a_trap_keeps_the_writes_of_earlier_frames_only(self):
        self.session("0 a mouse=2,0\n1 a mouse=4,0 lmb", status=3)
        self.assertEqual(self.session(), "2 ab....")

    def test_a_write_just_before_an_exit_is_kept(self):
        game = self.build_wat(cart(f"""
            (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
            {data(8000, b"bye")}
            (func (export "update") {invoke("diskw", 8000, 3)} {invoke("exit", 0)})""", "diskw"))
        self.play(game, 2, "--export-disk", "out.disk")
        self.assertEqual(self.read("out.disk"), b"bye")

    def test_official_disk_files_go_in_and_out(self):
        self.assertEqual(self.session("", "--import-disk", self.write("in.disk", "xy")), "2 xy....")
        self.assertEqual(self.session("1 a mouse=1500,0"), "2 xy....")
        self.session("", "--export-disk", "out.disk")
        self.assertEqual(self.read("out.disk"), b"abcdefgh" * 128)


class Sound(Wasm4Case):
    def test_a_wav_has_each_tone_s_pitch_envelope_and_pan(self):
        envelope = 10 | 10 << 8 | 10 << 16 | 10 << 24
        game = self.build_wat(cart(f"""(func (export "update")) (func (export "start")
            {invoke("tone", 600, envelope, 50 | 100 << 8, 8 | 16)}
            {invoke("tone", 57, 30, 100, 2 | 32 | 64)})""", "tone"))
        self.play(game, 60, "--wav", "out.wav")
        with wave.open(str(self.folder / "out.wav")) as sound:
            self.assertEqual(sound.getparams()[:4], (2, 2, 44100, 44100))
            samples = array.array("h", sound.readframes(44100))
        left, right = samples[0::2], samples[1::2]

        def hertz(side):
            return 2 * sum(a > 0 >= b for a, b in zip(side[:22050], side[1:]))

        def level(side, frame):
            return max(map(abs, side[frame * 735 - 100:frame * 735 + 100])) / 32767

        self.assertAlmostEqual(hertz(left), 600, delta=2)
        self.assertAlmostEqual(hertz(right), 220, delta=2)
        for frame, share in {5: 0.5, 10: 1, 15: 0.75, 25: 0.5, 35: 0.25, 41: 0}.items():
            self.assertAlmostEqual(level(left, frame), 0.15 * share, delta=0.003)
        self.assertAlmostEqual(level(right, 20), 0.25, delta=0.003)
        self.assertEqual(level(right, 31), 0)


class Owlets(Wasm4Case):
    def test_the_replays_reach_both_endings_and_the_best_score_is_kept(self):
        game = self.build(BUILD / "owlets.wasm")
        replays = PROJECT / "cartridges" / "owlets" / "replays"
        lost = self.call(game, "--headless", "--replay", replays / "loss-and-restart.replay")
        self.assertEqual(lost.stderr.count("The bats win."), 2)

        script = self.cartc("inspect", "--script", replays / "two-players-win.replay").stdout
        first_title = self.picture(game, 1, "--data-dir", "saves")
        won = self.play(game, 2260, "--data-dir", "saves", "--export-disk", "best", script=script)
        self.assertIn("The owlets win.", won.stderr)
        self.assertEqual(struct.unpack("<i", self.read("best")), (17880,))
        self.assertNotEqual(self.picture(game, 1, "--data-dir", "saves"), first_title)
