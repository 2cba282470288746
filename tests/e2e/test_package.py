"""cartc package: what is in an archive, what it is called, and what is checked first."""
import configparser
import os
import re
import shlex
import shutil
import tarfile
import zipfile
from pathlib import Path

from PIL import Image

from support import BUILD, PROJECT, needs_programs
from support.arm import ARM, needs_arm
from support.desktop import DesktopCase, needs_desktop
from support.shipping import (NATIVE, SMALL_CART, PackagingCase, libraries_loaded,
                              needs_built_libraries, not_under_sanitizers, unpack)


def licence_headings(folder):
    text = (folder / "LICENCES.txt").read_text()
    return [heading for heading, line in re.findall(r"(?:^|\n\n)(.+)\n(=+)\n\n", text)
            if len(heading) == len(line)]


@not_under_sanitizers
@needs_built_libraries
class Archive(PackagingCase):
    def test_holds_the_game_and_its_papers(self):
        Image.new("RGB", (32, 32), "red").save(self.folder / "icon.png")
        self.write("art.txt", "\ufeffThe art is free.\r\n")
        self.write("how.txt", "Stay alive.")
        folder = self.package_small_cart("--icon", "icon.png", "--licence", "art.txt",
                                         "--readme", "how.txt")
        self.assertEqual(set(os.listdir(folder)),
                         {"hello", "hello.desktop", "hello.png", "README.txt", "LICENCES.txt"})
        self.assertLessEqual(len(self.read("game.tar.gz")), 1_500_000)
        self.assertIn(self.read("icon.png"), (folder / "hello").read_bytes())
        self.assertNotIn(".symtab", self.call("readelf", "--sections", folder / "hello").stdout)

        readme = (folder / "README.txt").read_text()
        self.assertTrue(readme.startswith("Hello\n=====\n\nStay alive.\n\nTo play"))
        self.assertRegex(readme, r"Player 1 Left +Left")
        self.assertNotIn("cartc", readme)
        self.assertIn(f"glibc 2.{max(self.glibc_needed(folder / 'hello'), 17)} or later", readme)
        self.assertRegex(readme, r"(?s)8 GiB.*ulimit -v")

        licences = (folder / "LICENCES.txt").read_text()
        self.assertTrue(licences.startswith("art\n===\n\nThe art is free.\n\n"))
        for holder in "cartc contributors", "Sam Lantinga", "Pavel Kalvoda", "Yann Collet":
            self.assertIn(holder, licences)

    def test_lists_only_the_libraries_that_are_linked_with_their_versions(self):
        headings = licence_headings(self.package_small_cart())
        self.assertRegex("\n".join(headings), r"(?m)^SDL2 2\.\d+\.\d+.*, (with|as) ")
        names = {heading.split()[0] for heading in headings}
        self.assertLessEqual({"cartc", "SDL2", "libcbor", "xxhash"}, names)
        self.assertFalse(names & {"expat", "libb64", "giflib"})
        arena = self.package(BUILD / "walker.wasm", "--title", "Bots", archive="bots.tar.gz")
        self.assertIn("expat", (heading.split()[0] for heading in licence_headings(arena)))
        table = self.package(BUILD / "outbreak.wasm", "--title", "Table", archive="table.tar.gz")
        self.assertNotIn("Sam Lantinga", (table / "LICENCES.txt").read_text())

    def test_a_built_game_too_needs_only_glibc(self):
        for name in libraries_loaded(self, self.build_wat(SMALL_CART)):
            self.assertRegex(name, r"ld-linux|^lib(c|m|dl|rt|pthread)\.so")

    def test_is_the_same_from_anywhere_and_names_no_path_here(self):
        archives = []
        for place, mask, zone in ("one", 0o022, "UTC"), ("another place", 0o077, "Asia/Tokyo"):
            cart = self.write(f"{place}/hello.wat", SMALL_CART)
            env = {**self.env, "XDG_CACHE_HOME": str(cart.parent / "cache"), "TZ": zone}
            host = shutil.copy(PROJECT / "docs/examples/achievements.c", cart.parent)
            for options in [], ["-o", "hello.zip"]:
                self.cartc("package", cart, "--title", "Hello", "--host", host, *options,
                           cwd=cart.parent, env=env, umask=mask)
            archives.append([(cart.parent / f"hello.{end}").read_bytes()
                             for end in ("tar.gz", "zip")])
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

    def test_a_mistake_leaves_earlier_files_untouched(self):
        cart = self.write("hello.wat", SMALL_CART)
        earlier = self.write("hello.tar.gz", "earlier")
        for options, words in (([], "needs --title"),
                               (["--title", "T", "--licence", "absent"], "absent: cannot read"),
                               (["--title", "T", "--licence", earlier], "would overwrite"),
                               (["--title", "T", "--readme", earlier], "would overwrite"),
                               (["--title", "T", "--readme",
                                 self.write("wide.txt", "Hi".encode("utf-16"))], "UTF-16"),
                               (["--title", "T", "-o", "a.html"], "is a .tar.gz or a .zip"),
                               (["--title", "T", "-o", "a.7z"], "is a .tar.gz or a .zip"),
                               (["--title", "T", "--replays", "absent"], "no such replay"),
                               (["--title", "T", "--target", "amiga"], "cannot build for"),
                               (["--title", "T", "--target", "amd64", "--target", "arm64",
                                 "-o", "a.zip"], "must name a folder"),
                               (["--title", "T", "-o", cart], "would overwrite")):
            self.assertIn(words, self.cartc("package", cart, *options, status=2).stderr)
        self.assertEqual((earlier.read_text(), cart.read_text()), ("earlier", SMALL_CART))


