"""cartc package: what is in the archive, and that it runs where nothing else is."""
import configparser
import os
import re
import shlex
import shutil
import tarfile
import unittest
from pathlib import Path

from PIL import Image

from support import BUILD, CONSOLES, PROJECT, Case, needs_programs
from support.cartridges import bundled_games
from support.desktop import DesktopCase, needs_desktop
from support.shipping import SMALL_CART, libraries_loaded, not_under_sanitizers, unpack

GLIBC = re.compile(r"(.*/)?(ld-linux|libc\.|libm\.)")
needs_static_sdl2 = unittest.skipUnless(
    list(BUILD.glob("lib/cartc/*/window/libSDL2.a")), "build-tools/setup has not built SDL2")


class PackagingCase(Case):
    def package(self, *argv):
        """Returns the unpacked folder."""
        self.cartc("package", "-O0", *argv, "-o", "game.tar.gz")
        return unpack(self.folder / "game.tar.gz", self.folder / "root")

    def package_small_cart(self, *options, name="hello"):
        return self.package(self.write(f"{name}.wat", SMALL_CART), "--title", "Hello", *options)


@not_under_sanitizers
@needs_static_sdl2
class Archive(PackagingCase):
    def test_holds_the_game_and_its_papers(self):
        Image.new("RGB", (32, 32), "red").save(self.folder / "icon.png")
        self.write("art.txt", "\ufeffThe art is free.\r\n")
        self.write("how.txt", "Stay alive.")
        folder = self.package_small_cart("--icon", "icon.png", "--licence", "art.txt",
                                         "--readme", "how.txt")
        self.assertEqual({path.name for path in folder.iterdir() if ".so" not in path.name},
                         {"hello", "hello.desktop", "hello.png", "README.txt", "LICENCES.txt"})
        for path in self.folder / "game.tar.gz", folder / "hello":
            self.assertLessEqual(path.stat().st_size, 2_000_000)
        self.assertIn(self.read("icon.png"), (folder / "hello").read_bytes())
        self.assertNotIn(".symtab", self.call("readelf", "--sections", folder / "hello").stdout)

        readme = (folder / "README.txt").read_text()
        self.assertTrue(readme.startswith("Hello\n=====\n\nStay alive.\n\nTo play"))
        self.assertRegex(readme, r"Player 1 Left +Left")
        self.assertNotIn("cartc", readme)
        symbols = self.call("objdump", "-T", folder / "hello", *folder.glob("*.so*")).stdout
        newest = max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", symbols))
        self.assertIn(f"glibc 2.{newest} or later", readme)

        licences = (folder / "LICENCES.txt").read_text()
        self.assertTrue(licences.startswith("art\n===\n\nThe art is free.\n\n"))
        for holder in "cartc contributors", "Sam Lantinga", "Pavel Kalvoda", "Yann Collet":
            self.assertIn(holder, licences)

    def test_is_the_same_from_anywhere_and_names_no_path_here(self):
        archives = []
        for place, mask, zone in ("one", 0o022, "UTC"), ("another place", 0o077, "Asia/Tokyo"):
            cart = self.write(f"{place}/hello.wat", SMALL_CART)
            env = {**self.env, "XDG_CACHE_HOME": str(cart.parent / "cache"), "TZ": zone}
            host = shutil.copy(PROJECT / "docs/examples/achievements.c", cart.parent)
            self.cartc("package", cart, "--title", "Hello", "--host", host, cwd=cart.parent,
                       env=env, umask=mask)
            archives.append((cart.parent / "hello.tar.gz").read_bytes())
        self.assertTrue(archives[0] == archives[1])
        with tarfile.open(cart.parent / "hello.tar.gz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                contents = archive.extractfile(member).read()
                for path in self.folder, PROJECT, BUILD, "/tmp/tmp.", "cartc-libraries":
                    self.assertFalse(os.fsencode(path) in contents, f"{member.name} has {path}")

    def test_leaves_out_the_development_tools_unless_asked(self):
        game = self.package_small_cart() / "hello"
        usage = self.call(game, "--help").stdout
        self.assertNotIn("cartc", usage)
        for option in "--record", "--replay", "--verify":
            self.assertIn(option, usage)
        for option in "--serve", "--screenshot", "--save-state", "--input":
            self.assertIn(option, self.call(game, option, "x.png", status=2).stderr)
        self.assertFalse(b"NETSCAPE" in game.read_bytes(), "the GIF writer is linked")
        game = self.package_small_cart("--dev-tools") / "hello"
        self.call(game, "--headless", "--frames", 1, "--screenshot", "shot.png")
        self.assertTrue((self.folder / "shot.png").exists())

    def test_the_launcher_starts_the_game_whatever_its_name(self):
        name = "-it's $a \\game"
        folder = self.package(self.write(f"{name}.wat", SMALL_CART), "--title", "A\\B\nExec=x 100%")
        entry = configparser.ConfigParser(interpolation=None)
        entry.read(folder / f"{name}.desktop")
        fields = entry["Desktop Entry"]
        self.assertRegex(fields["Name"], r"^A\\\\B.+Exec=x 100%$")
        # Stands in for the game, which would open a window.
        (folder / name).write_text("#!/bin/sh\necho started\n")
        link = self.folder / "menu.desktop"
        link.symlink_to(folder / f"{name}.desktop")
        words = shlex.split(fields["Exec"].replace(r"\\", "\\").replace(r"\$", "$"))
        for location in str(link), link.as_uri():
            argv = [location if word == "%k" else word for word in words]
            self.assertEqual(self.call(*argv).stdout, "started\n")
        command = re.search(r"^  (\./.*)", (folder / "README.txt").read_text(), re.M)[1]
        self.assertEqual(self.call("sh", "-c", command, cwd=folder).stdout, "started\n")

    def test_a_mistake_leaves_earlier_files_untouched(self):
        cart = self.write("hello.wat", SMALL_CART)
        earlier = self.write("hello.tar.gz", "earlier")
        for options, words in (([], "needs --title"),
                               (["--title", "T", "--licence", "absent"], "absent: cannot read"),
                               (["--title", "T", "--licence", earlier], "would overwrite"),
                               (["--title", "T", "--readme", earlier], "would overwrite"),
                               (["--title", "T", "-o", "a.zip"], "is a .tar.gz"),
                               (["--title", "T", "-o", cart], "would overwrite")):
            self.assertIn(words, self.cartc("package", cart, *options, status=2).stderr)
        self.assertEqual((earlier.read_text(), cart.read_text()), ("earlier", SMALL_CART))


@not_under_sanitizers
@needs_static_sdl2
@needs_programs("unshare")
class BareRoot(PackagingCase):
    def add_glibc(self, root, executable):
        for name, path in libraries_loaded(self, executable).items():
            if GLIBC.match(name):
                (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, root / path[1:])

    def test_a_game_of_each_console_verifies_its_replays(self):
        root = self.folder / "root"
        enter = ["unshare", *(["--map-root-user"] if os.geteuid() else []), f"--root={root}"]
        if os.geteuid() and self.call("unshare", "--map-root-user", "true", status=None).returncode:
            self.skipTest("this user cannot change the root")
        games = bundled_games()
        self.assertEqual(len(games), len(CONSOLES))
        for game in games:
            with self.subTest(game.name):
                folder = self.package(*game.build_arguments, "--title", game.name)
                self.add_glibc(root, folder / folder.name)
                # With no /proc, the loader must be told where the executable is.
                env = {"LD_ORIGIN_PATH": f"/{folder.name}", "PATH": self.env["PATH"]}
                self.assertTrue(game.replays)
                for replay in game.replays:
                    shutil.copy(replay, root / "run.replay")
                    self.call(*enter, f"/{folder.name}/{folder.name}", "--verify", "/run.replay",
                              env=env)
            shutil.rmtree(root, ignore_errors=True)


@not_under_sanitizers
@needs_static_sdl2
@needs_desktop
class Window(DesktopCase, PackagingCase):
    def test_opens_under_its_own_name_without_the_systems_libraries(self):
        folder = self.package_small_cart()
        self.launch(folder / "hello")
        left, top, right, bottom = self.box
        self.box = (left, (top + bottom) // 2, right, bottom)  # below the hint about the keys
        self.wait_for(lambda: len(self.picture().getcolors()) > 1, "the line")
        self.assertEqual(self.xdotool("getwindowname", self.window), "Hello")
        mappings = Path(f"/proc/{self.game.pid}/maps").read_text()
        self.assertIn("libX11", mappings)
        for path in re.findall(r"/\S*lib(?:SDL2|cbor)\S*", mappings):
            self.assertEqual(Path(path).parent, folder)
        self.close()
