"""Builds modules with script_linker, and names their exports as script_player does."""
import os
import shlex
import subprocess
from collections import namedtuple
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
BUILD = Path(os.environ.get("CARTC_BUILD", PROJECT / "build")).resolve()
ARM = "aarch64-linux-gnu"

Variant = namedtuple("Variant", "cc level is_metered")


def parse_variant(text):
    """Such as clang-O0-fuel, /opt/llvm-20/bin/clang-O1 or, for Arm, aarch64-linux-gnu-gcc-O2."""
    cc, _, rest = text.rpartition("-O")
    return Variant(cc, rest.removesuffix("-fuel"), rest.endswith("-fuel"))


def emulated(program):
    launcher = program.with_suffix(".sh")
    launcher.write_text(f"#!/bin/sh\nexec qemu-aarch64 -L /usr/{ARM} {shlex.quote(str(program))}\n")
    launcher.chmod(0o755)
    return launcher


def link(folder, manifest, variant):
    (folder / "manifest").write_text("".join(f"{line}\n" for line in manifest))
    program = folder / "program"
    is_for_arm = variant.cc.startswith(ARM)
    player = (BUILD / ARM / "build" if is_for_arm else BUILD) / "libscript_player.a"
    result = subprocess.run(
        [BUILD / "script_linker", "manifest", player, program, variant.cc, variant.level,
         "metered" if variant.is_metered else "unmetered", *[ARM] * is_for_arm],
        cwd=folder, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return emulated(program) if is_for_arm else program


def export_name(module, name):
    return f"{module}:{name.encode().hex()}"
