"""`cartc new`, its Makefile, the tutorial and the CMake package, used as a new author would."""
import os
import re
import shutil
import tarfile

from support import BUILD, PROJECT, needs_programs
from support.guest_tools import EXAMPLES
from support.shipping import not_under_sanitizers
from support.templates import ProjectCase

HOST = """#include <cartc/host.h>
#include "my parts/level #1.h"
CARTC_CLASS(box, "box", int, "A box.", CONSTANT(SIZE, BOX_SIZE, "How big."),
            INLINE(shake, VOID, "Shakes it.", BODY()))
"""


class HostFileCase(ProjectCase):
    def check_bindings_follow_headers(self, project, bindings, build):
        self.write(project / "box.c", HOST)
        for size in 1111, 2222:
            header = self.write(project / "my parts" / "level #1.h", f"#define BOX_SIZE {size}\n")
            build()
            self.assertIn(str(size), bindings.read_text())
        written = bindings.stat().st_mtime_ns
        build()
        self.assertEqual(bindings.stat().st_mtime_ns, written)
        header.unlink()
        self.write(project / "box.c", re.sub('#include ".*', "#define BOX_SIZE 3333", HOST))
        build()
        self.assertIn("3333", bindings.read_text())


@needs_programs("make", "clang", "wasm-ld")
class Rebuilding(HostFileCase):
    def new_with_host(self):
        settings = self.new("vectron") / "cart.ini"
        settings.write_text(settings.read_text().replace("# host = dev.c", "host = box.c"))
        return settings.parent

    def test_bindings_follow_a_host_files_headers(self):
        project = self.new_with_host()
        self.check_bindings_follow_headers(project, project / "vectron.h",
                                           lambda: self.make(project))

    def test_bindings_are_made_again_when_what_they_came_from_is_unknown(self):
        project = self.new_with_host()
        self.write(project / "box.c", HOST)
        for size in 1111, 2222:
            self.write(project / "my parts" / "level #1.h", f"#define BOX_SIZE {size}\n")
            self.make(project)
            self.make(project, "clean")
        self.assertIn("2222", (project / "vectron.h").read_text())

    def test_the_cart_follows_a_header_in_a_folder(self):
        project = self.new("vectron")
        source = project / "game.c"
        source.write_text('#include "parts/mine.h"\n' + source.read_text())
        self.write(project / "parts" / "mine.h", "")
        self.make(project)
        self.write(project / "parts" / "mine.h", "#error changed\n")
        self.assertIn("changed", self.make(project, status=2))


class Refusals(ProjectCase):
    def test_no_file_is_overwritten(self):
        self.write("taken/README.md", "mine")
        (self.folder / "linked").mkdir()
        (self.folder / "linked" / "game.c").symlink_to("../nowhere")
        for folder, name in (("taken", "README.md"), ("linked", "game.c")):
            result = self.cartc("new", folder, "--console", "vectron", status=2)
            self.assertIn(f"{name} exists already", result.stderr)
            self.assertEqual(os.listdir(self.folder / folder), [name])
        self.assertEqual((self.folder / "taken" / "README.md").read_text(), "mine")
        self.assertFalse((self.folder / "nowhere").exists())

    def test_other_files_may_be_there(self):
        notes = self.write("début: моя игра/notes.txt", "mine")
        self.cartc("new", ".", "--console", "grid", cwd=notes.parent)
        self.assertIn("NAME = début-моя-игра\n", (notes.parent / "Makefile").read_text())

    def test_bad_usage_writes_nothing(self):
        self.write("file", "")
        for arguments, message in [
            (("game",), "usage: cartc new"),
            (("game", "--console", "nes"), "no console 'nes'"),
            (("game", "--console", "arena", "--lang", "wat"), "assemblyscript c go rust zig"),
            (("file/game", "--console", "grid"), "file"),
        ]:
            self.assertIn(message, self.cartc("new", *arguments, status=2).stderr)
        self.assertEqual(os.listdir(self.folder), ["file"])


