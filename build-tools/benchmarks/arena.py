"""The arena: turns a second, fresh matches a second, memory over a long tournament, and a GIF.

maps=FOLDER names a folder with cellar.tmj and halls.tmj, and matches=N sets the long run.
"""
from pathlib import Path

from harness import PROJECT, Bench, Skipped

# What the original WasmBots engine plays with its waits removed. It is not run here.
ORIGINAL_TURNS_A_SECOND = {"cellar": 28_000, "halls": 6_700}
TURNS = 5_000_000
MATCHES = 50_000


def measure_turns(bench: Bench, walker: Path, maps: Path) -> None:
    game = bench.build("walker", walker)
    for name, original in ORIGINAL_TURNS_A_SECOND.items():
        def play() -> float:
            run = bench.call(game, "--headless", "--frames", TURNS, "--map", maps / f"{name}.tmj")
            if "playing" not in run.output:
                raise RuntimeError(f"the walker did not last:\n{run.output}")
            return run.cpu_seconds
        bench.report(f"turns on {name}.tmj", TURNS / bench.best(play), "a CPU second",
                     at_least=50 * original)


def measure_gif(bench: Bench, walker: Path) -> None:
    game = bench.build("match", bench.build_folder / "explorer.wasm", walker)
    seconds = bench.best(
        lambda: bench.call(game, "--headless", "--seed", 1, "--gif", "match.gif").cpu_seconds)
    bench.report("a GIF of a whole match between Explorer and Walker", seconds, "CPU seconds")


def play_tournament(bench: Bench, walker: Path, count: int, *options: str) -> tuple[float, float]:
    """The CPU seconds of cartc and its workers together, and the peak MB of the largest."""
    results = bench.folder / "results.jsonl"
    run = bench.call("/usr/bin/time", "--format=%M", bench.cartc, "tournament", walker,
                     f"--seeds=1-{count}", "--frames=100", "--jobs=1", *options, "-o", results)
    with results.open() as lines:
        if sum('"frames_played":100,' in line for line in lines) != count:
            raise RuntimeError("some matches were not played to their end")
    results.unlink()
    return run.cpu_seconds, int(run.errors.split()[-1]) / 1000


def run(bench: Bench) -> None:
    maps = Path(bench.settings.get("maps", PROJECT.parent / "shared/expected/bots")).resolve()
    if not (maps / "cellar.tmj").exists():
        raise Skipped("it needs maps=FOLDER, with cellar.tmj and halls.tmj")
    walker = bench.build_folder / "walker.wasm"
    measure_turns(bench, walker, maps)
    measure_gif(bench, walker)

    cellar = f"--map={maps / 'cellar.tmj'}"
    play_tournament(bench, walker, 1, cellar)  # The C compiler's time and memory are not measured.
    seconds = bench.best(lambda: play_tournament(bench, walker, MATCHES, cellar)[0])
    bench.report("fresh 100-turn matches on cellar.tmj", MATCHES / seconds, "a CPU second",
                 at_least=5000)
    seconds = bench.best(lambda: play_tournament(bench, walker, MATCHES)[0])
    bench.report("the same, each in a new dungeon", MATCHES / seconds, "a CPU second")

    many = int(bench.settings.get("matches", 1_000_000))
    _, short = play_tournament(bench, walker, MATCHES, cellar)
    _, long = play_tournament(bench, walker, many, cellar)
    bench.report(f"peak memory over {MATCHES:,} matches", short, "MB")
    bench.report(f"peak memory over {many:,} matches", long, "MB", at_most=round(1.1 * short, 1))
