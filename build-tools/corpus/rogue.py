"""Checks WASMRogue, or another game for the grid console.

The .wasm files of the folder, or its .wat files if it has none, are the modules of one game. With
each seed in the table, the game must play without a trap, record a replay, verify it, pass the
snapshot self-check and show its screens.

The table is tab-separated, with a header. A row is the screen with `seed` after `frames` frames.
`text` is the start of the SHA-256 of the characters, in reading order. `cells` hashes seven
bytes from each cell: its character, the RGB of its foreground and the RGB of its background.
"""
from pathlib import Path

from corpus.game import Failure, Game
from corpus.runner import Corpus
from corpus.tables import HASH, NUMBER, Row, matches, read_rows

GAME = "rogue"


def find_games(folder: Path) -> dict[str, list[Path]]:
    modules = sorted(folder.glob("*.wasm")) or sorted(folder.glob("*.wat"))
    return {GAME: modules} if modules else {}


def read_table(path: Path) -> dict[str, list[Row]]:
    return {GAME: read_rows(path, seed=NUMBER, frames=NUMBER, text=HASH, cells=HASH)}


def check_screen(game: Game, row: Row) -> None:
    screen = game.game_data_after(int(row["frames"]), "--seed", row["seed"])
    cells = b"".join(bytes([character]) + fg.to_bytes(3, "big") + bg.to_bytes(3, "big")
                     for character, fg, bg in zip(screen["chars"], screen["fg"], screen["bg"]))
    for what, data, column in ("text", bytes(screen["chars"]), "text"), ("colour", cells, "cells"):
        if not matches(data, row[column]):
            raise Failure(f"with seed {row['seed']}, the {what} after {row['frames']} frames "
                          "differs")


def check(game: Game, rows: list[Row]) -> str:
    frames = max((int(row["frames"]) for row in rows), default=0)
    for seed in sorted({row["seed"] for row in rows}) or ["0"]:
        if trap := game.check_replay(frames, "--seed", seed):
            raise Failure(f"with seed {seed}, {trap}")
    for row in rows:
        check_screen(game, row)
    return f"screens compared: {len(rows)}"


CORPUS = Corpus(__doc__, "grid", 450, read_table, check, find_games)
