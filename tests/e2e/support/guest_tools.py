"""The real compilers of guests' languages, for tests that use them."""
import functools
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import PROJECT, Case

FIXTURES = PROJECT / "tests" / "sdk"
EXAMPLES = PROJECT / "docs" / "examples"


@functools.cache
def find_rustc(target="wasm32-unknown-unknown"):
    """The first rustc on PATH that has the target's standard library, or None."""
    for folder in os.get_exec_path():
        rustc = shutil.which("rustc", path=folder)
        if rustc:
            answer = subprocess.run([rustc, "--print", "target-libdir", "--target", target],
                                    capture_output=True, text=True)
            if answer.returncode == 0 and any(Path(answer.stdout.strip()).glob("libstd*")):
                return rustc
    return None


def needs_rust(target="wasm32-unknown-unknown"):
    """A decorator that looks only when its test runs, since looking starts programs."""
    def decorate(test):
        @functools.wraps(test)
        def run(self):
            if not find_rustc(target):
                raise unittest.SkipTest(f"not installed: Rust for {target}")
            test(self)
        return run
    return decorate


def asc_command():
    """AssemblyScript's compiler, in half the time: a short run gains nothing from V8's JIT."""
    script = os.path.realpath(shutil.which("asc"))
    if not script.endswith(".js"):
        return ["asc"]
    return ["node", "--enable-source-maps", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering",
            script]


class GuestCase(Case):
    def write_bindings(self, name, language, *options):
        return self.write(name, self.cartc("sdk", "--lang", language, *options).stdout)

    def compile_c(self, source, *flags):
        self.call("clang", "--target=wasm32", "-ffreestanding", "-nostdlib", "-mbulk-memory",
                  "-Wl,--no-entry", "-Wall", "-Wextra", "-Werror", f"-I{self.folder}", *flags,
                  source, "-o", "cart.wasm")
        return self.folder / "cart.wasm"

    def compile_rust(self, source, *flags, target="wasm32-unknown-unknown"):
        self.call(find_rustc(target), "--edition=2021", "--target", target, "--crate-type=cdylib",
                  "-Dwarnings", "-Cstrip=debuginfo", *flags, source, "-o", "cart.wasm")
        return self.folder / "cart.wasm"

    def compile_zig(self, source):
        self.call("zig", "build-exe", "-target", "wasm32-freestanding", "-OReleaseSmall",
                  "-fno-entry", "-rdynamic", source, "-femit-bin=cart.wasm")
        return self.folder / "cart.wasm"

    def compile_assemblyscript(self, source):
        self.call(*asc_command(), source, "--runtime", "stub", "-o", "cart.wasm")
        return self.folder / "cart.wasm"

    def play(self, game, *options, frames=1, **checks):
        """The lines that a run without a window logs."""
        return self.call(game, "--headless", "--frames", frames, *options,
                         **checks).stderr.splitlines()
