"""Building a game's shared library, and programs that use it."""
import unittest

from support import PROJECT, SANITIZED, Case
from support.arm import ARM, QEMU
from support.wine import SETTINGS, WINDOWS, start_server

PROGRAMS = PROJECT / "tests/embed"
HEADERS = PROJECT / "runtime/embed/include"
in_other_programs = unittest.skipIf(SANITIZED, "a sanitized library needs a sanitized program")


class EmbeddingCase(Case):
    """For this machine, unless a subclass names a target."""

    target = None

    def setUp(self):
        super().setUp()
        self.suffix = ".dll" if self.target == WINDOWS else ".so"

    def build_library(self, *argv, form="--library", name="libgame"):
        target = ["--target", self.target] if self.target else []
        return self.build(*argv, form, *target, name=name + self.suffix)

    def compile(self, source, *argv):
        """Returns the words that run it."""
        cc, name, before = {
            None: (["cc", *["-fsanitize=address,undefined"] * SANITIZED], "program", []),
            ARM: ([f"{ARM}-gcc"], "program", QEMU),
            WINDOWS: (["x86_64-w64-mingw32-gcc", "-static-libgcc", "-Wl,-Bstatic"], "program.exe",
                      ["wine"])}[self.target]
        self.call(*cc, "-D_GNU_SOURCE", "-I", HEADERS, source, "-lpthread", "-Wl,-Bdynamic", *argv,
                  "-lm", "-o", name)
        if self.target == WINDOWS:
            self.env.update(SETTINGS)
            start_server(self.env)
        return [*before, self.folder / name]

    def exports(self, library):
        if self.target == WINDOWS:
            listing = self.call("x86_64-w64-mingw32-objdump", "-p", library).stdout
            lines = listing.split("[Ordinal/Name Pointer] Table\n")[1].split("\n\n")[0]
        else:
            lines = self.call("nm", "-D", "--defined-only", library).stdout
        return {line.split()[-1] for line in lines.splitlines()}
