"""Objects and exceptions: the carts in objects/, against V8.

It needs Node 22 or later, and what tests/conformance/assemble.js needs.
"""
import shutil
import subprocess
from pathlib import Path

from harness import PROJECT, Bench, Skipped, geometric_mean

HERE = Path(__file__).resolve().parent
FRAMES = 1000


def seconds(bench: Bench, cart: Path) -> dict[str, float]:
    game = bench.build(cart.stem, cart, "--console=vectron")
    return bench.interleaved({
        "cartc": lambda: bench.call(game, "--headless", "--frames", FRAMES).cpu_seconds,
        "V8": lambda: float(bench.call("node", HERE / "peers/v8_host.js", cart, FRAMES).output)})


def run(bench: Bench) -> None:
    sources = [Path(shutil.copy(path, bench.folder)) for path in sorted(HERE.glob("objects/*"))]
    has_objects = "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)"
    if not shutil.which("node") or subprocess.run(["node", "-e", has_objects]).returncode:
        raise Skipped("it needs Node 22 or later")
    if subprocess.run(["node", PROJECT / "tests/conformance/assemble.js", *sources],
                      capture_output=True).returncode:
        raise Skipped("NODE_PATH does not lead to @bytecodealliance/jco-transpile")
    bench.describe("node")
    rows = {path.stem: seconds(bench, path.with_suffix(".wasm")) for path in sources}
    gains = {name: row["V8"] / row["cartc"] for name, row in rows.items()}
    bench.table(["Cart", "cartc, µs a frame", "V8", "Speed against V8"],
                ([name, *(f"{time / FRAMES * 1e6:,.0f}" for time in row.values()),
                  f"{gains[name]:.2f}"] for name, row in rows.items()))
    bench.report("speed against V8", geometric_mean(gains.values()), "times", at_least=1)
