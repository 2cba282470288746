"""The programs that kernels.py times. They are frozen: add one, but never change or drop one."""
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

HERE = Path(__file__).resolve().parent
KERNELS = HERE / "kernels"
PROGRAMS = HERE / "programs"


@dataclass
class Workload:
    sources: Sequence[Path]
    flags: Sequence[str] = ()
    # What a real program finds in `input`, one file after another.
    inputs: Sequence[Path] = ()
    empty_headers: Sequence[str] = ()
    is_real: bool = True
    # Not so if it depends on addresses, or on the last bit of a sine.
    has_native_result: bool = True


def kernels() -> dict[str, Workload]:
    return {path.stem: Workload([path], is_real=False)
            for path in sorted(KERNELS.glob("*.c")) if path.stem != "cart"}


def real_programs(debian: Path) -> dict[str, Workload]:
    """`debian` is what unpack-programs made."""
    usr, zlib, zstd, lua, chipmunk = (debian / name for name in (
        "binaries/usr", "zlib", "libzstd/lib", "lua5.4/src", "chipmunk"))
    z80, = debian.glob("z80ex/z80ex-*")
    text = sorted(lua.glob("l[a-p]*.c"))
    stb = [f"-I{usr}/include"]
    unwanted = {"lua", "luac", "linit", "liolib", "loslib", "loadlib", "cpHastySpace"}

    def program(name: str, folders: Sequence[Path] = ()) -> list[Path]:
        found = (path for folder in folders for path in sorted(folder.glob("*.c")))
        return [PROGRAMS / f"{name}.c",
                *(path for path in found if path.stem not in unwanted and path.stem[:2] != "gz")]

    # Each is plain C in every build, with no assembly or intrinsics. Lua's script throws nothing.
    return {
        "chipmunk": Workload(program("chipmunk", [chipmunk / "src"]), [f"-I{chipmunk}/include"],
                             has_native_result=False),
        "images": Workload(program("images"), stb),
        "lua": Workload(program("lua", [lua]),
                        [f"-I{lua}", "-D_WASI_EMULATED_SIGNAL", "-Dluai_makeseed(L)=1",
                         "-DLUAI_THROW(L,c)=abort()", "-DLUAI_TRY(L,c,a)=a", "-Dluai_jmpbuf=int"],
                        [PROGRAMS / "game.lua"], ["setjmp.h", "lua5.4-deb-multiarch.h"]),
        "truetype": Workload(program("truetype"), stb,
                             [usr / "share/fonts/truetype/dejavu/DejaVuSerif.ttf"]),
        "vorbis": Workload(program("vorbis"), stb,
                           [usr / "share/sounds/freedesktop/stereo/alarm-clock-elapsed.oga"]),
        "z80": Workload([*program("z80"), z80 / "z80ex.c"],
                        [f"-I{z80}", f"-I{z80}/include", "-DWORDS_LITTLE_ENDIAN",
                         *(f"-DZ80EX_{name}=0" for name in (
                             "VERSION_STR", "API_REVISION", "VERSION_MAJOR", "VERSION_MINOR",
                             "RELEASE_TYPE"))]),
        "zlib": Workload(program("zlib", [zlib]), [f"-I{zlib}"], text),
        "zstd": Workload(program("zstd", [zstd / name for name in (
                             "common", "compress", "decompress")]),
                         [f"-I{zstd}", "-DZSTD_DISABLE_ASM", "-DZSTD_NO_INTRINSICS",
                          "-DDYNAMIC_BMI2=0", "-DZSTD_NO_TRACE"], text),
    }
