"""Checks a folder of WasmBots bots.

Each bot plays alone in the arena. It must build, record a replay, verify it and pass the snapshot
self-check, and it may leave a match only by choice. One that is in the table must also stand where
the table says.

The table is tab-separated, with a header. A row says that the bot in the file `bot`.wasm, with
`seed`, is at `x` and `y` after `turn` turns. Its map is the file `map`.tmj beside the table.
"""
from dataclasses import dataclass
from pathlib import Path

from corpus.game import Failure, Game
from corpus.runner import Corpus
from corpus.tables import COORDINATE, NAME, NUMBER, read_rows

WITHOUT_FAULT = ("playing", "resigned", "shutdown")
# The original engine limits each turn, but not a whole match.
ENDLESS_FUEL = ("--match-fuel", 1 << 48)


@dataclass(frozen=True)
class Position:
    map: Path
    seed: int
    turn: int
    place: tuple[int, int]


def read_table(path: Path) -> dict[str, list[Position]]:
    table: dict[str, list[Position]] = {}
    for row in read_rows(path, bot=NAME, map=NAME, seed=NUMBER, turn=NUMBER, x=COORDINATE,
                         y=COORDINATE):
        position = Position(path.parent / f"{row['map']}.tmj", int(row["seed"]), int(row["turn"]),
                            (int(row["x"]), int(row["y"])))
        if not position.map.is_file():
            raise Failure(f"{path}: the map {position.map.name} is not beside it")
        table.setdefault(f"{row['bot']}.wasm", []).append(position)
    return table


def place_after(game: Game, turns: int, where: str, *arguments: object) -> tuple[int, int]:
    bot = game.game_data_after(turns, *ENDLESS_FUEL, *arguments)["bots"][0]
    if bot["status"] not in WITHOUT_FAULT:
        raise Failure(f"{where}, its status is {bot['status']}: {bot['reason']}")
    return bot["x"], bot["y"]


def check(game: Game, positions: list[Position]) -> str:
    for each in positions:
        where = f"on {each.map.stem} with seed {each.seed}"
        place = place_after(game, each.turn, where, "--map", each.map, "--seed", each.seed)
        if place != each.place:
            raise Failure(f"{where}, after turn {each.turn} it is at {place}, not {each.place}")
    # The self-check copies all of a bot's memory on every turn, so only one match is recorded.
    place_after(game, game.least_recorded_frames, "in a generated dungeon")
    game.check_replay(0, *ENDLESS_FUEL)
    return f"positions compared: {len(positions)}"


CORPUS = Corpus(__doc__, "arena", 1000, read_table, check)
