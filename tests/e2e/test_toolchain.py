"""The tools that a build uses, and its cache."""
import shutil
from concurrent.futures import ThreadPoolExecutor

from support import Case, needs_programs
from support.shipping import SMALL_CART


class ToolchainCase(Case):
    def setUp(self):
        super().setUp()
        self.cart = self.assemble(SMALL_CART)

    def build_and_play(self, *options, name="game"):
        game = self.build(self.cart, *options, name=name)
        self.assertEqual(self.call(game, "--headless", "--frames", 1).stderr, "hello\n")

    def put_on_path(self, name, script):
        self.write_program(f"bin/{name}", script)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"


class Tools(ToolchainCase):
    def refusal(self, *options, status=4):
        return self.cartc("build", self.cart, *options, status=status).stderr

    def test_version_names_the_tools_on_path(self):
        self.put_on_path("wasm2c", "echo 1.0.99")
        self.put_on_path("cc", "echo Some C 3; echo Copyright")
        lines = self.cartc("--version").stdout.splitlines()
        self.assertRegex(lines[0], r"^cartc \d+\.\d+\.\d+$")
        self.assertEqual(lines[1:3], [f"wasm2c: {self.folder}/bin/wasm2c, 1.0.99",
                                      f"C compiler: {self.folder}/bin/cc, Some C 3"])

    def test_only_a_clang_beside_the_systems_compiler_is_preferred(self):
        self.put_on_path("clang", "echo For WebAssembly alone")
        self.assertNotIn("For WebAssembly alone", self.cartc("--version").stdout)
        self.put_on_path("cc", "echo Some C 3")
        self.assertIn(f"C compiler: {self.folder}/bin/clang", self.cartc("--version").stdout)

    def test_a_missing_tool_is_named_with_how_to_get_it(self):
        self.assertIn("'no-such-cc' was not found", self.refusal("--cc", "no-such-cc"))
        compiler = shutil.which("cc")
        self.env["PATH"] = str(self.folder)
        self.assertIn("apt install wabt", self.cartc("--version").stdout)
        self.assertIn("apt install gcc", self.refusal())
        self.env["PATH"] = str(self.folder / "bin")
        self.put_on_path("cc", f'PATH=/usr/bin exec {compiler} "$@"')
        self.assertIn("apt install wabt", self.refusal())

    def test_a_tool_that_will_not_do_is_refused(self):
        self.assertIn("neither gcc nor clang", self.refusal("--cc", "true"))
        self.assertIn("are x86_64-linux-gnu, aarch64-linux-gnu, x86_64-windows-gnu and web",
                      self.refusal("--target", "arm64-apple-macos", status=2))
        self.put_on_path("wasm2c", "echo 1.0.27")
        self.assertIn("'1.0.27'; install WABT 1.0.32 or later", self.refusal())

    @needs_programs("gcc", "clang")
    def test_either_compiler_links(self):
        self.build_and_play("--cc", "gcc")
        self.build_and_play("--cc", "clang")


class Cache(ToolchainCase):
    def setUp(self):
        super().setUp()
        self.env["XDG_CACHE_HOME"] = str(self.folder / "cache")

    def cached_files(self, home="cache"):
        return [path for path in (self.folder / home / "cartc").rglob("*") if path.is_file()]

    def test_a_rebuild_starts_no_tool_until_one_changes(self):
        log = self.write("log", "")
        spy = f'echo "$0" >>{log}; exec {shutil.which("cc")} "$@"'
        self.put_on_path("cc", spy)
        self.build_and_play()
        log.write_text("")
        self.build_and_play()
        self.assertEqual(log.read_text(), "")
        self.put_on_path("cc", spy + " -DNEWER")
        self.build_and_play()
        self.assertNotEqual(log.read_text(), "")

    def test_concurrent_builds_share_a_cache_that_keeps_overflowing(self):
        self.env["CARTC_CACHE_SIZE"] = "1M"
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda i: self.build_and_play("--title", f"T{i % 3}", name=f"game{i}"),
                          range(6)))
        self.assertIn(sum(path.stat().st_size for path in self.cached_files()),
                      range(1, 2 ** 20 + 1))

    def test_every_entry_may_be_corrupt(self):
        self.build_and_play()
        self.assertTrue(self.cached_files())
        for path in self.cached_files():
            contents = path.read_bytes()
            path.write_bytes(bytes(len(contents) // 2) + contents[len(contents) // 2:])
        self.build_and_play()

    def test_the_cache_is_under_home_unless_that_cannot_be_written(self):
        self.env.update(XDG_CACHE_HOME="relative", HOME=str(self.folder / "home"))
        self.build_and_play()
        self.assertTrue(self.cached_files("home/.cache"))
        temporary = self.folder / "temporary"
        temporary.mkdir()
        self.env.update(HOME="/dev/null/home", TMPDIR=str(temporary))
        self.build_and_play()
        self.assertEqual(list(temporary.iterdir()), [])