@not_under_sanitizers
@needs_built_libraries
class Release(PackagingCase):
    def setUp(self):
        super().setUp()
        self.cart = self.write("hello.wat", SMALL_CART)

    def release(self, *options, **more):
        return self.cartc("package", "-O0", self.cart, "--title", "Hello", *options, **more).stderr

    def record(self, name, cart):
        (self.folder / name).parent.mkdir(exist_ok=True)
        self.call(self.build_wat(cart), "--headless", "--frames", 3, "--record", name)

    def test_the_name_chooses_the_format(self):
        for name in "a.tgz", "b.TAR.GZ", "c.tar.gz.tmp", "d", "e-1.2":
            self.release("-o", name)
            self.assertEqual(self.read(name)[:2], b"\x1f\x8b", name)
        self.release("-o", "é.zip")
        self.assertTrue(zipfile.is_zipfile(self.folder / "é.zip"))
        game = unpack(self.folder / "é.zip", self.folder / "root") / "hello"
        self.assertEqual(self.call(game, "--headless", "--frames", 1).stderr, "hello\n")

    def test_a_folder_gets_one_archive_for_each_target(self):
        said = self.release("--target", NATIVE, "--target", NATIVE.upper(), "-o", "new/dist/")
        self.assertEqual(os.listdir(self.folder / "new/dist"), [f"hello-{NATIVE}.tar.gz"])
        self.assertIn(f"wrote new/dist/hello-{NATIVE}.tar.gz", said)
        self.assertEqual(self.cartc("package", "--help").stdout.count("--target"), 1)

    def test_a_replay_that_differs_stops_it(self):
        self.record("replays/good.replay", SMALL_CART)
        self.record("other.replay", SMALL_CART.replace("159", "100"))
        self.assertIn(f"verified 1 replay on {NATIVE}", self.release("--replays", "replays"))
        earlier = self.write("hello.tar.gz", "earlier")
        said = self.release("--replays", "replays", "--replays", "other.replay", status=1)
        self.assertRegex(said, f"(?s)other.replay fails on {NATIVE}, so nothing was written.*frame")
        self.assertEqual(earlier.read_text(), "earlier")

    @needs_arm
    def test_each_target_that_can_run_here_is_verified(self):
        self.record("replays/good.replay", SMALL_CART)
        options = "--target", NATIVE, "--target", ARM, "--replays", "replays", "-o", "dist"
        self.assertIn(f"verified 1 replay on {ARM}, under qemu-aarch64", self.release(*options))
        self.assertEqual(sorted(os.listdir(self.folder / "dist")),
                         [f"hello-{ARM}.tar.gz", f"hello-{NATIVE}.tar.gz"])

        shutil.rmtree(self.folder / "dist")
        tools = self.folder / "bin"
        tools.mkdir()
        for tool in Path("/usr/bin").iterdir():
            if tool.name != "qemu-aarch64":
                (tools / tool.name).symlink_to(tool)
        self.env["PATH"] = str(tools)
        emulator = self.write_program("bin/qemu-aarch64", "exit 1")
        self.assertIn(f"fails on {ARM}", self.release(*options, status=1))
        self.assertFalse((self.folder / "dist").exists())
        emulator.unlink()
        self.assertIn(f"not verified on {ARM}, because qemu-aarch64 is not on PATH",
                      self.release(*options))


