#!/usr/bin/env python3
"""Compares cartc's builds with one another, and with V8, on random modules.

Some come from Binaryen's wasm-opt -ttf. The rest come from the generators beside this file, which
aim at cartc's tuning and at what C compilers get wrong. V8's NaN bits and depth limit are its own,
so it is given only the modules that leave it no choice.

The kinds `objects` and `unwinding` need Binaryen 121 and Node 22 first on PATH, and what
assemble.js needs.
"""
import argparse
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
import counted_loops  # noqa: E402
import deep_frames  # noqa: E402
import float_expressions  # noqa: E402
import float_stores  # noqa: E402
import large_functions  # noqa: E402
import nan_flows  # noqa: E402
import repeated_accesses  # noqa: E402
import unwinding  # noqa: E402
import vector_expressions  # noqa: E402
import vector_instructions  # noqa: E402
import vector_loops  # noqa: E402
import wast  # noqa: E402
from scripting import HERE, export_name, link, parse_variant  # noqa: E402

FEATURES = ["--mvp-features", "--enable-sign-ext", "--enable-bulk-memory", "--enable-multivalue",
            "--enable-nontrapping-float-to-int", "--enable-mutable-globals"]
RECENT_FEATURES = ["--enable-gc", "--enable-reference-types", "--enable-exception-handling",
                   "--enable-multimemory", "--enable-tail-call"]
RECENT_KINDS = ["objects", "unwinding"]
RECENT_NODE = ["node", "--experimental-wasm-exnref"]
LETTERS = {"i32": "i", "i64": "I", "f32": "f", "f64": "F"}
VARIANTS = ["gcc-O0-fuel", "gcc-O2", "clang-O2-fuel", "clang-O1"]


def assemble(path, text):
    subprocess.run(["wat2wasm", "-", "-o", path], input=text, text=True, check=True)
    return path


def assemble_recent(path, text):
    path.with_suffix(".wat").write_text(text)
    wast.assemble([path.with_suffix(".wat")])
    return path


def disassemble(path):
    return subprocess.run(["wasm-dis", "--all-features", path], check=True, capture_output=True,
                          text=True).stdout


# Each of these writes a module for cartc at the path, and returns the one for V8, if any.

def from_binaryen(generator, path, features=()):
    suits_v8 = generator.random() < 0.5
    noise = path.with_suffix(".noise")
    noise.write_bytes(generator.randbytes(generator.randrange(1000, 10000)))
    subprocess.run(["wasm-opt", "-ttf", noise, *FEATURES, *features, "-o", path,
                    *["--denan"] * suits_v8], check=True, capture_output=True)
    return path if suits_v8 else None


def from_recent_binaryen(generator, path):
    """Now and then Binaryen writes an invalid module. Node 22 misreads a try_table whose type takes
    more than a byte."""
    check = "process.exit(WebAssembly.validate(fs.readFileSync(process.argv[1])) ? 0 : 1)"
    for _ in range(10):
        for_v8 = from_binaryen(generator, path, RECENT_FEATURES)
        if not subprocess.run([*RECENT_NODE, "-e", check, path]).returncode:
            return None if "(try_table (result (ref " in disassemble(path) else for_v8
    raise RuntimeError("V8 refuses every module; are Binaryen 121 and Node 22 first on PATH?")


def from_text(source, suits_v8=True):
    def write(generator, path):
        assemble(path, source.module_text(generator))
        return path if suits_v8 else None
    return write


def from_both_forms(source, assembler=assemble):
    def write(generator, path):
        ours, theirs = source.module_texts(generator)
        assembler(path, ours)
        return assembler(path.with_suffix(".v8.wasm"), theirs)
    return write


# `share` is of every thousand modules. A batch is built as one program.
Kind = namedtuple("Kind", "write share batch_size")
KINDS = {
    "binaryen": Kind(from_binaryen, 150, 20),
    "floats": Kind(from_both_forms(float_expressions), 508, 200),
    "vectors": Kind(from_both_forms(vector_expressions), 236, 200),
    "lanes": Kind(from_both_forms(vector_instructions), 2, 2),
    "loops": Kind(from_text(counted_loops), 20, 20),
    "arrays": Kind(from_text(vector_loops), 20, 20),
    "nans": Kind(from_both_forms(nan_flows), 20, 20),
    "stores": Kind(from_both_forms(float_stores), 20, 20),
    "accesses": Kind(from_text(repeated_accesses), 20, 20),
    "parts": Kind(from_text(large_functions), 2, 2),
    "depth": Kind(from_text(deep_frames, suits_v8=False), 2, 1),
    "objects": Kind(from_recent_binaryen, 150, 20),
    "unwinding": Kind(from_both_forms(unwinding, assemble_recent), 20, 20),
}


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


def recent_exported_functions(path):
    """The same, of those that take no references. Results with any are not looked at."""
    text = disassemble(path)
    headings = dict(re.findall(r"^ \(func (\S+)(.*)", text, re.MULTILINE))
    for name, function in re.findall(r'^ \(export "(.*)" \(func (.*)\)\)', text, re.MULTILINE):
        takes, _, gives = headings[function].partition("(result")
        if "ref" not in takes:
            yield (name, *("".join(LETTERS[name] for name in re.findall(r" ([if]\d\d)\b", side))
                           for side in (takes, "" if "ref" in gives else gives)))


