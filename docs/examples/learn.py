#!/usr/bin/env python3
"""Learns to collect coins in the WASM-4 template, from its pixels and its score.

    cartc new coins --console wasm4
    python3 learn.py coins

It writes the last episode to learnt.replay.
"""
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cartc

ACTIONS = ["up", "down", "left", "right"]
GAMES, STEPS, EPISODE_STEPS = 32, 3000, 250
RATE, DISCOUNT = 0.02, 0.9
BELOW_TITLE, COIN_COLOUR, SHIP_COLOUR = 12, 1, 3
# Each distance, across and down, falls into one of the bands between these.
EDGES = [-40, -16, -6, 6, 16, 40]
BANDS = len(EDGES) + 1


def find(screens: NDArray[np.uint8], colour: int) -> Any:
    """The row and column of the first pixel of that colour, on each screen."""
    first = (screens[:, BELOW_TITLE:] == colour).reshape(len(screens), -1).argmax(axis=1)
    return np.array(np.divmod(first, screens.shape[2]))


def situations(screens: NDArray[np.uint8]) -> Any:
    """One number for each screen, which says roughly where the coin is from the ship."""
    down, across = np.digitize(find(screens, COIN_COLOUR) - find(screens, SHIP_COLOUR), EDGES)
    return down * BANDS + across


def play(envs: cartc.VectorEnv, worth: Any, steps: int, chance: float, rate: float) -> float:
    """Q-learning, with that chance of a random action. Returns the coins in an episode."""
    generator = np.random.default_rng(0)
    now = situations(envs.reset(seed=0)[0])
    coins = 0.0
    for _ in range(steps):
        actions = np.where(generator.random(GAMES) < chance,
                           generator.integers(len(ACTIONS), size=GAMES), worth[now].argmax(axis=1))
        screens, rewards, *_ = envs.step(actions)
        later = situations(screens)
        hoped = np.where(rewards > 0, rewards, DISCOUNT * worth[later].max(axis=1))
        np.add.at(worth, (now, actions), rate * (hoped - worth[now, actions]))
        coins += rewards.sum()
        now = later
    return coins / GAMES * EPISODE_STEPS / steps


def main() -> None:
    envs = cartc.VectorEnv(sys.argv[1], GAMES, reward="score", observation="indices",
                           actions=ACTIONS, frame_skip=4, sticky=0.1,
                           max_episode_steps=EPISODE_STEPS)
    worth = np.zeros((BANDS * BANDS, len(ACTIONS)))
    print(f"at random: {play(envs, worth, EPISODE_STEPS, 1, 0):.1f} coins")
    for chance in 1, 0.3:
        play(envs, worth, STEPS, chance, RATE)
    print(f"learnt: {play(envs, worth, EPISODE_STEPS, 0.05, 0):.1f} coins")
    envs.save_replay(0, "learnt.replay")


if __name__ == "__main__":
    main()
