"""WASM-4: frames per CPU second with --verify, beside another runtime.

carts=FOLDER   the carts to measure (default: the bundled game)
input=SCRIPT   played on each (default: seeded random play)
peer=COMMAND   is given CART SCRIPT FRAMES, and prints the CPU seconds that the frames took
cache=FOLDER   keeps compiled code from one run to the next

cartc's time is that of the whole process, from start to exit.
"""
import os
import random
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Callable

from harness import Bench, Skipped, geometric_mean

FRAMES = 1800
HEAVIEST = 15
HOUR = 60 * 60 * 60
TRAPPED = 3
QUIET = ["--log-level", "error"]
SAVES_EVERY_FRAME = """(module (import "env" "memory" (memory 1 1))
  (import "env" "diskw" (func $diskw (param i32 i32) (result i32)))
  (func (export "update")
    (i32.store (i32.const 8000) (i32.add (i32.load (i32.const 8000)) (i32.const 1)))
    (drop (call $diskw (i32.const 8000) (i32.const 1024)))))"""

# Frames a CPU second, by cart and then by runtime.
Speeds = dict[str, dict[str, float]]


def random_play(bench: Bench, frames: int) -> Path:
    generator = random.Random(4)
    tokens = ["a", "left", "right", "p2:a", "p2:left", "p2:right"]
    lines = (" ".join([str(frame), *generator.sample(tokens, 2)]) for frame in range(0, frames, 10))
    return bench.write(f"play-{frames}.input", "\n".join(lines))


def record(bench: Bench, cart: Path, script: Path, frames: int, *options: str) -> bool:
    """False if the cart traps, and so has too few frames to time."""
    game = bench.build(cart.stem, cart, *options)
    result = subprocess.run([str(game), "--headless", "--input", str(script), "--frames",
                             str(frames), "--record", f"{game}.replay", *QUIET],
                            env=bench.env, capture_output=True, text=True, check=False)
    if result.returncode not in (0, TRAPPED):
        raise RuntimeError(f"{cart.name}: {result.stderr}")
    return not result.returncode


def verify_seconds(bench: Bench, cart: Path, suffix: str = "") -> float:
    game = bench.folder / cart.stem
    return bench.call(f"{game}{suffix}", "--verify", f"{game}.replay", *QUIET).cpu_seconds


def speeds(bench: Bench, cart: Path, script: Path, *suffixes: str) -> dict[str, float]:
    """Each suffix names another build of the cart."""
    measures: dict[str, Callable[[], float]] = {
        f"cartc{suffix}": partial(verify_seconds, bench, cart, suffix)
        for suffix in ("", *suffixes)}
    if peer := shlex.split(bench.settings.get("peer", "")):
        measures["Peer"] = lambda: float(bench.call(*peer, cart, script, FRAMES).output.split()[-1])
    return {name: FRAMES / seconds for name, seconds in bench.interleaved(measures).items()}


def mean_speeds(rows: Speeds) -> dict[str, float]:
    return {name: geometric_mean(row[name] for row in rows.values())
            for name in next(iter(rows.values()))}


def gain(row: dict[str, float], build: str = "cartc") -> float:
    return row[build] / row["Peer"]


def print_speeds(bench: Bench, rows: Speeds) -> None:
    everything = mean_speeds(rows)
    has_peer = "Peer" in everything

    def table(title: str, lines: Speeds) -> None:
        bench.table([title, *everything, *["Speed against the peer"] * has_peer],
                    ([name, *(f"{speed:,.0f}" for speed in row.values()),
                      *([f"{gain(row):.2f}"] if has_peer else [])] for name, row in lines.items()))

    # The heaviest carts are the slowest under cartc, a choice that cannot flatter it.
    ranked = sorted(rows.items(), key=lambda item: item[1]["cartc"])
    table("Cart, heaviest first", dict(ranked))
    summary = {f"Geometric mean of all {len(rows)}": everything}
    if len(rows) > HEAVIEST:
        heaviest = dict(ranked[:HEAVIEST])
        summary[f"Geometric mean of the {HEAVIEST} heaviest"] = mean_speeds(heaviest)
    if not has_peer:
        table("Frames a CPU second", summary)
        return
    by_gain = sorted(rows, key=lambda cart: gain(rows[cart]))
    slower = {f"Slower under cartc: {cart}": rows[cart] for cart in by_gain if gain(rows[cart]) < 1}
    table("Frames a CPU second", summary | slower)
    bench.report("speed against the peer", gain(everything), "times", at_least=10)
    bench.report(f"the least gain, on {by_gain[0]}", gain(rows[by_gain[0]]), "times",
                 at_least=1.1)


def compare_profiles(bench: Bench, carts: list[Path], script: Path) -> None:
    """Each profile is of the first third of the frames that are timed."""
    def build(cart: Path) -> None:
        training = f"{cart.stem}-training.replay"
        bench.call(bench.folder / cart.stem, "--headless", "--input", script,
                   "--frames", FRAMES // 3, "--record", training, *QUIET)
        bench.build(f"{cart.stem}-profile", cart, "--profile", training)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, carts))
    rows = {cart.stem: speeds(bench, cart, script, "-profile") for cart in carts}
    bench.table(["Speed against the peer", "cartc", "--profile"],
                ([name, f"{gain(row):.2f}", f"{gain(row, 'cartc-profile'):.2f}"]
                 for name, row in rows.items()))
    means = mean_speeds(rows)
    bench.report("the heaviest against the peer", gain(means), "times", at_least=2)
    bench.report("the same with a profile", gain(means, "cartc-profile"), "times", at_least=2.3)


def compare(bench: Bench, carts: list[Path], script: Path) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        completes = list(pool.map(lambda cart: record(bench, cart, script, FRAMES), carts))
    rows = {}
    for cart, complete in zip(carts, completes):
        if complete:
            rows[cart.stem] = speeds(bench, cart, script)
        else:
            print(f"{cart.name} traps, and is left out")
    if not rows:
        raise Skipped("there is no cart to time")
    print_speeds(bench, rows)
    if "peer" in bench.settings:
        timed = sorted((cart for cart in carts if cart.stem in rows),
                       key=lambda cart: rows[cart.stem]["cartc"])
        compare_profiles(bench, timed[:HEAVIEST], script)


def run(bench: Bench) -> None:
    if cache := bench.settings.get("cache"):
        bench.env["XDG_CACHE_HOME"] = str(Path(cache).resolve())
    bench.describe()
    owlets = bench.build_folder / "owlets.wasm"
    folder, script = bench.settings.get("carts"), bench.settings.get("input")
    compare(bench, sorted(Path(folder).resolve().glob("*.wasm")) if folder else [owlets],
            Path(script).resolve() if script else random_play(bench, FRAMES))

    record(bench, owlets, random_play(bench, HOUR), HOUR)
    bench.report("verifying an hour of Owlets", bench.best(lambda: verify_seconds(bench, owlets)),
                 "s", at_most=3)
    saver = bench.build("saver", bench.write("saver.wat", SAVES_EVERY_FRAME))
    seconds = bench.best(lambda: bench.call(saver, "--headless", "--frames", HOUR, "--data-dir",
                                            "saves").seconds)
    bench.report("a frame that writes the disk", seconds / HOUR * 1e6, "µs")
