"""Builds modules with script_linker, and names their exports as script_player does."""
import os
import subprocess
from collections import namedtuple
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
BUILD = Path(os.environ.get("CARTC_BUILD", PROJECT / "build")).resolve()

Variant = namedtuple("Variant", "cc level is_metered")


def parse_variant(text):
    """Such as gcc-O2, clang-O0-fuel or /opt/llvm-20/bin/clang-O1."""
    cc, _, rest = text.rpartition("-O")
    return Variant(cc, rest.removesuffix("-fuel"), rest.endswith("-fuel"))


def link(folder, manifest, variant):
    (folder / "manifest").write_text("".join(f"{line}\n" for line in manifest))
    program = folder / "program"
    result = subprocess.run(
        [BUILD / "script_linker", "manifest", BUILD / "libscript_player.a", program, variant.cc,
         variant.level, "metered" if variant.is_metered else "unmetered"],
        cwd=folder, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return program


def export_name(module, name):
    return f"{module}:{name.encode().hex()}"
