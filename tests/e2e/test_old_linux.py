"""A package needs no more than glibc 2.17, and works in a root that holds nothing else."""
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import CARTC, CONSOLES, PROJECT, needs_programs
from support.arm import ARM, QEMU, needs_arm
from support.cartridges import bundled_games
from support.desktop import DesktopCase, needs_desktop
from support.shipping import (LIBRARY_HOME, NATIVE, RUNTIMES, SMALL_CART, PackagingCase,
                              not_under_sanitizers)

OLD_X11 = LIBRARY_HOME / NATIVE / "old-x11/lib"
NEW_CALL = """#include <unistd.h>
int is_lucky(void) { char byte; return !getentropy(&byte, 1) && byte; }
__attribute__((constructor)) static void start(void) { is_lucky(); }
"""
TRAPS = {"out of bounds": "(i32.store (i32.const 70000) (i32.const 1))",
         "divi": "(drop (i32.div_u (i32.const 1) (i32.load (i32.const 9000))))",
         "deep|stack": "(call $update) (i32.store (i32.const 9000) (i32.const 1))"}


def needs_old_glibc(target):
    return unittest.skipUnless((RUNTIMES / target / "glibc/libc.so").exists(),
                               "build-tools/setup had no micromamba with which to fetch glibc 2.17")


@not_under_sanitizers
@needs_old_glibc(NATIVE)
class Versions(PackagingCase):
    def test_a_game_needs_nothing_newer_with_either_compiler(self):
        for cc in "gcc", "clang":
            game = self.package_small_cart("--cc", cc, "--dev-tools") / "hello"
            self.assertLessEqual(self.glibc_needed(game), 17)
            self.assertNotIn("warning", self.said)
        self.assertLessEqual(self.glibc_needed(self.build_wat(SMALL_CART)), 17)

    def test_a_host_file_may_need_a_newer_one(self):
        folder = self.package_small_cart("--host", PROJECT / "docs/examples/achievements.c",
                                         "--host", self.write("new.c", NEW_CALL))
        needed = self.glibc_needed(folder / "hello")
        self.assertRegex(self.said, rf"needs glibc 2\.{needed}\b.* 2\.17, keep its host files")
        self.assertIn(f"glibc 2.{needed} or later", (folder / "README.txt").read_text())

    def test_without_the_old_glibc_it_says_how_to_get_it(self):
        shutil.copytree(RUNTIMES, self.folder / "lib/cartc", symlinks=True,
                        ignore=shutil.ignore_patterns("glibc", "*-windows-*"))
        cartc = shutil.copy(CARTC, self.folder)
        cart = self.write("hello.wat", SMALL_CART)
        said = self.call(cartc, "package", "-O0", cart, "--title", "Hello").stderr
        self.assertRegex(said, r"needs glibc 2\.\d\d.*install micromamba, run build-tools/setup")


@needs_arm
@needs_old_glibc(ARM)
class OnArm(PackagingCase):
    def test_a_game_runs_on_the_old_glibc(self):
        game = self.package_small_cart("--target", ARM) / "hello"
        self.assertLessEqual(self.glibc_needed(game), 17)
        for name in "lib", "lib64":
            (self.folder / "root" / name).symlink_to(RUNTIMES / ARM / "glibc")
        result = self.call(QEMU[0], "-L", "root", game, "--headless", "--frames", 1)
        self.assertEqual(result.stderr, "hello\n")


class OldRootCase(PackagingCase):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        shutil.copytree(RUNTIMES / NATIVE / "glibc", self.root / "lib64")
        (self.root / "lib").symlink_to("lib64")
        self.enter = ["unshare", *(["--map-root-user"] if os.geteuid() else []),
                      f"--root={self.root}"]
        loader = next(self.root.glob("lib64/ld-linux*"))
        for path in loader, self.root / "lib64/libc.so.6":
            path.chmod(0o755)
        if subprocess.run([*self.enter[:-1], "--root=/", "true"], capture_output=True).returncode:
            self.skipTest("this user cannot change the root")

    def in_root(self, folder, *arguments):
        return *self.enter, f"/{folder.name}/{folder.name}", *arguments


@not_under_sanitizers
@needs_old_glibc(NATIVE)
@needs_programs("unshare")
class OldRoot(OldRootCase):
    def test_the_root_holds_the_old_glibc(self):
        self.assertIn("version 2.17", self.call(*self.enter, "/lib64/libc.so.6").stdout)

    def test_a_game_of_each_console_verifies_its_replays(self):
        games = bundled_games()
        self.assertEqual(len(games), len(CONSOLES))
        for game in games:
            with self.subTest(game.name):
                folder = self.package(*game.build_arguments, "--title", game.name)
                self.assertLessEqual(self.glibc_needed(folder / folder.name), 17)
                self.assertTrue(game.replays)
                for replay in game.replays:
                    shutil.copy(replay, self.root / "run.replay")
                    self.call(*self.in_root(folder, "--verify", "/run.replay"))

    def test_traps_are_caught(self):
        for words, code in TRAPS.items():
            cart = self.write("trap.wat", f"""(module (import "env" "memory" (memory 1 1))
                (func $update (export "update") {code}))""")
            folder = self.package(cart, "--console", "wasm4", "--title", "Trap")
            result = self.call(*self.in_root(folder, "--headless", "--frames", 1), status=3)
            self.assertRegex(result.stderr, words)


@not_under_sanitizers
@needs_old_glibc(NATIVE)
@needs_programs("unshare")
@needs_desktop
@unittest.skipUnless(OLD_X11.exists(), "build-tools/setup has not fetched an old X11")
class OldWindow(DesktopCase, OldRootCase):
    def test_opens_draws_and_closes(self):
        shutil.copytree(OLD_X11, self.root / "lib64", dirs_exist_ok=True)
        self.launch(*self.in_root(self.package_small_cart()))
        left, top, right, bottom = self.box
        self.box = (left, (top + bottom) // 2, right, bottom)  # below the hint about the keys
        self.wait_for(lambda: len(self.picture().getcolors()) > 1, "the line")
        mappings = Path(f"/proc/{self.game.pid}/maps").read_text()
        for name in "libc.so.6", "libX11.so.6":
            self.assertIn(f"{self.root}/lib64/{name}", mappings)
        self.close()
