"""What cartc builds and packages for Windows. Running those games is for test_windows.py."""
import os
import re
import shutil
import struct
import unittest
import zipfile
from xml.etree import ElementTree

from PIL import Image

from support import BUILD, PROJECT, needs_programs
from support.shipping import NATIVE, RUNTIMES, SMALL_CART, PackagingCase, unpack

WINDOWS = "x86_64-windows-gnu"
SYSTEM_DLLS = set("advapi32 gdi32 imm32 kernel32 msvcrt ole32 oleaut32 setupapi shell32 user32 "
                  "version winmm".split())
needs_runtime = unittest.skipUnless(
    (RUNTIMES / WINDOWS).exists(), "there is no runtime for Windows: build-tools/setup --windows")


class WindowsPackagingCase(PackagingCase):
    def package_for_windows(self, *options, name="hello"):
        return self.package_small_cart("--target", WINDOWS, *options, name=name, archive="a.zip")

    def imported_dlls(self, game):
        headers = self.call("x86_64-w64-mingw32-objdump", "-p", game).stdout
        return {name.lower() for name in re.findall(r"DLL Name: (.+)\.dll", headers)}


@needs_runtime
class Archive(WindowsPackagingCase):
    def resources(self, game):
        """The first resource of each type and name, as Windows would find them."""
        self.call("x86_64-w64-mingw32-windres", "-i", game, "-o", "found.res")
        data, found = self.read("found.res"), {}
        while data:
            size, header_size, kind, name = struct.unpack_from("<II2xH2xH", data)
            found[kind, name] = data[header_size:header_size + size]
            data = data[(header_size + size + 3) // 4 * 4:]
        return found

    def test_holds_one_small_executable_that_needs_only_windows(self):
        self.cartc("package", self.write("hello.wat", SMALL_CART), "--title", "Hello",
                   "--target", WINDOWS)
        self.assertLessEqual(len(self.read("hello.zip")), 1_500_000)
        folder = unpack(self.folder / "hello.zip", self.folder / "root")
        self.assertEqual(set(os.listdir(folder)), {"hello.exe", "README.txt", "LICENCES.txt"})
        self.assertIn("kernel32", self.imported_dlls(folder / "hello.exe"))
        self.assertLessEqual(self.imported_dlls(folder / "hello.exe"), SYSTEM_DLLS)
        readme = (folder / "README.txt").read_text()
        self.assertRegex(readme, r"(?s)open hello\.exe.*Windows 10.*%APPDATA%\\hello")
        licences = (folder / "LICENCES.txt").read_text()
        self.assertIn("\nmingw-w64\n===", licences)
        self.assertNotRegex(licences, r"\n(expat|giflib|libb64) .*\n===")

    def test_build_names_the_game_exe_with_either_compiler(self):
        cart = self.write("hello.wat", SMALL_CART)
        for options in [], ["--cc", "clang"]:
            self.cartc("build", "-O0", cart, "--target", WINDOWS, *options,
                       "--host", PROJECT / "docs/examples/achievements.c")
            self.assertLessEqual(self.imported_dlls("hello.exe"), SYSTEM_DLLS)
            (self.folder / "hello.exe").unlink()
        result = self.cartc("build", cart, "--target", WINDOWS, "--cc", "gcc", status=2)
        self.assertIn(f"does not compile for {WINDOWS}", result.stderr)

    def test_the_icon_the_title_and_the_manifest_are_compiled_in(self):
        icon = Image.new("RGBA", (4, 2), "red")
        icon.putpixel((3, 1), (0, 0, 255, 255))
        icon.save(self.folder / "icon.png")
        title = 'É "🎮" \\n /* %s'
        folder = self.package_for_windows("--icon", "icon.png", "--title", title)
        found = self.resources(folder / "hello.exe")

        self.assertEqual(found[14, 1][4], 4, "the number of sizes")
        large = Image.frombytes("RGBA", (256, 256), found[3, 4][40:], "raw", "BGRA", 0, -1)
        self.assertEqual([large.getpixel(at) for at in ((0, 63), (0, 64), (191, 191), (192, 191))],
                         [(0, 0, 0, 0), (255, 0, 0, 255), (255, 0, 0, 255), (0, 0, 255, 255)])

        for key in "FileDescription", "ProductName":
            pattern = re.escape(key.encode("utf-16-le")) + b"\0+"
            self.assertRegex(found[16, 1], pattern + re.escape(f"{title}\0".encode("utf-16-le")))

        manifest = ElementTree.fromstring(found[24, 1])
        self.assertEqual([manifest.findtext(f".//{{*}}{name}")
                          for name in ("activeCodePage", "longPathAware", "dpiAwareness")],
                         ["UTF-8", "true", "PerMonitorV2, PerMonitor"])
        self.assertEqual(manifest.find(".//{*}supportedOS").get("Id"),
                         "{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}")

    def test_a_warning_about_the_cart_is_given_once_for_all_targets(self):
        cart = self.write("text.wat", SMALL_CART.replace('"line"', '"textUtf8"'))
        said = self.cartc("package", "-O0", cart, "--title", "Hello", "--target", NATIVE,
                          "--target", WINDOWS).stderr
        self.assertEqual(said.count("--font"), 1)

    def test_names_are_ones_that_windows_can_unpack(self):
        for name, legal in ("Con.v2", "game-Con.v2"), ("what? é.", "what_ é_"):
            self.package_for_windows(name=name)
            with zipfile.ZipFile(self.folder / "a.zip") as archive:
                self.assertIn(f"{legal}/{legal}.exe", archive.namelist())

    def test_is_the_same_from_anywhere_and_names_no_path_here(self):
        archives = []
        for place, mask, zone in ("one", 0o022, "UTC"), ("another place", 0o077, "Asia/Tokyo"):
            cart = self.write(f"{place}/hello.wat", SMALL_CART)
            env = {**self.env, "XDG_CACHE_HOME": str(cart.parent / "cache"), "TZ": zone}
            host = shutil.copy(PROJECT / "docs/examples/achievements.c", cart.parent)
            self.cartc("package", cart, "--title", "Hello", "--host", host, "--target", WINDOWS,
                       cwd=cart.parent, env=env, umask=mask)
            archives.append((cart.parent / "hello.zip").read_bytes())
        self.assertTrue(archives[0] == archives[1])
        game = (unpack(cart.parent / "hello.zip", self.folder / "root") / "hello.exe").read_bytes()
        for path in self.folder, PROJECT, BUILD, "/tmp/tmp.", "cartc-libraries":
            self.assertFalse(os.fsencode(path) in game, path)


@needs_runtime
@needs_programs("wine")
class Verifying(WindowsPackagingCase):
    def test_one_command_verifies_and_writes_both_archives(self):
        self.env.setdefault("WINEPREFIX", str(BUILD / "wine"))
        cart = self.write("hello.wat", SMALL_CART)
        self.call(self.build(cart), "--headless", "--frames", 3, "--record", "é 1.replay")
        said = self.cartc("package", "-O0", cart, "--title", "Hello", "--replays", "é 1.replay",
                          "--target", NATIVE, "--target", WINDOWS).stderr
        self.assertIn(f"verified 1 replay on {WINDOWS}, under wine", said)
        self.assertEqual({path.name for path in self.folder.glob("hello-*")},
                         {f"hello-{NATIVE}.tar.gz", f"hello-{WINDOWS}.zip"})

        self.write("hello.wat", SMALL_CART.replace("159", "100"))
        said = self.cartc("package", "-O0", cart, "--title", "Hello", "--replays", "é 1.replay",
                          "--target", WINDOWS, status=1).stderr
        self.assertRegex(said, f"(?s)fails on {WINDOWS}.*frame")
        self.assertFalse((self.folder / "hello.zip").exists())
