"""The command line of every corpus command: its options, the loop over games and the report."""
import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Generic, TypeVar

from PIL import Image, ImageDraw

from corpus.game import Failure, Game

PROJECT = Path(__file__).resolve().parents[2]
SHEET_COLUMNS, CELL_WIDTH, CELL_HEIGHT, PICTURE_SIZE = 8, 164, 176, 160

Expected = TypeVar("Expected")


def each_cart(folder: Path) -> dict[str, list[Path]]:
    return {path.name: [path] for path in folder.iterdir() if path.suffix == ".wasm"}


@dataclass(frozen=True)
class Corpus(Generic[Expected]):
    """What differs from one command to the next."""

    about: str
    console: str
    default_frames: int
    # What is expected of each game, by its name.
    read_table: Callable[[Path], dict[str, list[Expected]]]
    # Raises Failure, or returns a remark. The list is empty if the game is not in the table.
    check: Callable[[Game, list[Expected]], str]
    # The files of each game in a folder, by its name.
    find_games: Callable[[Path], dict[str, list[Path]]] = each_cart


def write_sheet(names: list[str], work: Path, path: Path) -> None:
    rows = -(-len(names) // SHEET_COLUMNS)
    sheet = Image.new("RGB", (SHEET_COLUMNS * CELL_WIDTH, rows * CELL_HEIGHT))
    for index, stem in enumerate(Path(name).stem for name in names):
        x, y = index % SHEET_COLUMNS * CELL_WIDTH + 2, index // SHEET_COLUMNS * CELL_HEIGHT
        ImageDraw.Draw(sheet).text((x, y + PICTURE_SIZE + 1), ascii(stem)[1:-1])
        if (screenshot := work / f"{stem}.png").exists():
            with Image.open(screenshot) as picture:
                picture.thumbnail((PICTURE_SIZE, PICTURE_SIZE))
                sheet.paste(picture, (x, y))
    sheet.save(path, "PNG")


def parse_options(corpus: Corpus[Expected]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=corpus.about, usage="%(prog)s CARTS [OPTION]... "
                                     "[-- OPTIONS OF cartc build]",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("carts", type=Path, metavar="CARTS", help="a folder of .wasm files")
    parser.add_argument("--expected", type=Path, metavar="TABLE", help="the table")
    parser.add_argument("--input", type=Path, metavar="SCRIPT", help="played on every cart")
    parser.add_argument("--frames", type=int, default=corpus.default_frames, metavar="N",
                        help="how long to record, at least (default: %(default)s)")
    parser.add_argument("--sheet", type=Path, metavar="PNG", help="gathers the last pictures")
    parser.add_argument("--work", type=Path, metavar="FOLDER",
                        help="keeps the games, replays and pictures")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N",
                        help="carts at a time (default: one a core)")
    parser.add_argument("--cartc", type=Path, default=PROJECT / "build" / "cartc", metavar="FILE",
                        help="(default: build/cartc)")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    options.build_options = sys.argv[split + 1:]
    return options


def check_folder(corpus: Corpus[Expected], options: argparse.Namespace) -> bool:
    table = corpus.read_table(options.expected) if options.expected else {}
    games = corpus.find_games(options.carts)
    if not games:
        raise Failure(f"{options.carts}: no .wasm file is there")

    def check(name: str) -> tuple[bool, str]:
        if name not in games:
            return False, "it is in the table but not in the folder"
        try:
            game = Game(name, games[name], corpus.console, options)
            return True, corpus.check(game, table.get(name, []))
        except Failure as failure:
            return False, str(failure)

    names = sorted({*games, *table})
    failures = 0
    with ThreadPoolExecutor(max(options.jobs, 1)) as pool:
        for name, (passed, remark) in zip(names, pool.map(check, names)):
            failures += not passed
            print("ok  " if passed else "FAIL", name + (remark and f": {remark}"), flush=True)
    if options.sheet:
        write_sheet(names, options.work, options.sheet)
    print(f"{len(names) - failures} passed, {failures} failed; {len(table)} were in the table")
    return not failures


def main(corpus: Corpus[Expected]) -> int:
    options = parse_options(corpus)
    try:
        with tempfile.TemporaryDirectory(prefix="cartc-corpus-") as scratch:
            options.work = Path(options.work or scratch).resolve()
            options.work.mkdir(parents=True, exist_ok=True)
            return 0 if check_folder(corpus, options) else 1
    except (Failure, OSError, UnicodeError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        return 2
