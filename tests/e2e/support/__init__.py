"""What tests that use the real commands have in common."""
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from subprocess import PIPE

PROJECT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("CARTC_BUILD", PROJECT / "build"))
CARTC = BUILD / "cartc"
SHARED = PROJECT.parent / "shared"
SANITIZED = "CARTC_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
CONSOLES = sorted(path.parent.name for path in PROJECT.glob("runtime/consoles/*/console.c"))
OTHER_WABT = os.environ.get("CARTC_OTHER_WABT")


def needs_shared(*parts):
    return unittest.skipUnless(SHARED.joinpath(*parts).exists(), "../shared is absent")


def needs_programs(*names):
    missing = [name for name in names if not shutil.which(name)]
    return unittest.skipIf(missing, f"not installed: {', '.join(missing)}")


class Case(unittest.TestCase):
    """Each test has an empty working folder, its own data folder and no display."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cartc-test-"))
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)
        self.env = {name: value for name, value in os.environ.items()
                    if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
        self.env.setdefault("XDG_CACHE_HOME", str(BUILD / "cache"))
        self.env["XDG_DATA_HOME"] = str(self.folder / "data")
        # A sanitizer's report must not pass for one of the program's own statuses.
        self.env["ASAN_OPTIONS"] = self.env["UBSAN_OPTIONS"] = "exitcode=99"

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def write_program(self, name, shell_script):
        path = self.write(name, f"#!/bin/sh\n{shell_script}\n")
        path.chmod(0o755)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def read_text(self, name):
        return (self.folder / name).read_text("utf-8")

    def wait_for(self, probe, what):
        """Returns the probe's first true result."""
        deadline = time.monotonic() + 60
        while not (result := probe()):
            self.assertLess(time.monotonic(), deadline, f"gave up waiting for {what}")
            time.sleep(0.04)
        return result

    def call(self, *argv, status=0, stdin="", timeout=300, **options):
        """Runs a program and checks its exit status, unless that is None."""
        options = {"cwd": self.folder, "env": self.env, **options}
        result = subprocess.run([str(word) for word in argv], input=stdin, capture_output=True,
                                encoding="utf-8", errors="surrogateescape", timeout=timeout,
                                **options)
        if status is not None:
            self.assertEqual(result.returncode, status, f"{argv}\n{result.stdout}{result.stderr}")
        return result

    def spawn(self, *argv, **options):
        """Starts a program with pipes for its streams. It is killed when the test ends."""
        options = {"cwd": self.folder, "env": self.env, "stdin": PIPE, "stdout": PIPE,
                   "stderr": PIPE, **options}
        process = self.enterContext(
            subprocess.Popen([str(word) for word in argv], encoding="utf-8", **options))
        self.addCleanup(process.kill)
        return process

    def strace(self, *argv, **options):
        """Leaves the system calls in the file "trace". The leak checker cannot be traced."""
        env = {**self.env, "ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}
        return self.call("strace", "-f", "-o", "trace", *argv, env=env, **options)

    def cartc(self, *argv, **options):
        return self.call(CARTC, *argv, **options)

    def build(self, *argv, name="game"):
        """Builds a game from files and options, unoptimised unless they say otherwise."""
        self.cartc("build", "-O0", *argv, "-o", name)
        return self.folder / name

    def build_wat(self, source, *options, name="game"):
        return self.build(self.write(f"{name}.wat", source), *options, name=name)

    def assemble(self, source, name="cart", *flags):
        """Assembles plain WAT without cartc's help."""
        self.call("wat2wasm", *flags, self.write(f"{name}.wat", source), "-o", f"{name}.wasm")
        return self.folder / f"{name}.wasm"
