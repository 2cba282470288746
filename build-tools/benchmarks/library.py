"""Steps, saves and restores a CPU second from Python. `cart=FILE` and `reward=VALUE` choose a
WASM-4 game in place of Owlets, and `python=PATH` a Python that has Gymnasium."""
import json
import os
import sys
from pathlib import Path

from harness import PROJECT, Bench, Skipped

IDLE_FRAMES = 100_000
STEPS_TARGET = 60_000
BATCH_TARGET = 0.5
STATES_TARGET = 100_000


def run(bench: Bench) -> None:
    python = bench.settings.get("python", os.environ.get("CARTC_GYMNASIUM_PYTHON", sys.executable))
    try:
        bench.call(python, "-c", "import gymnasium")
    except RuntimeError:
        raise Skipped("it needs python=PATH, a Python that has Gymnasium") from None
    cart = Path(bench.settings.get("cart", bench.build_folder / "owlets.wasm")).resolve()
    reward = bench.settings.get("reward", "u32@0x19a0")
    bench.describe(python)
    env = {"PYTHONPATH": str(PROJECT / "runtime/embed/python"), "CARTC": str(bench.cartc),
           "OPENBLAS_NUM_THREADS": "1"}
    rates = json.loads(bench.call(python, "-B", Path(__file__).with_name("library_rates.py"), cart,
                                  reward, bench.rounds, env=env).output)
    raw = rates.pop("raw")
    bench.report(f"{cart.name}: the same input in a C loop", raw, "frames a CPU second")
    game = bench.build("game", cart)
    idle = bench.best(lambda: bench.call(game, "--headless", "--frames", IDLE_FRAMES).cpu_seconds)
    bench.report("  the executable, with no input", IDLE_FRAMES / idle, "frames a CPU second")
    for name, rate in rates.items():
        if name.startswith("batch"):
            bench.report(name, rate, "steps a CPU second")
            bench.report("  of the raw rate", rate / raw, "", at_least=BATCH_TARGET)
        else:
            bench.report(name, rate, "a CPU second",
                         at_least=STEPS_TARGET if name.startswith("steps") else STATES_TARGET)
