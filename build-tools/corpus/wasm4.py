"""Checks a folder of WASM-4 carts.

Each cart must build, record a replay, verify it and pass the snapshot self-check. One that is in
the table must also show its pictures and trap on its frame.

The table is tab-separated, with a header. `cart` is a file name, and `sha256` the start of that
file's SHA-256. Each column `fN` is the start of the SHA-256 of the picture's RGB bytes after N
frames, or "-". `note` says "trap@frame K" for a cart that traps on frame K.
"""
import re
from pathlib import Path

from PIL import Image

from corpus.game import Failure, Game
from corpus.runner import Corpus
from corpus.tables import NAME, Row, matches, read_rows


def picture_columns(row: Row) -> dict[int, str]:
    return {int(name[1:]): value for name, value in row.items()
            if re.fullmatch(r"f[0-9]{1,20}", name)}


def read_table(path: Path) -> dict[str, list[Row]]:
    rows = read_rows(path, cart=NAME)
    if not picture_columns(rows[0]):
        raise Failure(f"{path}: expected a column of pictures, such as f60")
    return {row["cart"]: [row] for row in rows}


def check(game: Game, rows: list[Row]) -> str:
    row = rows[0] if rows else {}
    if row.get("sha256") and not matches(game.files[0].read_bytes(), row["sha256"]):
        raise Failure("it is not the file that the table describes")
    pictures = picture_columns(row)
    trap = game.check_replay(max(pictures, default=0))
    if trap != row.get("note", trap):
        raise Failure(f"expected {row['note'] or 'no trap'}, got {trap or 'no trap'}")
    for frames, expected in pictures.items():
        if expected == "-":
            continue
        with Image.open(game.screenshot_after(frames, ".png")) as picture:
            if not matches(picture.convert("RGB").tobytes(), expected):
                raise Failure(f"the picture after {frames} frames differs")
    return trap


CORPUS = Corpus(__doc__, "wasm4", 1800, read_table, check)
