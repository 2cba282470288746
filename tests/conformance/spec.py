#!/usr/bin/env python3
"""Runs files of the WebAssembly core test suite through cartc's compiler and machine."""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
import wast  # noqa: E402
from scripting import BUILD, HERE, PROJECT, export_name, link, parse_variant  # noqa: E402

# The suite's wording, where cartc has another.
TRAPS = {"unreachable": "unreachable executed", "undefined": "bad indirect call",
         "uninitialized": "bad indirect call", "indirect": "bad indirect call",
         "null": "null reference", "cast": "failed cast"}
LANE_BITS = {"i8": 8, "i16": 16, "i32": 32, "f32": 32, "i64": 64, "f64": 64}
# Where the suite allows any NaN, cartc promises this one, which neg may then give a sign.
CANONICAL_NAN = {32: 0x7FC00000, 64: 0x7FF8000000000000}
# A cart that fits no console is status 2 as well, so the reason has to be the reader's.
READER_REFUSAL = re.compile("not a valid module|unsupported WebAssembly|over the limit|is empty|"
                            "not a WebAssembly module|is truncated|unknown WebAssembly version|"
                            "is a component")


# The lines at which the older suite refuses what a later feature allows. They must be accepted.
OUTDATED = {
    "now valid, with several memories": {
        "binary.wast": [877, 897, 916, 935, 974, 993, 1011, 1029],
        "imports.wast": [483, 487, 491], "memory.wast": [10, 11]},
    "now valid, since constants may read a module's own globals": {
        "data.wast": [85, 89], "elem.wast": [152, 156], "global.wast": [347, 352, 356]},
}
# The kinds of reference that a result may have to be, as far as its bits tell.
REFERENCE_TESTS = {"null": lambda bits: bits == 0, "i31": lambda bits: bits % 2 == 1,
                   "struct": lambda bits: bits and bits % 4 == 0,
                   "array": lambda bits: bits and bits % 4 == 0,
                   "eq": lambda bits: bits and bits % 4 != 2, "func": bool, "extern": bool}


def bits_of(text, width):
    return CANONICAL_NAN[width] if text.startswith("nan:") else int(text) % (1 << width)


def free_bits_of(text, width):
    return 1 << width - 1 if text.startswith("nan:") else 0


def slots_of(value, convert=bits_of):
    if value["type"] == "v128":
        width = LANE_BITS[value["lane_type"]]
        whole = sum(convert(lane, width) << i * width for i, lane in enumerate(value["value"]))
        return [whole % (1 << 64), whole >> 64]
    if value["type"] == "kind":
        return [value["value"]]
    if value["type"].endswith("ref"):  # a host's value; see machine/heap/layout.h
        return [convert("0" if value["value"] == "null" else str(4 * int(value["value"]) + 2), 32)]
    return [convert(value["value"], LANE_BITS[value["type"]])]


def general_form(word, mask):
    if isinstance(mask, str):
        return mask if REFERENCE_TESTS[mask](int(word)) else word
    return str(int(word) & ~mask)


def generalised(answer, command):
    """Without the signs of NaNs, and with its kind for a reference that need only be of a kind."""
    if command["type"] != "assert_return" or not answer.startswith("ok "):
        return answer
    masks = [slot for value in command["expected"] for slot in slots_of(value, free_bits_of)]
    return " ".join(["ok", *map(general_form, answer.split()[1:], masks)])


def trap_answer(text):
    return "trap " + TRAPS.get(text.split()[0], text)


