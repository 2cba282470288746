"""What the tests of the toolchain, installation, packages and Arm have in common."""
import os
import platform
import re
import tarfile
import unittest
import zipfile
from pathlib import Path

from support import BUILD, SANITIZED, Case

# Draws a line, and says hello on each frame.
SMALL_CART = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "line" (func $line (param i32 i32 i32 i32)))
  (import "env" "trace" (func $trace (param i32)))
  (data (i32.const 8000) "hello")
  (func (export "update")
    (call $line (i32.const 0) (i32.const 0) (i32.const 159) (i32.const 159))
    (call $trace (i32.const 8000))))"""

not_under_sanitizers = unittest.skipIf(SANITIZED, "a sanitized build is never shipped")
NATIVE = f"{platform.machine()}-linux-gnu"
RUNTIMES = BUILD / "lib/cartc"
LIBRARY_HOME = Path(re.search(r"^CARTC_LIBRARY_HOME:PATH=(.*)",
                              (BUILD / "CMakeCache.txt").read_text(), re.M)[1])
needs_built_libraries = unittest.skipUnless(
    (RUNTIMES / NATIVE / "window/libSDL2.a").exists(), "build-tools/setup has not built SDL2")

NOBODY = 65534
AS_ORDINARY_USER = {} if os.geteuid() else {"user": NOBODY, "group": NOBODY, "extra_groups": []}


def unpack(archive, folder):
    """Returns the archive's one folder."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as contents:
            names = contents.namelist()
            for member in contents.infolist():
                os.chmod(contents.extract(member, folder), member.external_attr >> 16)
    else:
        with tarfile.open(archive) as contents:
            names = contents.getnames()
            contents.extractall(folder)
    (top,) = {name.split("/")[0] for name in names}
    return folder / top


class PackagingCase(Case):
    def package(self, *argv, archive="game.tar.gz"):
        """Returns the unpacked folder."""
        self.said = self.cartc("package", "-O0", *argv, "-o", archive).stderr
        return unpack(self.folder / archive, self.folder / "root")

    def package_small_cart(self, *options, name="hello", **more):
        cart = self.write(f"{name}.wat", SMALL_CART)
        return self.package(cart, "--title", "Hello", *options, **more)

    def glibc_needed(self, executable):
        """N, for glibc 2.N."""
        versions = self.call("readelf", "--version-info", executable).stdout
        return max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", versions))


def libraries_loaded(case, executable):
    """The paths, by name."""
    lines = case.call("ldd", executable).stdout.splitlines()
    return {line.split()[0]: line.split(" => ")[-1].rsplit(" (", 1)[0].strip()
            for line in lines if "vdso" not in line}
