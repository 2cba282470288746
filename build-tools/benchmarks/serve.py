"""Round trips a second over the control protocol."""
import json
import subprocess
import time
from pathlib import Path

from harness import Bench

SMALL_CART = """(module
  (import "env" "clear" (func $clear (param i32)))
  (memory (export "memory") %d)
  (func (export "init"))
  (func (export "update")
    (i32.store (i32.const 16) (i32.add (i32.load (i32.const 16)) (i32.const 1)))))"""
STEP = json.dumps({"type": "command", "command": "step", "args": {"input": "right a"}}) + "\n"
TRAVEL = "".join(
    json.dumps({"type": "command", "command": "move", "args": {"destination": city}}) + "\n"
    for city in ("Sydney", "Tokyo"))


def pipelined(bench: Bench, game: Path, requests: str, *options: str) -> float:
    """Seconds for each request, start-up and this program's reading included."""
    run = bench.call(game, "--serve", *options, stdin=requests)
    count = requests.count("\n")
    if run.output.count('{"type":"message"') != count or '"error"' in run.output:
        raise RuntimeError(f"{game.name} did not answer every request")
    return run.seconds / count


def in_turn(bench: Bench, game: Path, count: int) -> float:
    """The same, waiting for each response before the next request."""
    with subprocess.Popen([game, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True, bufsize=1, env=bench.env) as process:
        assert process.stdin and process.stdout
        start = time.perf_counter()
        for frame in range(1, count + 1):
            process.stdin.write(STEP)
            if f'"frame":{frame},' not in process.stdout.readline():
                raise RuntimeError(f"{game.name} did not reach frame {frame}")
        return (time.perf_counter() - start) / count


def run(bench: Bench) -> None:
    one, two = (bench.build(f"pages{pages}", bench.write(f"pages{pages}.wat", SMALL_CART % pages))
                for pages in (1, 2))
    outbreak = bench.build("outbreak", bench.build_folder / "outbreak.wasm")
    steps = STEP * 50_000
    targeted = bench.interleaved({
        "pipelined steps, 64 KiB cart": lambda: pipelined(bench, one, steps),
        "pipelined steps, 128 KiB cart": lambda: pipelined(bench, two, steps),
        "pipelined steps, 64 KiB cart, recording":
            lambda: pipelined(bench, one, steps, "--record", "served.replay"),
    })
    for name, seconds in targeted.items():
        bench.report(name, 1 / seconds, "a second", at_least=50_000)
    bench.report("steps in turn with a Python client",
                 1 / bench.best(lambda: in_turn(bench, one, 5_000)), "a second")
    bench.report("pipelined Outbreak commands, each with the whole game_data",
                 1 / bench.best(lambda: pipelined(bench, outbreak, TRAVEL * 1_000)), "a second")