class Script:
    """A .wast file as a manifest, and as commands with the answers that they must get."""

    def __init__(self, name, commands):
        self.manifest = [f"module {HERE / 'spectest.wat'}", "register 0 spectest"]
        self.exchanges = []
        self.refusals = []
        self.counts = Counter()
        self.module_count = 1
        self.named = {}
        for command in commands:
            is_text = command.get("module_type") == "text"
            command["outdated"] = next((why for why, files in OUTDATED.items()
                                        if command["line"] in files.get(name, [])), None)
            self.counts["left out, about the text format" if is_text else
                        command["outdated"] or command["type"]] += 1
            if not is_text:
                self.add(command)

    def add(self, command):
        kind = command["type"]
        if kind in ("module", "assert_uninstantiable"):
            self.manifest.append(f"module {command['filename']}")
            answer = "ok" if kind == "module" else trap_answer(command["text"])
            self.exchanges.append((command, f"instantiate {self.module_count}", answer))
            if kind == "module":
                self.named[None] = self.named[command.get("name")] = self.module_count
            self.module_count += 1
        elif kind == "register":
            self.manifest.append(f"register {self.named[command.get('name')]} {command['as']}")
        elif kind == "assert_unlinkable":
            self.manifest.append(f"unlinkable {command['filename']}")
        elif kind in ("assert_malformed", "assert_invalid"):
            self.refusals.append(command)
        else:
            self.add_action(command)

    def add_action(self, command):
        action = command["action"]
        expected = command["expected"] if command["type"] == "assert_return" else []
        results = [slot for value in expected for slot in slots_of(value)]
        arguments = [slot for value in action.get("args", []) for slot in slots_of(value)]
        export = export_name(self.named[action.get("module")], action["field"])
        request = " ".join(map(str, ["call", export, len(results), *arguments]))
        answer = " ".join(map(str, ["ok", *results]))
        if "text" in command:
            answer = trap_answer(command["text"])
        elif command["type"] == "assert_exception":
            answer = "trap uncaught exception"
        self.exchanges.append((command, request, answer))


def refusal_failures(script, folder):
    for command in script.refusals:
        result = subprocess.run([BUILD / "cartc", "check", command["filename"]], cwd=folder,
                                capture_output=True, text=True)
        is_refused = result.returncode == 2 and READER_REFUSAL.search(result.stderr)
        if bool(is_refused) == bool(command["outdated"]):
            verdict = "refused" if is_refused else "not refused"
            yield f"{command['line']}: {verdict} ({command['text']}): {result.stderr.strip()}"


def run_failures(script, folder, variant):
    try:
        program = link(folder, script.manifest, variant)
    except RuntimeError as error:
        yield f"1: {error}"
        return
    requests = "".join(f"{request}\n" for _, request, _ in script.exchanges)
    result = subprocess.run([program], input=requests, capture_output=True, text=True, timeout=600)
    answers = result.stdout.splitlines()
    if result.returncode or len(answers) != len(script.exchanges):
        yield f"1: status {result.returncode} after {len(answers)} answers: {result.stderr}"
    for (command, _, expected), answer in zip(script.exchanges, answers):
        if generalised(answer, command) != expected:
            yield f"{command['line']}: expected '{expected}' but got '{answer}'"


def run_file(path, variants):
    """Returns the counts of each kind of command, and the failures."""
    with tempfile.TemporaryDirectory(prefix="cartc-spec-") as name:
        folder = Path(name)
        script = Script(path.name, wast.convert(path, folder))
        failures = [f"{path.name}:{failure}" for failure in refusal_failures(script, folder)]
        for variant in variants:
            failures += [f"{variant}: {path.name}:{failure}"
                         for failure in run_failures(script, folder, parse_variant(variant))]
    return script.counts, failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, ../shared/wasm-spec/*")
    parser.add_argument("--variant", action="append", metavar="CC-OLEVEL[-fuel]",
                        help="may be repeated; by default, gcc-O2 and clang-O2")
    options = parser.parse_args()
    files = options.files or sorted((PROJECT.parent / "shared/wasm-spec").glob("*.wast"))
    if not files:
        parser.error("there are no .wast files")
    variants = options.variant or ["gcc-O2", "clang-O2"]
    totals = Counter()
    failure_count = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for counts, failures in pool.map(lambda path: run_file(path, variants), files):
            totals += counts
            failure_count += len(failures)
            for failure in failures[:10]:
                print(failure, flush=True)
    for kind, count in sorted(totals.items()):
        print(f"{count:7} {kind}")
    print(f"{len(files)} files under {', '.join(variants)}: {failure_count} failures")
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main())
