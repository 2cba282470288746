"""A game as a Gymnasium environment."""
import copy
import ctypes
import itertools
import operator
from typing import Any, NamedTuple, Optional, Sequence

import gymnasium  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

from .game import Game, State, address_of, c_text, c_words, whole_number
from .library import Cart, Error, FilePath, Move, Status

_PAD_START = 4
_KEYS = ("up", "down", "left", "right", "enter", "escape", "space")


class EnvState(NamedTuple):
    """What `Env.clone_state` gives."""
    game: State
    steps: int
    held: Optional[int]
    generator: Any  # only sticky actions draw from it during an episode


def _usual_actions(game: Game) -> list[str]:
    info = game._info
    if info.has_commands:
        raise Error('a table game needs a list of commands, such as actions=["pass"]')
    if not info.pad_count:
        return ["", *(f"key={key}" for key in _KEYS if info.has_keys)]
    choices = itertools.product(("", "b"), ("", "a"), ("", "up", "down"), ("", "left", "right"))
    actions = [" ".join(filter(None, reversed(words))) for words in choices]
    return actions + (["start", "select"] if info.pad_buttons & _PAD_START else [])


class Env(gymnasium.Env):  # type: ignore[misc]
    """A step's reward is how much the expression `reward` rose during it. An episode ends when the
    condition `done` holds, or the game ends or traps. Other keywords are those of `Game`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}

    def __init__(self, cart: Cart, *, reward: Optional[str] = None, done: Optional[str] = None,
                 observation: Optional[str] = None, actions: Optional[Sequence[str]] = None,
                 frame_skip: int = 1, sticky: float = 0.0, max_episode_steps: Optional[int] = None,
                 max_idle_frames: int = 0, opening: Sequence[tuple[str, int]] = (),
                 render_mode: Optional[str] = None, **game_settings: Any) -> None:
        if not 0 <= sticky < 1:
            raise Error(f"sticky must be at least 0 and less than 1, not {sticky}")
        if render_mode not in (None, "rgb_array"):
            raise Error("the only render_mode is 'rgb_array'; to watch, use save_replay")
        self.game = game = Game(cart, **game_settings)
        self.actions = _usual_actions(game) if actions is None else c_words("actions", actions)
        if not self.actions:
            raise Error("there must be at least one action")
        self.frame_skip = whole_number("frame_skip", frame_skip, 1, 32)
        self.sticky = sticky
        self.max_episode_steps = max_episode_steps
        self.max_idle_frames = whole_number("max_idle_frames", max_idle_frames, 0, 32)
        self.opening = list(opening)
        self.render_mode = render_mode
        self._inputs = [game._parse(words) for words in self.actions]
        self._addresses = {number: ctypes.addressof(parsed)
                           for number, (parsed, _) in enumerate(self._inputs)}
        for name, text in ("reward", reward), ("done", done):
            if text is not None and isinstance(game.value(text), str):
                raise Error(f"{name}: '{text}' is text, not a number or a condition")
        self._expressions = [None if text is None else ctypes.create_string_buffer(c_text(text))
                             for text in (reward, done)]
        self._view, self._shape = game._measure(
            observation or ("rgb" if game._info.has_screen else "memory"))
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = gymnasium.spaces.Box(
            0, 3 if observation == "indices" else 255, self._shape, np.uint8)
        self._steps = 0
        self._held: Optional[int] = None  # the address of the last frame's input
        self._prepare_move()

    def _prepare_move(self) -> None:
        score, until = (None if text is None else ctypes.addressof(text)
                        for text in self._expressions)
        self._move = Move(self.game._handle, self.frame_skip, score=score, until=until,
                          observation=self._view)
        self._wanted = self._move.observation
        self._move_address = ctypes.addressof(self._move)
        self._play = self.game._library.cartc_game_play

    def _start(self, seed: Optional[int]) -> None:
        super().reset(seed=seed)
        self.game.reset(int(self.np_random.integers(2**63)) if seed is None else seed)
        if self.max_idle_frames:
            self.game.step("", int(self.np_random.integers(self.max_idle_frames + 1)))
        for words, frames in self.opening:
            self.game.step(words, frames)
        self._steps = 0
        self._held = None

    def reset(self, *, seed: Optional[int] = None,
              options: Optional[dict[str, Any]] = None) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        if options:
            raise Error("reset takes no options")
        self._start(seed)
        return self.observe(), {}

    def step(self, action: int) -> tuple[NDArray[np.uint8], float, bool, bool, dict[str, Any]]:
        move = self._move
        held = self._addresses.get(operator.index(action))
        if held is None:
            raise Error(f"there is no action {action}; there are 0 to {len(self.actions) - 1}")
        move.game = self.game._handle
        move.input = held
        if self.sticky:
            late = min(self.np_random.geometric(1 - self.sticky) - 1, self.frame_skip)
            move.late_frames, move.earlier_input = late, self._held
            self._held = held if late < self.frame_skip else self._held
        seen = np.empty(self._shape, np.uint8)
        self._wanted.bytes = address_of(seen)
        info = {}
        if self._play(self._move_address, 1) and self.game._check(move.result) == Status.TRAPPED:
            info["trap"] = self.game.trap
        self._steps += 1
        is_cut_off = self.max_episode_steps is not None and self._steps >= self.max_episode_steps
        return seen, move.gain, move.is_done, is_cut_off, info

    def observe(self) -> NDArray[np.uint8]:
        """The observation as it stands, such as after `restore_state`."""
        seen = np.empty(self._shape, np.uint8)
        self._wanted.bytes = address_of(seen)
        self.game._check(self.game._library.cartc_game_observe(
            self.game._handle, ctypes.byref(self._wanted)))
        return seen

    def render(self) -> Optional[NDArray[np.uint8]]:
        return self.game.observe("rgb") if self.render_mode else None

    def clone_state(self) -> EnvState:
        return EnvState(self.game.save(), self._steps, self._held_action(),
                        self.np_random.bit_generator.state if self.sticky else None)

    def _held_action(self) -> Optional[int]:
        return self._held and list(self._addresses.values()).index(self._held)

    def restore_state(self, state: EnvState) -> None:
        self.game.restore(state.game)
        self._steps = state.steps
        self._held = None if state.held is None else self._addresses.get(state.held)
        if state.generator:
            self.np_random.bit_generator.state = state.generator

    def clone(self) -> "Env":
        """An environment that will go on exactly as this one would."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, game=self.game.clone())
        other._np_random = copy.deepcopy(self.np_random)
        other.action_space = copy.deepcopy(self.action_space)
        other._prepare_move()
        return other

    def __copy__(self) -> "Env":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Env":
        return self.clone()

    def save_replay(self, path: FilePath) -> None:
        """Writes this episode so far, for a game to play with --replay."""
        self.game.save_replay(path)


gymnasium.register("Cartc-v0", entry_point="cartc.env:Env",
                   vector_entry_point="cartc.vector:VectorEnv")
