"""--target web: each WASM-4 cart's page, its size, and its frames per CPU second under Node.

It takes the settings of wasm4.py. Each cart is recorded natively, and the page's own module and
engine must verify that recording, even if it ends in a trap. The time is that of the frames alone,
as a peer's is, and includes comparing them with the recording.
"""
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Bench, Skipped, geometric_mean
from wasm4 import FRAMES, random_play, record

FRAME_RATE = 60
SMALL_CART = 64 << 10


def run(bench: Bench) -> None:
    headless = bench.build_folder / "lib/cartc/web/page/headless.js"
    if not headless.exists():
        raise Skipped("it needs build-tools/setup --web")
    if cache := bench.settings.get("cache"):
        bench.env["XDG_CACHE_HOME"] = str(Path(cache).resolve())
    bench.describe("node")
    folder, given = bench.settings.get("carts"), bench.settings.get("input")
    carts = (sorted(Path(folder).resolve().glob("*.wasm")) if folder
             else [bench.build_folder / "owlets.wasm"])
    script = Path(given).resolve() if given else random_play(bench, FRAMES)
    peer = shlex.split(bench.settings.get("peer", ""))

    def page_seconds(cart: Path) -> float:
        return float(bench.call("node", headless, f"{cart.stem}.html", "--time",
                                "--verify", f"{cart.stem}.replay").output.split()[-1])

    def prepare(cart: Path) -> bool:
        is_complete = record(bench, cart, script, FRAMES, "-O0")
        bench.build(f"{cart.stem}.html", cart, "--target", "web")
        if not is_complete:
            page_seconds(cart)
            print(f"{cart.name} traps on the same frame in both, and is not timed")
        return is_complete

    def speeds(cart: Path) -> list[float]:
        measures = {"page": lambda: page_seconds(cart)}
        if peer:
            measures["peer"] = lambda: float(
                bench.call(*peer, cart, script, FRAMES).output.split()[-1])
        return [FRAMES / seconds for seconds in bench.interleaved(measures).values()]

    def kilobytes(cart: Path) -> float:
        return (bench.folder / f"{cart.stem}.html").stat().st_size / 1000

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        completes = list(pool.map(prepare, carts))
    rows = {cart: speeds(cart) for cart, complete in zip(carts, completes) if complete}
    print(f"{len(carts)} pages verified their native recordings")
    bench.table(["Cart", "Page, kB", "Frames a CPU second", *["Peer", "Ratio"] * bool(peer)],
                ([cart.stem, f"{kilobytes(cart):,.0f}", *(f"{speed:,.0f}" for speed in row),
                  *([f"{row[0] / row[1]:.2f}"] if peer else [])] for cart, row in rows.items()))

    stardrift = bench.build_folder / "stardrift.wasm"
    bench.build("stardrift.html", stardrift, "--target", "web")
    bench.report("Stardrift's page", kilobytes(stardrift), "kB", at_most=1000)
    if small := [cart for cart in carts if cart.stat().st_size <= SMALL_CART]:
        bench.report("the largest page of a cart of up to 64 KiB", max(map(kilobytes, small)), "kB",
                     at_most=1000)
    if peer and rows:
        bench.report("speed against the peer",
                     geometric_mean(page / other for page, other in rows.values()), "times",
                     at_least=2)
        bench.report(f"carts that only the peer runs at {FRAME_RATE} frames a second",
                     sum(page < FRAME_RATE <= other for page, other in rows.values()), "",
                     at_most=0)
