"""Projects that `cartc new` writes, built with each language's real tools."""
import os
import shlex
import shutil
from pathlib import Path

from support import BUILD
from support.guest_tools import GuestCase, asc_command, find_rustc

SOURCES = {"c": "game.c", "rust": "src/lib.rs", "zig": "game.zig", "assemblyscript": "game.ts",
           "go": "game.go"}


class ProjectCase(GuestCase):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = os.pathsep.join((str(BUILD), self.env["PATH"]))

    def new(self, console, language="c", name="my game"):
        self.cartc("new", name, "--console", console, "--lang", language)
        if language == "rust":
            rustc = find_rustc()
            cargo = shutil.which("cargo", path=Path(rustc).parent)
            if not cargo:
                self.skipTest(f"not installed: Cargo, beside {rustc}")
            self.env["MAKEFLAGS"] = f"CARGO={cargo} RUSTC={rustc}"
            self.env["CARGO_NET_OFFLINE"] = "true"
        elif language == "assemblyscript":
            self.env["MAKEFLAGS"] = "ASC=" + shlex.join(asc_command()).replace(" ", "\\ ")
        return self.folder / name

    def make(self, project, *arguments, **checks):
        result = self.call("make", "-C", project, *arguments, **checks)
        return result.stdout + result.stderr

    def run_project(self, project, *options, frames=1, **checks):
        """What `cartc run` says, without a window."""
        result = self.cartc("run", "--", "--headless", "--frames", frames, *options, cwd=project,
                            **checks)
        return result.stdout + result.stderr
