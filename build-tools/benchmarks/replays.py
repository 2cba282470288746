"""Starting a game, recording and verifying it, and snapshots."""
import random
from pathlib import Path
from statistics import median

from harness import Bench

HOUR = 60 * 60 * 60
SMALL_CART = """(module
  (import "env" "getInput" (func $input (result i32)))
  (import "env" "clear" (func $clear (param i32)))
  (memory 2)
  (func (export "update")
    (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 256)))
    (call $clear (i32.or (i32.add (i32.load (i32.const 0)) (call $input)) (i32.const 255)))))"""


def active_play(frames: int) -> str:
    """Turns, thrusts and fires, changing six times a second, and starts again when it is over."""
    dice = random.Random(1)
    lines = []
    for frame in range(0, frames, 10):
        held = [dice.choice(["left", "right", ""]), dice.choice(["up", "", ""]),
                "a" if frame % 60 else ""]
        lines.append(f"{frame} {' '.join(held)}\n")
    return "".join(lines)


def start_to_exit(bench: Bench, game: Path) -> None:
    one_frame = [str(game), "--headless", "--frames", "1"]
    runs = [bench.call(*one_frame) for _ in range(101)]
    bench.report("headless start to exit, one frame, median",
                 median(run.seconds for run in runs) * 1e3, "ms", at_most=5)
    bench.report("of which CPU time", median(run.cpu_seconds for run in runs) * 1e3, "ms")
    kilobytes = int(bench.call("time", "--format=%M", *one_frame).errors)
    bench.report("resident at most", kilobytes / 1024, "MB", at_most=10)


def overhead(bench: Bench, game: Path) -> None:
    frames = 2_000_000
    script = bench.write("small.input", active_play(HOUR))
    play = [str(game), "--headless", "--frames", str(frames), "--input", str(script)]
    best = bench.interleaved({
        "plain": lambda: bench.call(*play).cpu_seconds,
        "recording": lambda: bench.call(*play, "--record", "small.replay").cpu_seconds,
        "verifying": lambda: bench.call(game, "--verify", "small.replay").cpu_seconds,
    })
    bench.report("a small cart's frame", best["plain"] / frames * 1e6, "us")
    for name in ("recording", "verifying"):
        bench.report(f"{name} adds", (best[name] - best["plain"]) / frames * 1e6, "us", at_most=2)


def an_hour(bench: Bench) -> None:
    game = bench.build("stardrift", bench.build_folder / "stardrift.wasm")
    bench.call(game, "--headless", "--frames", HOUR, "--record", "hour.replay",
               "--input", bench.write("hour.input", active_play(HOUR)))
    size = (bench.folder / "hour.replay").stat().st_size
    bench.report("an hour of Stardrift takes", size / 1e6, "MB", at_most=2)
    seconds = bench.best(lambda: bench.call(game, "--verify", "hour.replay").cpu_seconds)
    bench.report("and verifies in", seconds, "s", at_most=3)


def snapshots(bench: Bench) -> None:
    program = bench.build_folder / "build-tools/benchmarks/timeline_speed"
    rounds = [[int(word) for word in bench.call(program, "large.replay").output.split()]
              for _ in range(bench.rounds)]
    capture, restore, slowest = (min(each[i] for each in rounds) for i in range(3))
    bench.report("a 64 KB cart's snapshot is taken in", capture / 1e3, "us", at_most=50)
    bench.report("and restored in", restore / 1e3, "us", at_most=50)
    bench.report("the slowest frame in a minute of recording 64 MB, with rewind", slowest / 1e6,
                 "ms", at_most=1000 / 60)


def run(bench: Bench) -> None:
    small = bench.build("small", bench.write("small.wat", SMALL_CART))
    start_to_exit(bench, small)
    overhead(bench, small)
    an_hour(bench)
    snapshots(bench)
