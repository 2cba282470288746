"""One running game."""
import ctypes
import json
import operator
from ctypes import byref
from pathlib import Path
from typing import Any, Optional, Sequence, Union

import numpy as np
from numpy.typing import NDArray

from .library import (SOUND_PAIRS, VIEWS, Cart, Config, Error, FilePath, Info, Input, Move,
                      Observation, Status, Value, load)

REFUSED, BROKEN = 3, 4
_STATUSES = tuple(Status)
_MOST_INPUTS = 4096
_NO_BYTES = ctypes.c_char * 0


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"{text!r} has a NUL in it")
    return text.encode(errors="surrogateescape")


def whole_number(name: str, value: int, least: int, bits: int) -> int:
    """ctypes would silently drop the bits that do not fit."""
    if not least <= operator.index(value) < 1 << bits:
        raise Error(f"{name} must be from {least} to 2**{bits} - 1, not {value}")
    return operator.index(value)


def address_of(array: Any) -> int:
    """Several times quicker than `array.ctypes.data`."""
    return ctypes.addressof(_NO_BYTES.from_buffer(array))


def c_words(name: str, words: Sequence[str]) -> list[str]:
    if isinstance(words, str):
        raise Error(f"{name} must be a list of strings, not one string")
    return list(words)


class State:
    """All of a game at one moment, in memory. Any game of the same cart can restore it."""

    __slots__ = ("_library", "_handle")

    def __init__(self, library: ctypes.CDLL, handle: int) -> None:
        self._library = library
        self._handle = handle

    def __del__(self) -> None:
        self._library.cartc_game_free_state(self._handle)

    def __copy__(self) -> "State":
        return self

    def __deepcopy__(self, memo: object) -> "State":
        return self

    def __reduce__(self) -> str:
        raise TypeError("a State cannot leave its process; Game.snapshot() gives bytes that can")


