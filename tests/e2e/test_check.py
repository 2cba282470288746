"""What `cartc check`, and a build before its C compiler runs, say about a cart."""
from support import BUILD, Case, binary
from support.binary import HEADER, section
from support.scenes import TRACE

UPDATE = '(func (export "update"))'


class CheckCase(Case):
    def check(self, source, *options, status=2):
        """Text is the inside of a module; bytes are a whole one. Returns all that was said."""
        is_text = isinstance(source, str)
        name = "cart.wat" if is_text else "cart.wasm"
        self.write(name, f"(module {source})" if is_text else source)
        result = self.cartc("check", name, *options, status=status)
        return result.stdout + result.stderr


class Fit(CheckCase):
    def test_the_console_is_detected(self):
        for console, source in (
                ("vectron", f'(memory (export "memory") 1) {UPDATE}'),
                ("vectron", '(import "env" "memory" (memory 1)) (import "env" "push" (func))'),
                ("vectron", f"{TRACE} {UPDATE}"),
                ("wasm4", f'(import "env" "memory" (memory 1 1)) {UPDATE}'),
                ("wasm4", '(import "env" "trace" (func (param i32)))')):
            self.assertEqual(self.check(source, status=0),
                             f"cart.wat: fits the {console} console\n")
        for console, name in ("arena", "walker"), ("table", "outbreak"):
            said = self.cartc("check", BUILD / f"{name}.wasm").stdout
            self.assertIn(f"fits the {console} console", said)

    def test_the_console_can_be_chosen(self):
        self.assertRegex(self.check(""), "cart.wat: no console knows .* --console")
        self.assertIn("fits the wasm4", self.check(UPDATE, "--console", "wasm4", status=0))
        self.assertRegex(self.check(UPDATE, "--console", "vectrex"), "vectrex.*vectron")

    def test_every_mistake_is_listed_and_a_build_starts_no_compiler(self):
        said = self.check("""
            (import "env" "drawLine" (func (param f32 f32)))
            (import "gfx" "setColor" (func (param i32)))
            (import "env" "setPosition" (func (param f64 i32) (result i32)))
            (import "wasi_snapshot_preview1" "fd_writ" (func))
            (import "wasi_snapshot_preview1" "proc_exit" (func))
            (import "env" "width" (global i32))
            (func (export "update") (param i32))
            (global (export "init") i32 (i32.const 0))""")
        unknown = "is unknown to the vectron console; did you mean"
        self.assertEqual([line.removeprefix("cartc: cart.wat: ") for line in said.splitlines()], [
            f"import env.drawLine {unknown} env.drawLineTo?",
            f"import gfx.setColor {unknown} env.setColor?",
            "import env.setPosition is (f64, i32) -> i32, but should be (f32, f32) -> ()",
            f"import wasi_snapshot_preview1.fd_writ {unknown} wasi_snapshot_preview1.fd_write?",
            "import wasi_snapshot_preview1.proc_exit is () -> (), but should be (i32) -> ()",
            "import env.width is a global that no console offers; if another module exports it, "
            "add that module's file to the command",
            "export init is a global, but should be a function",
            "export update is (i32) -> (), but should be () -> ()",
            "cartc: 8 mistakes for the vectron console; --console chooses another"])
        self.assertEqual(self.cartc("build", "cart.wat", "--cc", "absent", status=2).stderr, said)

    def test_a_name_that_is_like_none_gets_no_suggestion(self):
        for name in "pthread_create", "cos":
            self.assertIn(f"import env.{name} is unknown to the vectron console\n",
                          self.check(f'(import "env" "{name}" (func)) {UPDATE}'))
        self.assertIn("is unknown", self.check(
            f'(import "wasi_snapshot_preview1" "unsupported" (func (result i32))) {UPDATE}'))

    def test_a_missing_export_is_named_beside_its_near_miss(self):
        self.assertIn("missing export: the arena console needs a function named tick(i32) -> (); "
                      "it exports Tik", self.check('(func (export "Tik"))', "--console=arena"))

    def test_a_bot_is_not_told_to_add_another_module(self):
        said = self.check('(import "lib" "size" (global i32)) (import "lib" "pathfind" (func))',
                          "--console=arena")
        self.assertIn("import lib.size is a global that no console offers\n", said)
        self.assertNotIn("another module", said)

    def test_wasm4_says_how_to_link_for_its_one_page(self):
        self.assertRegex(self.check(f'(import "env" "memory" (memory 2)) {UPDATE}'),
                         "asks for 2 pages.* --initial-memory=65536")

    def test_a_flood_of_mistakes_is_counted_but_not_listed(self):
        names = [b"n%d" % i for i in range(20000)]
        lines = self.check(HEADER + section(binary.TYPES, [binary.NOTHING_TO_NOTHING]) +
                           binary.function_imports(b"env", names), "--console=vectron").splitlines()
        self.assertEqual(lines[100:], ["cartc: 20000 mistakes for the vectron console"])

    def test_names_stay_text(self):
        said = self.check(f'(import "\\1b[2J" "a\\0a%s\\00" (func)) {UPDATE}')
        self.assertEqual(len(said.splitlines()), 2)
        self.assertTrue(said.replace("\n", "").isprintable(), said)
        self.assertIn("%s", said)


