"""Text modules with features that WABT cannot assemble."""
import functools
import shutil
import subprocess
import unittest

from support import PROJECT

ASSEMBLER = PROJECT / "tests" / "conformance" / "assemble.js"


@functools.cache
def has_assembler():
    return shutil.which("node") and not subprocess.run(["node", ASSEMBLER],
                                                       capture_output=True).returncode


def require_assembler():
    if not has_assembler():
        raise unittest.SkipTest("not on NODE_PATH: @bytecodealliance/jco-transpile")


def assemble(case, source, name="cart"):
    require_assembler()
    case.call("node", ASSEMBLER, case.write(f"{name}.wat", source))
    return case.folder / f"{name}.wasm"


def assert_fuel(case, cart, needed):
    """That a Vectron cart's first frame needs exactly that much."""
    for fuel, status in (needed, 0), (needed - 1, 3):
        game = case.build(cart, "--console=vectron", "--fuel", fuel)
        said = case.call(game, "--headless", "--frames", 1, status=status).stderr
        case.assertEqual("out of fuel" in said, status == 3)
