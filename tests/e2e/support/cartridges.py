"""The games in cartridges/."""
import re
from dataclasses import dataclass

from support import BUILD, PROJECT


@dataclass
class Bundled:
    name: str
    build_arguments: list
    replays: list


def bundled_games():
    """A game's files are the carts that its CMakeLists.txt adds, in order, or else its WAT."""
    games = []
    for folder in sorted(path for path in (PROJECT / "cartridges").iterdir() if path.is_dir()):
        lists = folder / "CMakeLists.txt"
        carts = re.findall(r"add_bundled_cart\((\w+)", lists.read_text() if lists.exists() else "")
        files = sorted(folder.glob("*.wat")) or [BUILD / f"{cart}.wasm" for cart in carts]
        games.append(Bundled(folder.name, files, sorted(folder.glob("replays/*.replay"))))
    return games
