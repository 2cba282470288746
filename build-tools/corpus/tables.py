"""Reading tables of expected results."""
import csv
import hashlib
import re
from pathlib import Path

from corpus.game import Failure

Row = dict[str, str]

# What a cell must look like, and how a message says so.
NUMBER = (r"[0-9]{1,20}", "a whole number")
COORDINATE = (r"-?[0-9]{1,20}", "a whole number")
HASH = (r"[0-9a-fA-F]{1,64}", "the start of a SHA-256")
NAME = (r"[^/\0]+", "a name without a folder")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise Failure(f"{path}: it is not UTF-8 text") from error


def read_rows(path: Path, **columns: tuple[str, str]) -> list[Row]:
    """The rows of a tab-separated file, which must have at least those columns."""
    lines = csv.reader(read_text(path).splitlines(), delimiter="\t")
    try:
        cells = {lines.line_num: [cell.strip() for cell in line] for line in lines
                 if "".join(line).strip()}
    except csv.Error as error:
        raise Failure(f"{path}:{lines.line_num}: {error}") from error
    header = [name.lower() for name in cells.pop(min(cells))] if cells else []
    if not cells or not set(columns) <= set(header):
        raise Failure(f"{path}: expected rows under a tab-separated header that has "
                      f"{', '.join(columns)}")
    rows = {number: dict(zip(header, line + [""] * len(header))) for number, line in cells.items()}
    for number, row in rows.items():
        for name, (pattern, meaning) in columns.items():
            if not re.fullmatch(pattern, row[name]):
                raise Failure(f"{path}:{number}: {name} should be {meaning}, not {row[name]!a}")
    return list(rows.values())


def matches(data: bytes, start_of_hash: str) -> bool:
    digest = hashlib.sha256(data).hexdigest()
    return bool(start_of_hash) and digest.startswith(start_of_hash.lower())
