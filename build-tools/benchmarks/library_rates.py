"""What library.py runs in a Python that has Gymnasium: library_rates.py CART REWARD ROUNDS."""
import json
import sys
import time
from functools import partial
from typing import Any, Callable

import numpy as np

import cartc
from cartc.library import Move

STEPS = 2000  # of each episode, so that every measure plays the same frames
BATCH = 64
EPISODES = 8


def cpu_seconds(action: Callable[[], object]) -> float:
    before = time.process_time()
    action()
    return time.process_time() - before


def raw_rate(env: cartc.Env, actions: Any) -> float:
    """One call plays a whole episode, with no observation or reward."""
    seconds = 0.0
    for column in actions.T[:EPISODES]:
        env.reset(seed=0)
        moves = (Move * STEPS)(*(Move(env.game._handle, 1, 0, env._addresses[action])
                                 for action in column))
        seconds += cpu_seconds(partial(env._play, moves, STEPS))
    return EPISODES * STEPS / seconds


def step_rate(env: Any, episodes: Any, count: int) -> float:
    def play(episode: Any) -> None:
        for action in episode:
            env.step(action)
    seconds = 0.0
    for episode in episodes:
        env.reset(seed=0)
        seconds += cpu_seconds(partial(play, episode))
    return count / seconds


def state_rate(env: cartc.Env, actions: Any, restores: bool) -> float:
    """Each save follows a step, whose time is taken off. All are kept, and restored at random."""
    def play(episode: Any, after: Callable[[], object]) -> None:
        for action in episode:
            env.step(action)
            states.append(after())
    seconds = 0.0
    for episode in actions.T[:EPISODES].tolist():
        for sign, after in (-1, tuple), (1, env.clone_state):
            states: list[Any] = []
            env.reset(seed=0)
            seconds += (not restores) * sign * cpu_seconds(partial(play, episode, after))
        if restores:
            order = [states[index] for index in np.random.default_rng(0).permutation(STEPS)]
            seconds += cpu_seconds(partial(list, map(env.restore_state, order)))
    return EPISODES * STEPS / seconds


def main() -> None:
    cart, reward, rounds = sys.argv[1:]
    envs = {view: cartc.Env(cart, reward=reward, observation=view) for view in ("indices", "rgb")}
    env = envs["indices"]
    actions = np.random.default_rng(0).integers(len(env.actions), size=(STEPS, BATCH))
    measures = {"raw": partial(raw_rate, env, actions)}
    for view, each in envs.items():
        measures[f"steps with a reward, {view}"] = partial(
            step_rate, each, actions.T[:EPISODES].tolist(), EPISODES * STEPS)
    for view, threads in ("indices", 1), ("indices", 2), ("rgb", 1):
        batch = cartc.VectorEnv(cart, BATCH, reward=reward, observation=view, threads=threads)
        name = f"{view}, threads={threads}"
        measures[f"batch of {BATCH}, {name}"] = partial(step_rate, batch, [actions], actions.size)
    measures["saves"] = partial(state_rate, env, actions, False)
    measures["restores"] = partial(state_rate, env, actions, True)
    best = dict.fromkeys(measures, 0.0)
    for _ in range(int(rounds)):
        for name, measure in measures.items():
            best[name] = max(best[name], measure())
    print(json.dumps(best))


if __name__ == "__main__":
    main()