class IdleExports(CheckCase):
    def warnings(self, source, console="vectron"):
        said = self.check(source, f"--console={console}", status=0)
        return [line.removeprefix("cartc: cart.wat: warning: export ")
                for line in said.splitlines() if "warning: export" in line]

    def test_a_near_miss_is_warned_of(self):
        for name, meant in (("Update", "update"), ("udpate", "update"), ("_update", "update"),
                            ("_Z6updatev", "update"), ("INIT", "init")):
            self.assertEqual(self.warnings(f'(func (export "{name}"))'),
                             [f"{name} is never called; did you mean {meant}?"])

    def test_other_names_are_not(self):
        for source in (f'{UPDATE} (func (export "Update"))', '(func (export "_start"))',
                       '(func (export "restart")) (func (export "rotate"))',
                       '(global (export "Start") i32 (i32.const 0))'):
            self.assertEqual(self.warnings(source, "wasm4"), [], source)

    def test_draw_is_warned_of_unless_the_cart_uses_it(self):
        draw = '(func $draw (export "draw"))'
        self.assertEqual(self.warnings(draw + UPDATE), [
            "draw is never called; the vectron console has no draw, so call it from update"])
        for use in ('(func (export "update") (call $draw))', '(export "update" (func $draw))',
                    f"(table funcref (elem $draw)) {UPDATE}"):
            self.assertEqual(self.warnings(draw + use), [], use)
        self.write("art.wat", f"(module {draw})")
        self.assertNotIn("warning", self.check(
            '(import "art" "draw" (func $draw)) (func (export "update") (call $draw))', "art.wat",
            status=0))


class Files(CheckCase):
    def test_what_is_not_a_module_is_named_for_what_it_is(self):
        for contents, reason in (
                (b"", "the file is empty"),
                (b"\x7fELF\2\1\1\0", "not a WebAssembly module\n"),
                (b"\xef\xbb\xbf (module)", "not a WebAssembly module; .* the extension .wat"),
                (b"\0as", "the file is truncated"),
                (binary.cart()[:-1], "not a valid module: the file is truncated"),
                (b"\0asm\x0d\0\1\0", "this is a component"),
                (b"\0asm\2\0\0\0", "unknown WebAssembly version 2"),
                (binary.cart(b"\x42\0\x45"), r".*expected i32 but found i64 \(at byte \d+, in f")):
            with self.subTest(reason):
                self.assertRegex(self.check(contents), f"^cartc: cart.wasm: {reason}")

    def test_a_file_that_cannot_be_read_is_named(self):
        self.write("folder.wasm/inside", "")
        for name in "absent.wasm", "folder.wasm":
            self.assertIn(name, self.cartc("check", name, status=2).stderr)

    def test_an_unsupported_feature_is_named(self):
        for feature, source in (
                ("threads.*not deterministic", "(memory 1 1 shared)"),
                ("threads.*not deterministic", binary.cart(b"\xfe\x03\0")),
                ("relaxed SIMD.*not deterministic", binary.cart(b"\xfd\x80\x02")),
                ("threads", HEADER + section(binary.TYPES, [b"\x65\x5f\0"])),
                ("64-bit memory", "(memory i64 1)"),
                ("64-bit memory", HEADER + section(binary.TABLES, [b"\x70\x04\0"])),
                *(("wide arithmetic", binary.cart(bytes([0xfc, code]))) for code in range(19, 23)),
                ("custom page sizes", HEADER + section(binary.MEMORIES, [b"\x08\0\0"])),
                ("stack switching", HEADER + section(binary.TYPES, [b"\x5d\0"])),
                ("half-precision floats", binary.cart(b"\xfd\xa0\x02")),
                ("string references", binary.cart(b"\xfb\x80\x01")),
                ("custom descriptors", HEADER + section(binary.TYPES, [b"\x4d\0\x5f\0"]))):
            with self.subTest(feature):
                self.assertRegex(self.check(source), f"unsupported WebAssembly feature: {feature}")


class Limits(CheckCase):
    def test_a_module_has_at_most_64_mib(self):
        with self.write("huge.wasm", HEADER).open("ab") as file:
            file.truncate((64 << 20) + 1)
        self.assertRegex(self.cartc("check", "huge.wasm", status=2).stderr, "huge.wasm.* 64 MiB")

    def test_the_first_memory_is_within_the_limit(self):
        self.check(f"(memory 4096) {UPDATE}", status=0)
        source = f"(memory 4097) {UPDATE}"
        self.assertRegex(self.check(source), "over the limit of 256 MiB.* --max-memory")
        self.check(source, "--max-memory", "257M", status=0)
        self.assertIn("limit of 64 MiB", self.check("(memory 1025)", "--console=arena"))

    def test_tables_have_a_million_elements_between_them(self):
        self.check(f"(table 999999 funcref) (table 1 externref) {UPDATE}", status=0)
        self.assertIn("1000001 elements, over the limit of 1000000",
                      self.check(f"(table 999999 funcref) (table 2 externref) {UPDATE}"))

    def test_each_limit_of_a_function_is_exact(self):
        for most, things, make in (
                (50000, "locals", lambda n: binary.cart(local_count=n)),
                (50000, "values on a", lambda n: binary.cart(b"\x41\0" * n + b"\x1a" * n)),
                (7000, "nested blocks", lambda n: binary.cart(binary.BLOCK * n + binary.END * n)),
                (1000, "nested loops and ifs", lambda n: binary.cart(
                    binary.LOOP + (binary.BLOCK + binary.IF_GLOBAL) * (n - 1) +
                    binary.END * (2 * n - 1))),
                (7000, "nested blocks", lambda n: binary.cart(  # a try counts as two
                    b"\x06\x40" + binary.BLOCK * (n - 2) + binary.END * (n - 1))),
                (1000, "parameters", lambda n: f"(func (param {'i32 ' * n})) {UPDATE}"),
                (100, "tables", lambda n: "(table 0 funcref)" * n + UPDATE),
                (100, "memories", lambda n: "(memory 0)" * n + UPDATE)):
            with self.subTest(things):
                self.check(make(most), status=0)
                self.assertIn(f"over the limit of {most} {things}", self.check(make(most + 1)))
