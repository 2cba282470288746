"""A clone is built, installed and packed once; each test then uses it with the clone gone."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import PROJECT, Case, needs_programs
from support.shipping import (AS_ORDINARY_USER, SMALL_CART, libraries_loaded, not_under_sanitizers,
                              unpack)


def run(*argv):
    result = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == 0, f"{argv}\n{result.stdout[-4000:]}"


@not_under_sanitizers
@needs_programs("git", "cmake", "cpack", "dpkg")
@unittest.skipUnless((PROJECT / ".git").exists(), "this is not a git checkout")
class Installed(Case):
    @classmethod
    def setUpClass(cls):
        cls.made = Path(tempfile.mkdtemp(prefix="cartc-install-"))
        cls.addClassCleanup(shutil.rmtree, cls.made)
        clone = cls.made / "a clone"
        build = clone / "build"
        run("git", "clone", "--quiet", PROJECT.as_uri(), clone)
        # Unoptimised, which is several times quicker.
        run("cmake", "-S", clone, "-B", build, "-DCMAKE_BUILD_TYPE=None", "-DBUILD_TESTING=OFF",
            "-DCARTC_ARM=OFF", "-DCARTC_WINDOWS=OFF")
        run("cmake", "--build", build, "--parallel", str(os.cpu_count()))
        run("cmake", "--install", build, "--prefix", cls.made / "prefix")
        run("cpack", "--config", build / "CPackConfig.cmake", "-B", cls.made)
        shutil.rmtree(clone)

    def setUp(self):
        super().setUp()
        self.folder.chmod(0o777)
        # The system's tools alone, and a home that does not exist.
        self.env = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent"}

    def as_user(self, *argv):
        return self.call(*argv, **AS_ORDINARY_USER)

    def assert_works(self, cartc):
        self.write("cart.wat", SMALL_CART).chmod(0o644)
        self.as_user(cartc, "build", "cart.wat", "-O0")
        self.assertEqual(self.as_user("./cart", "--headless", "--frames", 1).stderr, "hello\n")

    def test_a_prefix_works_through_a_link(self):
        shutil.copytree(self.made / "prefix", self.folder / "prefix", symlinks=True)
        (self.folder / "cartc").symlink_to("prefix/bin/cartc")
        self.assert_works("./cartc")
        self.assertIn("MIT License", self.read_text("prefix/share/doc/cartc/copyright"))

    def test_the_header_and_the_python_package_are_installed(self):
        prefix = self.made / "prefix"
        self.call("cc", "-fsyntax-only", "-xc", prefix / "include/cartc/game.h")
        self.write("cart.wat", SMALL_CART)
        self.env["PYTHONPATH"] = str(prefix / "lib/python3/dist-packages")
        self.env["XDG_CACHE_HOME"] = str(self.folder / "cache")
        script = "import cartc; game = cartc.Game('cart.wat'); game.step(); print(game.take_log())"
        self.assertEqual(self.call(sys.executable, "-Bc", script).stdout, "hello\n\n")

    def test_the_tarball_works_after_moving_to_an_awkward_path(self):
        (archive,) = self.made.glob("*.tar.gz")
        prefix = unpack(archive, self.folder).rename(self.folder / "my tools, v'1 é")
        cartc = prefix / "bin/cartc"
        self.assert_works(cartc)
        for name, path in libraries_loaded(self, cartc).items():
            self.assertTrue(path.startswith(str(prefix)) or "ld-linux" in name or
                            name.split(".")[0] in ("libc", "libm"), path)
        self.as_user(cartc, "package", "cart.wat", "-O0", "--title", "Hello")
        self.as_user(cartc, "new", "fresh", "--console", "vectron", "--lang", "c")

    def test_the_deb_declares_what_it_needs_and_works_when_installed(self):
        (package,) = self.made.glob("*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        for name in "libc6 (>= 2.", "libc6-dev", "wabt (>= 1.0.32)", "gcc | clang":
            self.assertIn(name, depends)
        # A root of its own, with this system's list of packages to check those against.
        root = self.folder / "root"
        self.write("root/var/lib/dpkg/status", Path("/var/lib/dpkg/status").read_bytes())
        self.call("dpkg", f"--root={root}", f"--log={root}/log", "--force-not-root",
                  "--force-bad-path", "--install", package)
        self.assert_works(root / "usr/bin/cartc")

    def test_a_missing_runtime_is_reported(self):
        shutil.copytree(self.made / "prefix", self.folder / "prefix")
        shutil.rmtree(self.folder / "prefix/lib/cartc/include")
        cart = self.write("cart.wat", SMALL_CART)
        result = self.call("prefix/bin/cartc", "build", cart, status=4)
        self.assertIn("lib/cartc/include is missing", result.stderr)