@not_under_sanitizers
@needs_built_libraries
@needs_programs("gio", "desktop-file-validate")
class Launcher(PackagingCase):
    NAME = "-it's $a \\game 100%=é"

    def setUp(self):
        super().setUp()
        self.env.update(DBUS_SESSION_BUS_ADDRESS="disabled:", GIO_USE_VFS="local")
        Image.new("RGB", (32, 32), "red").save(self.folder / "icon.png")
        folder = self.package(self.write(f"{self.NAME}.wat", SMALL_CART), "--id", "hello",
                              "--title", "A\\B\nExec=x 100%", "--icon", "icon.png")
        self.game = folder / self.NAME
        self.launcher = folder / f"{self.NAME}.desktop"

    def read_entry(self, path):
        copy = shutil.copy(path, self.folder / "copy.desktop")
        self.call("desktop-file-validate", copy)
        entry = configparser.ConfigParser(interpolation=None)
        entry.read(path, "utf-8")
        return entry["Desktop Entry"]

    def stand_in_for_the_game(self):
        self.game.write_text("#!/bin/sh\necho started $#\n")

    def test_finds_the_game_from_a_path_or_a_uri(self):
        fields = self.read_entry(self.launcher)
        self.assertRegex(fields["Name"], r"^A\\\\B.+Exec=x 100%$")
        self.stand_in_for_the_game()
        link = self.folder / "menu.desktop"
        link.symlink_to(self.launcher)
        words = shlex.split(fields["Exec"].replace(r"\\", "\\").replace(r"\$", "$"))
        uri = self.launcher.as_uri()
        for location in (str(self.launcher), str(link), uri, uri.replace("///", "/"),
                         uri.replace("///", "//localhost/")):
            argv = [location if word == "%k" else word.replace("%%", "%") for word in words]
            self.assertEqual(self.call(*argv).stdout, "started 0\n")
        command = re.search(r"^  (\./.*)", (self.game.parent / "README.txt").read_text(), re.M)[1]
        self.assertEqual(self.call("sh", "-c", command, cwd=self.game.parent).stdout, "started 0\n")

    def test_gio_starts_it_from_its_folder_and_is_told_what_to_do_elsewhere(self):
        self.stand_in_for_the_game()
        result = self.call("gio", "launch", self.launcher, cwd=self.game.parent)
        self.assertEqual(result.stdout, "started 0\n")
        self.assertIn("--install-launcher", self.call("gio", "launch", self.launcher).stderr)

    def test_gio_starts_an_installed_one_from_anywhere(self):
        installed = self.folder / "data/applications/game-hello.desktop"
        self.assertIn(str(installed), self.call(self.game, "--install-launcher").stderr)
        icon = Path(self.read_entry(installed)["Icon"])
        self.assertEqual(icon.read_bytes(), self.read("icon.png"))
        odd = shutil.copy(self.game, self.folder / "new\nline")
        self.assertIn("plainer path", self.call(odd, "--install-launcher", status=2).stderr)
        self.stand_in_for_the_game()
        self.assertEqual(self.call("gio", "launch", installed, cwd="/").stdout, "started 0\n")


@not_under_sanitizers
@needs_built_libraries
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
        self.assertNotRegex(mappings, "lib(SDL2|cbor)")
        self.close()