class Game:
    """A cart's file or files, a project's folder, or a library that is already built.

    `options` are the console's, such as ["--param", "players=Ann,Ben"], and `build_options`
    those of `cartc build`. Only one thread at a time may use a game."""

    _handle: Optional[int] = None

    def __init__(self, cart: Cart, *, seed: int = 0, options: Sequence[str] = (),
                 build_options: Sequence[str] = (), saved_game: bytes = b"", picture_size: int = 0,
                 sound: bool = False, record: bool = True, track_writes: bool = False) -> None:
        words = [c_text(word) for word in c_words("options", options)]
        config = Config(whole_number("seed", seed, 0, 64),
                        (ctypes.c_char_p * (len(words) + 1))(*words), saved_game, len(saved_game),
                        whole_number("picture_size", picture_size, 0, 32), sound, record,
                        track_writes)
        library = load(cart, c_words("build_options", build_options))
        error = ctypes.create_string_buffer(2048)
        handle = library.cartc_game_create(byref(config), error, len(error))
        if not handle:
            raise Error(error.value.decode(errors="replace"))
        self._adopt(library, handle)

    def _adopt(self, library: ctypes.CDLL, handle: int) -> None:
        self._library = library
        self._handle = handle
        self._inputs: dict[str, tuple[Input, bytes]] = {}
        self._info = Info()
        library.cartc_game_info(byref(self._info))
        self.title: str = self._info.title.decode(errors="replace")
        self.console: str = self._info.console.decode()

    def __del__(self) -> None:
        if self._handle:
            self._library.cartc_game_destroy(self._handle)

    def __reduce__(self) -> str:
        raise TypeError("a Game cannot leave its process; Game.snapshot() gives bytes that can")

    def _failure(self) -> Exception:
        is_broken = self._library.cartc_game_status(self._handle) == BROKEN
        return (MemoryError if is_broken else Error)(self._message())

    def _message(self) -> str:
        return str(self._library.cartc_game_message(self._handle).decode(errors="replace"))

    def _check(self, result: int) -> Status:
        if result >= REFUSED:
            raise self._failure()
        return _STATUSES[result]

    def _ask_bytes(self, function: Any) -> bytes:
        size = ctypes.c_size_t()
        address = function(self._handle, byref(size))
        if not address:
            raise self._failure()
        return bytes((ctypes.c_char * size.value).from_address(address))

    def _parse(self, words: str) -> tuple[Input, bytes]:
        """The input points into the bytes, so keep both."""
        parsed, text = Input(), c_text(words)
        self._check(self._library.cartc_game_parse_input(self._handle, text, byref(parsed)))
        return parsed, text

    def _measure(self, view: str) -> tuple[Observation, tuple[int, ...]]:
        if view not in VIEWS:
            raise Error(f"there is no observation {view!r}; there are {', '.join(VIEWS)}")
        wanted = Observation(VIEWS.index(view))
        self._check(self._library.cartc_game_observe(self._handle, byref(wanted)))
        return wanted, ((wanted.width,) if view == "memory"
                        else (wanted.height, wanted.width) if view == "indices"
                        else (wanted.height, wanted.width, wanted.depth))

    @property
    def status(self) -> Status:
        return self._check(self._library.cartc_game_status(self._handle))

    @property
    def trap(self) -> Optional[str]:
        """How the game has trapped, if it has."""
        self.value("frame")  # which replaces the message of any call that failed
        return self._message() or None

    def reset(self, seed: int = 0) -> Status:
        seed = whole_number("seed", seed, 0, 64)
        return self._check(self._library.cartc_game_reset(self._handle, seed))

    def step(self, words: str = "", frames: int = 1) -> Status:
        """Holds the words of an input script, such as "right a", or gives a table game's
        command."""
        if words not in self._inputs:
            if len(self._inputs) == _MOST_INPUTS:
                self._inputs.clear()
            self._inputs[words] = self._parse(words)
        held = self._inputs[words][0]
        if frames == 1:
            return self._check(self._library.cartc_game_step(self._handle, byref(held)))
        move = Move(self._handle, whole_number("frames", frames, 0, 32), 0, ctypes.addressof(held))
        self._library.cartc_game_play(byref(move), 1)
        return self._check(move.result)

    def observe(self, view: str = "rgb") -> NDArray[np.uint8]:
        """One of "rgb", "indices", "cells" and "memory", as a new array."""
        wanted, shape = self._measure(view)
        result = np.empty(shape, np.uint8)
        wanted.bytes = address_of(result)
        self._check(self._library.cartc_game_observe(self._handle, byref(wanted)))
        return result

    def sound(self) -> NDArray[np.int16]:
        """The last frame's samples, as pairs of left and right at 44,100 Hz."""
        address = self._library.cartc_game_sound(self._handle)
        if not address:
            raise Error("the game was made without sound=True")
        return np.array((ctypes.c_int16 * 2 * SOUND_PAIRS).from_address(address))

    def value(self, expression: str) -> Union[int, float, str, None]:
        """Anything that a check may say, such as "hero.gold + 1". None if it is missing."""
        value = Value()
        self._check(self._library.cartc_game_value(self._handle, c_text(expression), byref(value)))
        wraps = round((value.number - value.integer) / 2**64) if value.kind == 1 else 0
        readings = (None, value.integer + wraps * 2**64, value.number, value.text.decode())
        reading: Union[int, float, str, None] = readings[value.kind]
        return reading

    def data(self) -> Any:
        """The control protocol's game_data."""
        text = self._library.cartc_game_data(self._handle)
        if text is None:
            raise self._failure()
        return json.loads(text)

    def take_log(self) -> str:
        """What the cart has logged, and a table game has said, since this was last called."""
        return str(self._library.cartc_game_take_log(self._handle).decode(errors="replace"))

    def saved_game(self) -> bytes:
        return self._ask_bytes(self._library.cartc_game_saved_game)

    def save(self) -> State:
        handle = self._library.cartc_game_save(self._handle)
        if not handle:
            raise self._failure()
        return State(self._library, handle)

    def restore(self, state: State) -> Status:
        if not isinstance(state, State) or state._library is not self._library:
            raise Error("that is no state of this cart")
        return self._check(self._library.cartc_game_restore(self._handle, state._handle))

    def clone(self) -> "Game":
        handle = self._library.cartc_game_clone(self._handle)
        if not handle:
            raise self._failure()
        other = object.__new__(type(self))
        other._adopt(self._library, handle)
        return other

    def __copy__(self) -> "Game":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.clone()

    def snapshot(self) -> bytes:
        """The state as a snapshot file would hold it, which another process can load."""
        return self._ask_bytes(self._library.cartc_game_snapshot)

    def load_snapshot(self, snapshot: bytes) -> Status:
        return self._check(
            self._library.cartc_game_load_snapshot(self._handle, snapshot, len(snapshot)))

    def save_replay(self, path: FilePath) -> None:
        """Writes all that led from the last reset to now, without what restores have undone."""
        Path(path).write_bytes(self._ask_bytes(self._library.cartc_game_replay))
