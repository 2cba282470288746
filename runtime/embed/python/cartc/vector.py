"""Many copies of a game, stepped together on threads."""
import os
import threading
import weakref
from functools import partial
from queue import SimpleQueue
from typing import Any, Callable, Optional, Sequence, Union

import gymnasium  # type: ignore[import]
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .env import Env
from .game import address_of, whole_number
from .library import Cart, Error, FilePath, Move, Status

Flags = NDArray[np.bool_]


class _Worker:
    """A thread for one share of the games. An executor's hand-over would cost as much as several
    steps, and would move games between CPUs."""

    def __init__(self, play: Callable[[], int]) -> None:
        self.requests: SimpleQueue[bool] = SimpleQueue()
        self.answers: SimpleQueue[int] = SimpleQueue()
        self.thread = threading.Thread(target=self._serve, args=[play], name="cartc", daemon=True)
        self.thread.start()

    def _serve(self, play: Callable[[], int]) -> None:
        while self.requests.get():
            self.answers.put(play())


def _places(flags: Flags) -> list[int]:
    return [int(index) for index in np.flatnonzero(flags)]


def _stop(workers: list[_Worker]) -> None:
    while workers:
        worker = workers.pop()
        worker.requests.put(False)
        if worker.thread is not threading.current_thread():  # which may be collecting garbage
            worker.thread.join()


class VectorEnv(gymnasium.vector.VectorEnv):  # type: ignore[misc]
    """Takes the keywords of `Env`. A game whose episode has ended is reset by the next step, which
    ignores its action. With `copy=False`, each step writes over the last one's observations."""

    metadata = {**Env.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
    _stop_workers: Optional[Callable[[], object]] = None

    def __init__(self, cart: Cart, num_envs: int, *, threads: Optional[int] = None,
                 copy: bool = True, **settings: Any) -> None:
        self.num_envs = count = whole_number("num_envs", num_envs, 1, 32)
        threads = whole_number("threads", (os.cpu_count() or 1) if threads is None else threads,
                               1, 32)
        self._first = first = Env(cart, **settings)
        if trap := first.game.trap:
            raise Error(trap)
        self._envs = [first, *(first.clone() for _ in range(count - 1))]
        for env in self._envs:
            env._np_random = None  # or they would all draw the same seeds
        self.games = tuple(env.game for env in self._envs)
        self.actions = first.actions
        self.render_mode = first.render_mode
        self.single_action_space = first.action_space
        self.single_observation_space = first.observation_space
        self.action_space = gymnasium.vector.utils.batch_space(first.action_space, count)
        self.observation_space = gymnasium.vector.utils.batch_space(first.observation_space, count)

        self._copies = copy
        self._addresses = np.array(list(first._addresses.values()), np.uintp)
        self._steps = np.zeros(count, np.int64)
        self._ended: Flags = np.zeros(count, bool)
        self._any_ended = False
        moves = bytearray().join(bytes(env._move) for env in self._envs)
        self._moves: NDArray[Any] = np.frombuffer(moves, np.dtype(Move))
        self._columns = {name: self._moves[name] for name, *_ in Move._fields_}
        self._targets = self._moves["observation"]["bytes"]
        self._offsets = np.arange(count, dtype=np.uintp) * np.uintp(np.prod(first._shape))
        self._renew_observations()
        self._shares = [partial(first._play, share.ctypes.data, len(share))
                        for share in np.array_split(self._moves, min(threads, count))]
        self._workers: list[_Worker] = []
        self._stop_workers = weakref.finalize(self, _stop, self._workers)

    def _renew_observations(self) -> None:
        self._seen = np.empty(self.observation_space.shape, np.uint8)
        np.add(self._offsets, np.uintp(address_of(self._seen)), out=self._targets)

    def _play(self) -> dict[str, Any]:
        """Makes every move, and returns the info."""
        if self._copies:
            self._renew_observations()
        workers = self._workers
        if workers and not workers[0].thread.is_alive():  # this is a forked child
            workers.clear()
        if not workers:
            workers.extend(map(_Worker, self._shares[1:]))
        try:
            for worker in workers:
                worker.requests.put(True)
            stopped = self._shares[0]()
            for worker in workers:
                stopped += worker.answers.get()
        except BaseException:  # such as Ctrl-C, while the threads still write
            _stop(workers)
            raise
        info: dict[str, Any] = {}
        for index in _places(self._columns["result"] >= Status.TRAPPED) if stopped else []:
            self.games[index]._check(self._columns["result"][index])
            self._add_info(info, {"trap": self.games[index].trap}, index)
        return info

    def _start(self, index: int, seed: Optional[int]) -> None:
        """Its next move only observes."""
        self._envs[index]._start(seed)
        self._columns["frames"][index] = 0

    def _finish_starting(self, started: Flags) -> None:
        self._columns["frames"][started] = self._first.frame_skip
        self._columns["earlier_input"][started] = 0
        self._steps[started] = 0

    def reset(self, *, seed: Union[int, Sequence[Optional[int]], None] = None,
              options: Optional[dict[str, Any]] = None) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """One seed stands for that and those that follow it."""
        if options:
            raise Error("reset takes no options")
        seeds: list[Optional[int]] = (
            [None] * self.num_envs if seed is None
            else [*range(seed, seed + self.num_envs)] if isinstance(seed, (int, np.integer))
            else [*seed])
        if len(seeds) != self.num_envs:
            raise Error(f"there are {len(seeds)} seeds for {self.num_envs} games")
        super().reset(seed=seeds[0])
        for index, each in enumerate(seeds):
            self._start(index, each)
        info = self._play()
        self._finish_starting(np.ones(self.num_envs, bool))
        self._any_ended = False
        return self._seen, info

    def step(self, actions: ArrayLike
             ) -> tuple[NDArray[np.uint8], NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        first, columns = self._first, self._columns
        chosen = np.asarray(actions)
        if (chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu"
                or chosen.astype(np.uint64).max() >= len(self._addresses)):
            raise Error(f"it takes {self.num_envs} actions, each from 0 to {len(self.actions) - 1}")
        columns["input"][:] = self._addresses[chosen]
        if first.sticky:
            late = self.np_random.geometric(1 - first.sticky, self.num_envs) - 1
            columns["late_frames"][:] = np.minimum(late, first.frame_skip)
        for index in _places(self._ended) if self._any_ended else []:
            self._start(index, None)
        info = self._play()
        if first.sticky:
            np.copyto(columns["earlier_input"], columns["input"], where=late < first.frame_skip)
        self._steps += 1
        if self._any_ended:
            self._finish_starting(self._ended)
        terminated = columns["is_done"].copy()
        limit = first.max_episode_steps
        truncated = np.zeros(self.num_envs, bool) if limit is None else self._steps >= limit
        self._ended = terminated | truncated
        self._any_ended = bool(np.count_nonzero(self._ended))
        return self._seen, columns["gain"].copy(), terminated, truncated, info

    def render(self) -> Optional[tuple[NDArray[np.uint8], ...]]:
        return tuple(game.observe("rgb") for game in self.games) if self.render_mode else None

    def save_replay(self, index: int, path: FilePath) -> None:
        """Writes one game's episode so far. One that has ended is there until the next step."""
        self.games[index].save_replay(path)

    def close_extras(self, **unused: Any) -> None:
        if self._stop_workers:
            self._stop_workers()
