"""The site that `cartc standings --html` writes for 200 entrants and 100,000 matches.

turns=N   in a match (default: 5000)
"""
import shutil

from harness import Bench

ENTRANTS, MATCHES = 200, 100_000
BOTS = ("explorer", "follower", "walker")


def run(bench: Bench) -> None:
    files = [shutil.copy(bench.build_folder / f"{BOTS[i % len(BOTS)]}.wasm",
                         bench.folder / f"bot-{i}.wasm") for i in range(ENTRANTS)]
    played = bench.call(bench.cartc, "tournament", *files, f"--seeds=1-{MATCHES // ENTRANTS}",
                        "--seats=4", f"--frames={bench.settings.get('turns', 5000)}")
    bench.report("playing the tournament", played.seconds, "s")
    published = bench.call("/usr/bin/time", "--format=%M", bench.cartc, "standings",
                           "results.jsonl", "--html", "site")
    bench.report("publishing it", published.seconds, "s")
    bench.report("peak memory", int(published.errors.split()[-1]) / 1000, "MB")
    sizes = [path.stat().st_size for path in (bench.folder / "site").rglob("*.*")]
    bench.report(f"the site's {len(sizes):,} files", sum(sizes) / 1e6, "MB")
    bench.report("the largest", max(sizes) / 1000, "kB")