def argument_bits(generator, letter):
    if letter in "iI":
        return generator.getrandbits(generator.choice([4, 32 if letter == "i" else 64]))
    number = struct.pack("<f" if letter == "f" else "<d", generator.uniform(-300, 300))
    return int.from_bytes(number, "little")


def make_trials(seed, number, functions):
    """Each calls one export of a fresh instance, since nothing is promised after a trap."""
    generator = random.Random(seed)
    for name, parameters, results in functions:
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


def make_support(folder, is_recent):
    text = (HERE / "fuzzing-support.wat").read_text()
    if not is_recent:
        return assemble(folder / "support.wasm", text)
    more = (HERE / "recent-support.wat").read_text()
    return assemble_recent(folder / "support.wasm", f"{text.rstrip()[:-1]}\n{more})")


def compare_with_v8(node, support, v8_paths, shared):
    theirs = play([*node, HERE / "v8_player.js", support, *(path or support for path in v8_paths)],
                  [trial[3] for trial, _ in shared]) if shared else []
    for (trial, (ours, _)), (expected, _) in zip(shared, theirs):
        if ours == "trap invalid conversion to integer":
            ours = "trap integer overflow"
        if ours != expected:
            yield f"seed {trial[0]}, {trial[1]}: V8 gives {expected}, but cartc {ours}"


def camps(answers):
    """The variants that give each answer."""
    grouped = {}
    for variant, answer in answers.items():
        grouped.setdefault(str(answer), []).append(variant)
    return grouped


def run_batch(kind, seeds, variants):
    with tempfile.TemporaryDirectory(prefix="cartc-differential-") as name:
        folder = Path(name)
        is_recent = kind in RECENT_KINDS
        list_functions = recent_exported_functions if is_recent else exported_functions
        support = make_support(folder, is_recent)
        paths = [folder / f"{seed}.wasm" for seed in seeds]
        v8_paths = {seed: KINDS[kind].write(random.Random(seed), path)
                    for seed, path in zip(seeds, paths)}
        trials = [trial for number, (seed, path) in enumerate(zip(seeds, paths), 1)
                  for trial in make_trials(seed, number, list_functions(path))]
        manifest = [f"module {support}", "register 0 fuzzing-support",
                    *(f"module {path}" for path in paths)]
        runs = {variant: play([link(folder, manifest, parse_variant(variant))],
                              [trial[2] for trial in trials]) for variant in variants}
        first = runs[variants[0]]
        shared = [pair for pair in zip(trials, first) if v8_paths[pair[0][0]]]
        node = RECENT_NODE if is_recent else ["node"]
        failures = list(compare_with_v8(node, support, v8_paths.values(), shared))
    for i, trial in enumerate(trials):
        results = {variant: run[i][0] for variant, run in runs.items()}
        fuels = {variant: run[i][1] for variant, run in runs.items() if variant.endswith("fuel")}
        failures += [f"seed {trial[0]}, {trial[1]}: {camps(found)}" for found in (results, fuels)
                     if len(camps(found)) > 1]
    counts = Counter(outcome if fuel is None else "returned" for outcome, fuel in first)
    return counts, len(shared), [f"{kind}, {failure}" for failure in failures]


def share_out(kinds, count):
    """How many modules of each kind; the roundings add up to nothing."""
    total, so_far, counts = sum(KINDS[kind].share for kind in kinds), 0, {}
    for kind in kinds:
        so_far += KINDS[kind].share
        counts[kind] = count * so_far // total - sum(counts.values())
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed of each kind")
    parser.add_argument("--count", type=int, default=2000, help="how many modules")
    parser.add_argument("--kind", action="append", choices=KINDS,
                        help="may be repeated; by default, all that Debian's tools can make")
    parser.add_argument("--variant", action="append", metavar="CC-OLEVEL[-fuel]",
                        help=f"may be repeated; by default, {', '.join(VARIANTS)}")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    kinds = options.kind or [kind for kind in KINDS if kind not in RECENT_KINDS]
    module_counts = share_out(dict.fromkeys(kinds), options.count)
    variants = options.variant or VARIANTS
    batches = [(kind, range(options.first, options.first + count)[start:][:KINDS[kind].batch_size])
               for kind, count in module_counts.items()
               for start in range(0, count, KINDS[kind].batch_size)]
    totals = Counter()
    failure_count = v8_count = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for counts, shared, failures in pool.map(lambda job: run_batch(*job, variants), batches):
            totals += counts
            v8_count += shared
            failure_count += len(failures)
            for failure in failures[:10]:
                print(failure, flush=True)
    for outcome, count in totals.most_common():
        print(f"{count:7} calls: {outcome}")
    print(f"{v8_count} of {sum(totals.values())} calls were compared with V8")
    print(", ".join(f"{count} {kind}" for kind, count in module_counts.items()))
    print(f"{options.count} modules under {', '.join(variants)}: {failure_count} differences")
    return 1 if failure_count or not totals["returned"] else 0


if __name__ == "__main__":
    sys.exit(main())
