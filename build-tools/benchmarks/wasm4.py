"""WASM-4: frames per CPU second with --verify, beside another runtime.

carts=FOLDER   the carts to measure (default: the bundled game)
input=SCRIPT   played on each (default: seeded random play)
peer=COMMAND   is given CART SCRIPT FRAMES, and prints the CPU seconds that the frames took

cartc's time is that of the whole process, from start to exit.
"""
import os
import random
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Bench, Skipped, geometric_mean

FRAMES = 1800
HOUR = 60 * 60 * 60
TRAPPED = 3
QUIET = ["--log-level", "error"]
SAVES_EVERY_FRAME = """(module (import "env" "memory" (memory 1 1))
  (import "env" "diskw" (func $diskw (param i32 i32) (result i32)))
  (func (export "update")
    (i32.store (i32.const 8000) (i32.add (i32.load (i32.const 8000)) (i32.const 1)))
    (drop (call $diskw (i32.const 8000) (i32.const 1024)))))"""


def random_play(bench: Bench, frames: int) -> Path:
    generator = random.Random(4)
    tokens = ["a", "left", "right", "p2:a", "p2:left", "p2:right"]
    lines = (" ".join([str(frame), *generator.sample(tokens, 2)]) for frame in range(0, frames, 10))
    return bench.write(f"play-{frames}.input", "\n".join(lines))


def record(bench: Bench, cart: Path, script: Path, frames: int) -> bool:
    """False if the cart traps, and so has too few frames to time."""
    game = bench.build(cart.stem, cart)
    result = subprocess.run([str(game), "--headless", "--input", str(script), "--frames",
                             str(frames), "--record", f"{game}.replay", *QUIET],
                            env=bench.env, capture_output=True, text=True, check=False)
    if result.returncode not in (0, TRAPPED):
        raise RuntimeError(f"{cart.name}: {result.stderr}")
    return not result.returncode


def verify_seconds(bench: Bench, cart: Path) -> float:
    game = bench.folder / cart.stem
    return bench.call(game, "--verify", f"{game}.replay", *QUIET).cpu_seconds


def speeds(bench: Bench, cart: Path, script: Path) -> dict[str, float]:
    measures = {"cartc": lambda: verify_seconds(bench, cart)}
    if peer := shlex.split(bench.settings.get("peer", "")):
        measures["peer"] = lambda: float(bench.call(*peer, cart, script, FRAMES).output.split()[-1])
    return {name: FRAMES / seconds for name, seconds in bench.interleaved(measures).items()}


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
    names = list(next(iter(rows.values())))
    bench.table(["frames per CPU second", *names],
                ([cart, *(f"{rate:,.0f}" for rate in row.values())] for cart, row in rows.items()))
    for name in names:
        bench.report(f"{name}, geometric mean of {len(rows)}",
                     geometric_mean(row[name] for row in rows.values()), "frames per CPU second")
    if "peer" in names:
        ratios = {cart: row["cartc"] / row["peer"] for cart, row in rows.items()}
        bench.report("cartc against the peer", geometric_mean(ratios.values()), "times", at_least=5)
        worst = min(ratios, key=ratios.__getitem__)
        bench.report(f"the least gain, on {worst}", ratios[worst], "times", at_least=1)


def run(bench: Bench) -> None:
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
