"""What `cartc explore` finds, beside plain random play. Each search has one job.

carts=FOLDER   WASM-4 carts to search, in place of the puzzles in puzzles/
seconds=N      for each search of a cart (default: 20)
peer=COMMAND   is given CART SCRIPT FRAMES, and fails if the cart traps; it confirms each trap
cache=FOLDER   keeps compiled code from one run to the next
"""
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Word, geometric_mean
from wasm4 import FRAMES, QUIET, TRAPPED, random_play

PUZZLES = Path(__file__).resolve().parent / "puzzles"
HINTS: dict[str, list[str]] = {"code": [], "jumps": [],
                               "maze": ["--track=hero_x", "--track=hero_y", "--track=has_key"]}
PUZZLE_SECONDS = 60


@dataclass
class Search:
    speed: float
    blocks: int
    all_blocks: int
    traps: list[Path]


def make_puzzle(bench: Bench, name: str) -> Path:
    bench.call("clang", "--target=wasm32", "-O2", "-g", "-ffreestanding", "-mbulk-memory", "-I.",
               "-c", PUZZLES / f"{name}.c")
    bench.call("wasm-ld", "--no-entry", "--import-memory", "--initial-memory=65536",
               "--max-memory=65536", "--stack-first", "-z", "stack-size=32768", f"{name}.o",
               "-o", f"{name}.wasm")
    return bench.folder / f"{name}.wasm"


def command(bench: Bench, cart: Path, folder: Path, *options: Word) -> list[str]:
    shutil.rmtree(folder, ignore_errors=True)
    return list(map(str, (bench.cartc, "explore", cart, "-o", folder, "--jobs=1", *options)))


def solve(bench: Bench, cart: Path, *options: Word) -> str:
    """The seconds until the trap is found, once the game has been built."""
    folder = bench.folder / "found"
    bench.call(*command(bench, cart, folder, "--frames=0"))
    start = time.perf_counter()
    with subprocess.Popen(command(bench, cart, folder, f"--seconds={PUZZLE_SECONDS}", *options),
                          env=bench.env, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if any(folder.glob("findings/*.replay")):
                seconds = time.perf_counter() - start
                process.send_signal(signal.SIGINT)
                return f"{seconds:.1f} s"
            time.sleep(0.05)
    return "unsolved"


def search(bench: Bench, cart: Path, *options: Word) -> Search:
    folder = bench.folder / "".join([cart.stem, *map(str, options), ".found"])
    length = f"--seconds={bench.settings.get('seconds', 20)}"
    result = subprocess.run(command(bench, cart, folder, "--seed=1", length, *options),
                            env=bench.env, capture_output=True, text=True, check=False)
    played = re.match(r"played \d+ frames, (\d+) a second; (\d+) of (\d+) blocks", result.stdout)
    if result.returncode not in (0, TRAPPED) or not played:
        raise RuntimeError(f"{cart.name}: {result.stderr}")
    return Search(float(played[1]), int(played[2]), int(played[3]),
                  sorted(folder.glob("findings/trap-*.replay")))


def plain_speed(bench: Bench, cart: Path, script: Path) -> float:
    """0 if the cart traps on the script. Starting the process is not counted."""
    game: list[Word] = [bench.build(cart.stem, cart), "--headless", "--input", script, *QUIET]
    try:
        idle = bench.best(lambda: bench.call(*game, "--frames", 0).cpu_seconds)
        busy = bench.best(lambda: bench.call(*game, "--frames", FRAMES).cpu_seconds)
    except RuntimeError:
        return 0
    return FRAMES / max(busy - idle, 1e-4)


def is_confirmed(bench: Bench, cart: Path, replay: Path) -> bool:
    text = bench.call(bench.cartc, "inspect", "--script", replay).output
    script = bench.write("trap.input", text)
    said = bench.call(bench.folder / cart.stem, "--verify", replay, *QUIET).output
    frames = re.findall(r"verified (\d+)", said)[0]
    peer = [*shlex.split(bench.settings["peer"]), str(cart), str(script), frames]
    return subprocess.run(peer, capture_output=True, check=False).returncode != 0


def compare(bench: Bench, carts: list[Path]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        guided = list(pool.map(lambda cart: search(bench, cart), carts))
        plain = list(pool.map(lambda cart: search(bench, cart, "--random"), carts))
    script = random_play(bench, FRAMES)
    speeds = [plain_speed(bench, cart, script) for cart in carts]
    rows = list(zip(carts, guided, plain, speeds))
    bench.table(["Cart", "Blocks", "Reached", "By --random", "Traps", "By --random",
                 "Speed against a plain run"],
                ([cart.stem, *map(str, (ours.all_blocks, ours.blocks, theirs.blocks,
                                        len(ours.traps), len(theirs.traps))),
                  f"{ours.speed / speed:.2f}" if speed else "traps"]
                 for cart, ours, theirs, speed in rows))
    bench.report("speed against a plain headless run",
                 geometric_mean(max(ours.speed, 1) / speed for _, ours, _, speed in rows if speed),
                 "times", at_least=0.5)
    wins = [ours.blocks > theirs.blocks for ours, theirs in zip(guided, plain)
            if min(ours.blocks, theirs.blocks) < ours.all_blocks]
    bench.report(f"more blocks than --random, of the {len(wins)} carts where either leaves some",
                 100 * sum(wins) / max(len(wins), 1), "%", at_least=80)
    has_peer = "peer" in bench.settings
    trapping = [cart.stem for cart, ours in zip(carts, guided)
                if any(not has_peer or is_confirmed(bench, cart, trap) for trap in ours.traps)]
    bench.report(f"carts with a trap ({'confirmed' if has_peer else 'NOT confirmed'} by a peer)",
                 len(trapping), "", at_least=12)
    print(" ".join(trapping))


def run(bench: Bench) -> None:
    bench.describe()
    if "cache" in bench.settings:
        bench.env["XDG_CACHE_HOME"] = str(Path(bench.settings["cache"]).resolve())
    if "carts" in bench.settings:
        compare(bench, sorted(Path(bench.settings["carts"]).resolve().glob("*.wasm")))
        return
    bench.call(bench.cartc, "sdk", "--console", "wasm4", "--lang", "c", "-o", "wasm4.h")
    carts = {name: make_puzzle(bench, name) for name in HINTS}
    bench.table([f"Puzzle, within {PUZZLE_SECONDS} s", "Seed 1", "Seed 2", "Seed 3", "--random"],
                ([name, *(solve(bench, cart, f"--seed={seed}", *HINTS[name]) for seed in (1, 2, 3)),
                  solve(bench, cart, "--seed=1", "--random")] for name, cart in carts.items()))
