#!/usr/bin/env python3
"""Compares cartc with V8, and with itself, on random modules from Binaryen's wasm-opt -ttf.

Seeds that end in 2, 4 and 6 go instead to the generators beside this file, which aim at cartc's
tuning. V8's NaN bits are its own, so it is given only the modules with even seeds, in a form that
leaves it no choice.
"""
import argparse
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
import counted_loops  # noqa: E402
import nan_flows  # noqa: E402
import repeated_accesses  # noqa: E402
from scripting import HERE, export_name, link, parse_variant  # noqa: E402

FEATURES = ["--mvp-features", "--enable-sign-ext", "--enable-bulk-memory", "--enable-multivalue",
            "--enable-nontrapping-float-to-int", "--enable-mutable-globals"]
LETTERS = {"i32": "i", "i64": "I", "f32": "f", "f64": "F"}
VARIANTS = ["gcc-O0-fuel", "gcc-O2", "clang-O2-fuel", "clang-O1"]
BATCH_SIZE = 20


def suits_v8(seed):
    return seed % 2 == 0


def assemble(path, text):
    subprocess.run(["wat2wasm", "-", "-o", path], input=text, text=True, check=True)
    return path


def generate(folder, seed):
    """The module for cartc, and the one for V8."""
    generator = random.Random(seed)
    path = folder / f"{seed}.wasm"
    if seed % 10 == 4:
        ours, theirs = nan_flows.module_texts(generator)
        return assemble(path, ours), assemble(folder / f"{seed}-v8.wasm", theirs)
    if seed % 10 == 2:
        assemble(path, counted_loops.module_text(generator))
    elif seed % 10 == 6:
        assemble(path, repeated_accesses.module_text(generator))
    else:
        (folder / "noise").write_bytes(generator.randbytes(generator.randrange(1000, 10000)))
        passes = ["--denan"] if suits_v8(seed) else []
        subprocess.run(["wasm-opt", "-ttf", "noise", *FEATURES, *passes, "-o", path],
                       cwd=folder, check=True, capture_output=True)
    return path, path


def exported_functions(path):
    """Names, and the letters of their parameters and results."""
    text = subprocess.run(["wasm-objdump", "-x", path], check=True, capture_output=True,
                          text=True).stdout
    types = {index: ["".join(LETTERS[name] for name in re.findall(r"[if]\d\d", side))
                     for side in sides]
             for index, *sides in re.findall(r"type\[(\d+)\] \((.*)\) -> (.*)", text)}
    signatures = dict(re.findall(r"func\[(\d+)\] sig=(\d+)", text))
    return [(name, *types[signatures[index]])
            for index, name in re.findall(r'func\[(\d+)\] .*-> "(.*)"', text)]


def argument_bits(generator, letter):
    if letter in "iI":
        return generator.getrandbits(generator.choice([4, 32 if letter == "i" else 64]))
    number = struct.pack("<f" if letter == "f" else "<d", generator.uniform(-300, 300))
    return int.from_bytes(number, "little")


def make_trials(seed, number, path):
    """Each calls one export of a fresh instance, since nothing is promised after a trap."""
    generator = random.Random(seed)
    for name, parameters, results in exported_functions(path):
        arguments = " ".join(str(argument_bits(generator, letter)) for letter in parameters)

        def commands(shape):
            return ["reset", "instantiate 0", f"instantiate {number}",
                    f"call {export_name(number, name)} {shape} {arguments}".strip(),
                    "state 0", f"state {number}"]
        yield seed, name, commands(len(results)), commands(f"{parameters}:{results}")


def play(argv, scripts):
    """For each script: its trap; or its results, the two memories, and the fuel spent."""
    requests = "".join(f"{line}\n" for script in scripts for line in script)
    lines = subprocess.run(argv, input=requests, capture_output=True, text=True, check=True,
                           timeout=1200).stdout.splitlines()
    outcomes = []
    for start in range(0, len(lines), 6):
        answers, states = lines[start:start + 4], [line.split() for line in lines[start + 4:][:2]]
        trap = next((answer for answer in answers if answer != "ok" and answer[:3] != "ok "), None)
        outcomes.append((trap, None) if trap else
                        ((answers[3], states[0][:2], states[1][:2]), states[1][2:]))
    assert len(outcomes) == len(scripts)
    return outcomes


def compare_with_v8(folder, paths, trials, outcomes):
    assemble(folder / "support.wasm", (HERE / "fuzzing-support.wat").read_text())
    shared = [(trial, outcome) for trial, outcome in zip(trials, outcomes) if suits_v8(trial[0])]
    theirs = play(["node", HERE / "v8_player.js", folder / "support.wasm", *paths],
                  [trial[3] for trial, _ in shared]) if shared else []
    for (trial, (ours, _)), (expected, _) in zip(shared, theirs):
        if ours == "trap invalid conversion to integer":
            ours = "trap integer overflow"
        if ours != expected:
            yield f"seed {trial[0]}, {trial[1]}: V8 gives {expected}, but cartc {ours}"


def run_batch(seeds, variants):
    with tempfile.TemporaryDirectory(prefix="cartc-differential-") as name:
        folder = Path(name)
        paths, v8_paths = zip(*(generate(folder, seed) for seed in seeds))
        trials = [trial for number, (seed, path) in enumerate(zip(seeds, paths), 1)
                  for trial in make_trials(seed, number, path)]
        manifest = [f"module {HERE / 'fuzzing-support.wat'}", "register 0 fuzzing-support",
                    *(f"module {path}" for path in paths)]
        runs = {variant: play([link(folder, manifest, parse_variant(variant))],
                              [trial[2] for trial in trials]) for variant in variants}
        first = runs[variants[0]]
        failures = list(compare_with_v8(folder, v8_paths, trials, first))
    for i, trial in enumerate(trials):
        results = {variant: run[i][0] for variant, run in runs.items()}
        fuels = {variant: run[i][1] for variant, run in runs.items() if variant.endswith("fuel")}
        failures += [f"seed {trial[0]}, {trial[1]}: {found}" for found in (results, fuels)
                     if len(set(map(str, found.values()))) > 1]
    counts = Counter(outcome if fuel is None else "returned" for outcome, fuel in first)
    return counts, sum(suits_v8(trial[0]) for trial in trials), failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000, help="how many modules")
    parser.add_argument("--step", type=int, default=1,
                        help="between seeds; with 10, all modules come from one generator")
    parser.add_argument("--variant", action="append", metavar="CC-OLEVEL[-fuel]",
                        help=f"may be repeated; by default, {', '.join(VARIANTS)}")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count * options.step, options.step)
    batches = [seeds[start:start + BATCH_SIZE] for start in range(0, len(seeds), BATCH_SIZE)]
    variants = options.variant or VARIANTS
    totals = Counter()
    failure_count = v8_count = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for counts, shared, failures in pool.map(lambda batch: run_batch(batch, variants), batches):
            totals += counts
            v8_count += shared
            failure_count += len(failures)
            for failure in failures[:10]:
                print(failure, flush=True)
    for outcome, count in totals.most_common():
        print(f"{count:7} calls: {outcome}")
    print(f"{v8_count} of {sum(totals.values())} calls were compared with V8")
    print(f"{len(seeds)} modules under {', '.join(variants)}: {failure_count} differences")
    return 1 if failure_count or not totals["returned"] else 0


if __name__ == "__main__":
    sys.exit(main())