@needs_programs("make", "clang", "wasm-ld")
@not_under_sanitizers
class Tutorial(ProjectCase):
    def test_every_step_as_written(self):
        """Runs each `$ ` line of the page, and looks for the lines that it shows as output."""
        page = (PROJECT / "docs" / "tutorial.md").read_text()
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page, re.M)
        self.assertGreater(len(steps), 8)
        self.env.setdefault("WINEPREFIX", str(BUILD / "wine"))
        folder = self.folder
        for command, shown in steps:
            if command.startswith("cd "):
                folder /= command[3:]
                continue
            result = self.call("sh", "-c", command, cwd=folder, status=None)
            said = result.stdout + result.stderr
            self.assertEqual(result.returncode, 3 if "divide by" in shown else "FAIL" in shown,
                             f"{command}\n{said}")
            for line in shown.splitlines():
                self.assertRegex(said, ".*".join(map(re.escape, line.split("..."))), command)
        targets = self.cartc("--version").stdout.splitlines()[-1]
        archives = sorted([*folder.glob("*.tar.gz"), *folder.glob("*.zip")])
        self.assertEqual(len(archives), 1 + ("windows" in targets) + ("web" in targets))
        for archive in archives:
            self.assertIn(f"`{archive.name.replace('aarch64', 'x86_64')}`", page)
        with tarfile.open(*folder.glob("*.tar.gz")) as archive:
            self.assertIn("coins", [os.path.basename(name) for name in archive.getnames()])


@needs_programs("cmake", "ctest", "make", "clang", "wasm-ld")
class CMakePackage(HostFileCase):
    def configure(self, arguments, *options, folder="out"):
        """For the project in coins/."""
        prefix = self.folder / "installed"
        if not prefix.exists():
            self.call("cmake", "--install", BUILD, "--prefix", prefix)
        self.write("coins/CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
            project(coins NONE)
            find_package(cartc REQUIRED)
            enable_testing()
            cartc_add_cart(coins CONSOLE vectron SOURCES game.c {arguments})""")
        self.call("cmake", "-S", "coins", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options)

    def test_promised_replays_that_are_missing_fail_a_test(self):
        (self.new("vectron", name="coins") / "replays" / "first.replay").unlink()
        for replays in "replays", "${nothing}":
            self.configure(f"REPLAYS {replays}")
            self.call("cmake", "--build", "out")
            said = self.call("ctest", "--test-dir", "out", "--output-on-failure", status=8).stdout
            self.assertRegex(said, r"coins\.replays .*Failed.*\n.*replay")

    @needs_programs("ninja")
    def test_bindings_follow_a_host_files_headers(self):
        project = self.new("vectron", name="coins")
        (project / "vectron.h").unlink()
        for generator in "Unix Makefiles", "Ninja":
            with self.subTest(generator):
                self.configure("HOSTS box.c", "-G", generator, folder=generator)
                self.check_bindings_follow_headers(
                    project, self.folder / generator / "coins.cart" / "vectron.h",
                    lambda: self.call("cmake", "--build", generator))

    def test_an_installed_and_moved_cartc_builds_a_cart_and_tests_its_replays(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "installed")
        prefix = (self.folder / "installed").rename(self.folder / "moved prefix")
        self.call(prefix / "bin" / "cartc", "new", "coins", "--console", "wasm4")
        project = self.folder / "coins"
        (project / "wasm4.h").unlink()
        shutil.copy(EXAMPLES / "dev.c", project)
        source = project / "game.c"
        source.write_text(source.read_text().replace("score++;", 'score++;\ndev_mark("coin");'))
        guide = (PROJECT / "docs" / "sdk.md").read_text()
        self.write("coins/CMakeLists.txt", re.search("```cmake\n(.*?)```", guide, re.S)[1].replace(
            "CONSOLE vectron", "CONSOLE wasm4 HOSTS dev.c OPTIONS -O0"))

        self.call("cmake", "-S", "coins", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "out")
        self.assertRegex(self.call("ctest", "--test-dir", "out").stdout, r"coins\.first .* Passed")
        self.call("cmake", "--build", "out", "--target", "game_coins")
        result = self.call(self.folder / "out" / "coins", "--verify", "coins/replays/first.replay")
        self.assertIn("mark 1, frame", result.stderr)

        source.write_text(source.read_text().replace("SPEED = 2", "SPEED = 1"))
        self.call("cmake", "--build", "out")
        self.assertRegex(self.call("ctest", "--test-dir", "out", status=8).stdout,
                         r"coins\.first .*Failed")
