"""What every benchmark uses: a scratch folder, commands, timing and the report."""
import math
import os
import platform
import re
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Mapping, Optional, Sequence, Union

PROJECT = Path(__file__).resolve().parents[2]
Word = Union[str, int, Path]


class Skipped(Exception):
    """A benchmark that cannot run here, and why."""


@dataclass
class Run:
    output: str
    errors: str
    seconds: float
    cpu_seconds: float


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms))


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    """`settings` holds the NAME=VALUE words of the command line."""

    def __init__(self, build: Path, folder: Path, rounds: int,
                 settings: Mapping[str, str]) -> None:
        self.build_folder = build
        self.cartc = build / "cartc"
        self.folder = folder
        self.rounds = rounds
        self.settings = settings
        self.env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache"),
                    "XDG_DATA_HOME": str(folder / "data")}

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        return path

    def call(self, *argv: Word, stdin: str = "", env: Optional[Mapping[str, str]] = None) -> Run:
        """Runs a program in the scratch folder; it must succeed."""
        words = [str(word) for word in argv]
        cpu_before, before = children_cpu_seconds(), time.perf_counter()
        result = subprocess.run(words, input=stdin, capture_output=True, text=True,
                                cwd=self.folder, env={**self.env, **(env or {})}, check=False)
        seconds = time.perf_counter() - before
        if result.returncode:
            raise RuntimeError(f"{words} exited with {result.returncode}:\n{result.stderr}")
        return Run(result.stdout, result.stderr, seconds, children_cpu_seconds() - cpu_before)

    def build(self, name: str, *argv: Word) -> Path:
        self.call(self.cartc, "build", *argv, "-o", name)
        return self.folder / name

    def default_cc(self) -> str:
        lines = self.call(self.cartc, "--version").output.splitlines()
        line = next(line for line in lines if line.startswith("C compiler: "))
        return line.removeprefix("C compiler: ").partition(", ")[0]

    def describe(self, *programs: str) -> None:
        """Prints the machine, and the versions of cartc's tools and of those programs."""
        cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        print(f"{cpu[1] if cpu else platform.machine()}, {os.cpu_count()} cores; "
              f"rounds: {self.rounds}")
        print(self.call(self.cartc, "--version").output, end="", flush=True)
        for program in programs:
            print(f"{program}: {self.call(program, '--version').output.splitlines()[0]}")

    def best(self, measure: Callable[[], float]) -> float:
        """The least of several rounds, since noise only ever adds time."""
        return min(measure() for _ in range(self.rounds))

    def interleaved(self, measures: Mapping[str, Callable[[], float]]) -> dict[str, float]:
        """The same for several contestants, who take turns so that they share the noise."""
        best = dict.fromkeys(measures, math.inf)
        for _ in range(self.rounds):
            for name, measure in measures.items():
                best[name] = min(best[name], measure())
        return best

    @staticmethod
    def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Prints Markdown, as docs/performance.md has it."""
        lines = [heading, *rows]
        widths = [max(3, *(len(line[i]) for line in lines)) for i in range(len(heading))]
        lines.insert(1, ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])])
        print()
        for line in lines:
            cells = [cell.rjust(width) for cell, width in zip(line[1:], widths[1:])]
            print("|", " | ".join([line[0].ljust(widths[0]), *cells]), "|")
        print(flush=True)

    @staticmethod
    def report(what: str, value: float, unit: str, at_most: Optional[float] = None,
               at_least: Optional[float] = None) -> None:
        """Prints a figure, and whether it meets its target if it has one."""
        line = f"{what}: {value:,.{0 if abs(value) >= 1000 else 2}f} {unit}".rstrip()
        if at_most is not None:
            line += f" (target at most {at_most:,.6g}: {'met' if value <= at_most else 'MISSED'})"
        if at_least is not None:
            line += f" (target at least {at_least:,}: {'met' if value >= at_least else 'MISSED'})"
        print(line, flush=True)
