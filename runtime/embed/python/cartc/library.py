"""Building a game's shared library, and its interface as cartc/game.h declares it."""
import ctypes
import enum
import hashlib
import os
import shutil
import subprocess
import tempfile
from ctypes import (c_bool, c_char_p, c_double, c_int, c_int16, c_int64, c_size_t, c_uint8,
                    c_uint32, c_uint64, c_void_p)
from pathlib import Path
from typing import Any, Sequence, Union

VERSION = 1
SOUND_PAIRS = 735
VIEWS = ("rgb", "indices", "cells", "memory")

FilePath = Union[str, "os.PathLike[str]"]
Cart = Union[FilePath, Sequence[FilePath]]


class Error(Exception):
    """A cart that cannot be built, or a request that the game refuses."""


class Status(enum.IntEnum):
    RUNNING = 0
    ENDED = 1
    TRAPPED = 2


class Info(ctypes.Structure):
    _fields_ = [("title", c_char_p), ("console", c_char_p), ("pad_count", c_uint32),
                ("pad_buttons", c_uint32), ("saved_game_limit", c_uint32), ("has_screen", c_bool),
                ("has_sound", c_bool), ("has_mouse", c_bool), ("has_keys", c_bool),
                ("has_commands", c_bool)]


class Config(ctypes.Structure):
    _fields_ = [("seed", c_uint64), ("options", ctypes.POINTER(c_char_p)), ("saved_game", c_char_p),
                ("saved_game_size", c_size_t), ("picture_size", c_uint32), ("mixes_sound", c_bool),
                ("records", c_bool), ("tracks_writes", c_bool)]


class Input(ctypes.Structure):
    _fields_ = [("pads", c_uint8 * 4), ("mouse_x", c_int16), ("mouse_y", c_int16),
                ("has_mouse", c_bool), ("mouse_buttons", c_uint8), ("key", c_uint8),
                ("modifiers", c_uint8), ("restart", c_bool), ("command", c_char_p)]


class Value(ctypes.Structure):
    _fields_ = [("kind", c_int), ("integer", c_int64), ("number", c_double), ("text", c_char_p)]


class Observation(ctypes.Structure):
    _fields_ = [("view", c_int), ("depth", c_uint32), ("width", c_size_t), ("height", c_size_t),
                ("bytes", c_void_p)]


class Move(ctypes.Structure):
    _fields_ = [("game", c_void_p), ("frames", c_uint32), ("late_frames", c_uint32),
                ("input", c_void_p), ("earlier_input", c_void_p), ("score", c_void_p),
                ("until", c_void_p), ("observation", Observation), ("gain", c_double),
                ("result", c_int), ("is_done", c_bool)]


# The result's type, and then the arguments'.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "info": (None, c_void_p),
    "create": (c_void_p, c_void_p, c_char_p, c_size_t),
    "clone": (c_void_p, c_void_p),
    "destroy": (None, c_void_p),
    "reset": (c_int, c_void_p, c_uint64),
    "status": (c_int, c_void_p),
    "message": (c_char_p, c_void_p),
    "parse_input": (c_int, c_void_p, c_char_p, c_void_p),
    "step": (c_int, c_void_p, c_void_p),
    "sound": (c_void_p, c_void_p),
    "take_log": (c_char_p, c_void_p),
    "data": (c_char_p, c_void_p),
    "saved_game": (c_void_p, c_void_p, c_void_p),
    "value": (c_int, c_void_p, c_char_p, c_void_p),
    "observe": (c_int, c_void_p, c_void_p),
    "save": (c_void_p, c_void_p),
    "restore": (c_int, c_void_p, c_void_p),
    "free_state": (None, c_void_p),
    "snapshot": (c_void_p, c_void_p, c_void_p),
    "load_snapshot": (c_int, c_void_p, c_char_p, c_size_t),
    "replay": (c_void_p, c_void_p, c_void_p),
    "play": (c_size_t, c_void_p, c_size_t),
}

# By their contents. Games that share a library can restore each other's states.
_loaded: dict[bytes, ctypes.CDLL] = {}


def _find_cartc() -> str:
    installed_beside = [folder / "bin/cartc" for folder in Path(__file__).resolve().parents[4:5]]
    for name in os.environ.get("CARTC"), *installed_beside, "cartc":
        if name and (found := shutil.which(name)):
            return os.path.abspath(found)
    raise Error("the program cartc was not found; put it on PATH, or its path in CARTC")


def _build(files: Sequence[Path], options: Sequence[str]) -> bytes:
    project = files[0] if len(files) == 1 and files[0].is_dir() else None
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "game.so")
        operands = [] if project else [os.path.abspath(file) for file in files]
        result = subprocess.run(
            [_find_cartc(), "build", "--library", *operands, *options, "-o", str(output)],
            cwd=project, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if result.returncode:
            raise Error(result.stderr.decode(errors="replace").strip())
        return output.read_bytes()


def _open(contents: bytes) -> ctypes.CDLL:
    """From a copy, since the loader would take a rebuilt file for the one that it has."""
    folder = tempfile.mkdtemp(prefix="cartc-")
    try:
        path = Path(folder, f"{hashlib.sha256(contents).hexdigest()}.dll")
        path.write_bytes(contents)
        library = ctypes.CDLL(str(path))
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps a file that is loaded
    if not hasattr(library, "cartc_game_version") or library.cartc_game_version() < VERSION:
        raise Error("that is no library from `cartc build --library`")
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, f"cartc_game_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def load(cart: Cart, build_options: Sequence[str]) -> ctypes.CDLL:
    files = [Path(cart)] if isinstance(cart, (str, os.PathLike)) else [Path(file) for file in cart]
    is_built = len(files) == 1 and files[0].suffix.lower() in (".so", ".dll")
    if is_built and build_options:
        raise Error(f"{files[0]} is built already, so it takes no build_options")
    try:
        contents = files[0].read_bytes() if is_built else _build(files, build_options)
        key = hashlib.sha256(contents).digest()
        return _loaded.get(key) or _loaded.setdefault(key, _open(contents))
    except OSError as error:
        if not is_built:
            raise
        reason = error.strerror or f"it cannot be loaded: {error}"
        raise Error(f"{files[0]}: {reason}") from error
