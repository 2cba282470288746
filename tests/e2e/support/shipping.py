"""What the tests of the toolchain, installation, packages and Arm have in common."""
import os
import tarfile
import unittest

from support import SANITIZED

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

NOBODY = 65534
AS_ORDINARY_USER = {} if os.geteuid() else {"user": NOBODY, "group": NOBODY, "extra_groups": []}


def unpack(archive, folder):
    """Returns the archive's one folder."""
    with tarfile.open(archive) as contents:
        contents.extractall(folder)
        (top,) = {name.split("/")[0] for name in contents.getnames()}
    return folder / top


def libraries_loaded(case, executable):
    """The paths, by name."""
    lines = case.call("ldd", executable).stdout.splitlines()
    return {line.split()[0]: line.split(" => ")[-1].rsplit(" (", 1)[0].strip()
            for line in lines if "vdso" not in line}
