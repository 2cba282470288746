"""Round trips a second over the control protocol."""
import json
import subprocess
import time
from pathlib import Path
from typing import Optional

from harness import Bench, Run

TARGET = 50_000
SMALL_CART = """(module
  (import "env" "getInput" (func $input (result i32)))
  (memory (export "memory") %d)
  (func (export "init"))
  (func (export "update")
    (i32.store (i32.const 16) (i32.add (i32.load (i32.const 16)) (call $input)))))"""
STEP = json.dumps({"type": "command", "command": "step", "args": {"input": "right a"}}) + "\n"
# Both are refused, so the game never ends, but each response holds all of its game_data.
TRAVEL = "".join(
    json.dumps({"type": "command", "command": "move", "args": {"destination": city}}) + "\n"
    for city in ("Sydney", "Tokyo"))


def pipelined(bench: Bench, game: Path, requests: str, *options: str) -> Run:
    run = bench.call(game, "--serve", *options, stdin=requests)
    count = requests.count("\n")
    if run.output.count('{"type":"message"') != count or '"error"' in run.output:
        raise RuntimeError(f"{game.name} did not answer every request")
    return run


def in_turn(bench: Bench, game: Path, count: int) -> float:
    """Seconds for each request, when the client waits for its response before the next."""
    with subprocess.Popen([game, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True, bufsize=1, env=bench.env) as process:
        assert process.stdin and process.stdout
        start = time.perf_counter()
        for frame in range(1, count + 1):
            process.stdin.write(STEP)
            if f'"frame":{frame},' not in process.stdout.readline():
                raise RuntimeError(f"{game.name} did not reach frame {frame}")
        return (time.perf_counter() - start) / count


def report(bench: Bench, name: str, game: Path, requests: str, *options: str,
           target: Optional[int] = None) -> None:
    """By the clock, start-up and the client's work included; and by the game's CPU time."""
    runs = [pipelined(bench, game, requests, *options) for _ in range(bench.rounds)]
    count = requests.count("\n")
    bench.report(name, count / min(each.seconds for each in runs), "a second", at_least=target)
    bench.report("  the game alone", count / min(each.cpu_seconds for each in runs),
                 "a CPU second")


def run(bench: Bench) -> None:
    one, two = (bench.build(f"pages{pages}", bench.write(f"pages{pages}.wat", SMALL_CART % pages))
                for pages in (1, 2))
    outbreak = bench.build("outbreak", bench.build_folder / "outbreak.wasm")
    report(bench, "pipelined steps, 64 KiB cart", one, STEP * 50_000, target=TARGET)
    report(bench, "pipelined steps, 128 KiB cart", two, STEP * 50_000, target=TARGET)
    report(bench, "pipelined steps, 64 KiB cart, recording", one, STEP * 50_000,
           "--record", "served.replay", target=TARGET)
    report(bench, "pipelined Outbreak requests", outbreak, TRAVEL * 1_000)
    bench.report("steps in turn with a Python client",
                 1 / bench.best(lambda: in_turn(bench, one, 5_000)), "a second")
