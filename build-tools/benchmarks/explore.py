"""What `cartc explore` finds, beside plain random play. Each search has one job.

carts=FOLDER   WASM-4 carts to search, in place of the puzzles in puzzles/
seconds=N      of processor time, for each search of a cart (default: 20)
peer=COMMAND   is given CART SCRIPT FRAMES, and fails if the cart traps; it confirms a trap by
               failing on the same frame
cache=FOLDER   keeps compiled code from one run to the next
"""
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Word, geometric_mean
from wasm4 import FRAMES, QUIET, random_play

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


def wait_for_job(process: "subprocess.Popen[str]", seconds: float) -> float:
    """Until the job of a `cartc explore` has had that much processor time; returns how much."""
    job, used = "", 0.0
    while used < seconds and process.poll() is None:
        time.sleep(max(0.05, (seconds - used) / 2) if job else 0.3)
        job = job or subprocess.run(["pgrep", "-P", str(process.pid), "-f", "--", " --explore "],
                                    capture_output=True, text=True, check=False).stdout.strip()
        if job:
            fields = Path(f"/proc/{job}/stat").read_text().rpartition(")")[2].split()
            used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return used


def search(bench: Bench, cart: Path, *options: Word) -> Search:
    """Stops it as Ctrl-C does, once it has had its processor time. The corpus is not tidied, and
    only the guided search has its findings shrunk."""
    folder = bench.folder / "".join([cart.stem, *map(str, options), ".found"])
    with subprocess.Popen(command(bench, cart, folder, "--seed=1", *options), env=bench.env,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        seconds = wait_for_job(process, float(bench.settings.get("seconds", 20)))
        process.send_signal(signal.SIGINT)
        lines = iter(process.stdout or [])
        played = re.match(r"played (\d+) frames, .*; (\d+) of (\d+) blocks", next(lines, ""))
        if not options:
            next((line for line in lines if re.match(r"\d+ findings? in ", line)), None)
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.1)
    if not played:
        raise RuntimeError(f"{cart.name} was not explored")
    result = Search(int(played[1]) / seconds, int(played[2]), int(played[3]),
                    sorted(folder.glob("findings/trap-*.replay")))
    print(cart.stem, *options, f"reached {result.blocks} blocks and {len(result.traps)} traps",
          file=sys.stderr, flush=True)
    return result


def plain_speed(bench: Bench, cart: Path, scripts: dict[int, Path]) -> float:
    """Over the first script that lasts long enough to time; 0 if the cart traps on them all."""
    game: list[Word] = [bench.build(cart.stem, cart), "--headless", *QUIET]
    speed = 0.0
    for frames, script in scripts.items():
        run: list[Word] = [*game, "--input", script, "--frames"]
        try:
            idle = bench.best(lambda: bench.call(*run, 0).cpu_seconds)
            busy = bench.best(lambda: bench.call(*run, frames).cpu_seconds)
        except RuntimeError:
            break
        speed = frames / max(busy - idle, 1e-4)
        if busy > 0.05:
            break
    return speed


def is_confirmed(bench: Bench, cart: Path, replay: Path) -> bool:
    text = bench.call(bench.cartc, "inspect", "--script", replay).output
    script = bench.write("trap.input", text)
    said = bench.call(bench.folder / cart.stem, "--verify", replay, *QUIET).output
    frames = int(re.findall(r"verified (\d+)", said)[0])
    peer = [*shlex.split(bench.settings["peer"]), str(cart), str(script)]
    before, at_end = (subprocess.run([*peer, str(count)], capture_output=True, check=False)
                      for count in (frames - 1, frames))
    return at_end.returncode != 0 and before.returncode == 0


def compare(bench: Bench, carts: list[Path]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        guided = list(pool.map(lambda cart: search(bench, cart), carts))
        plain = list(pool.map(lambda cart: search(bench, cart, "--random"), carts))
    scripts = {frames: random_play(bench, frames) for frames in (FRAMES, 10 * FRAMES)}
    speeds = [plain_speed(bench, cart, scripts) for cart in carts]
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
    leads = [ours.blocks - theirs.blocks for ours, theirs in zip(guided, plain)
             if min(ours.blocks, theirs.blocks) < ours.all_blocks]
    bench.report(f"more blocks than --random, of the {len(leads)} carts where either leaves some",
                 100 * sum(lead > 0 for lead in leads) / max(len(leads), 1), "%", at_least=80)
    print(f"as many on {leads.count(0)} of them, and fewer on {sum(lead < 0 for lead in leads)}")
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
