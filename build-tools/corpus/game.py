"""Building a game and playing it."""
import argparse
import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

TRAPPED = 3
TIME_LIMIT = 900
QUIET = ("--log-level", "error")


class Failure(Exception):
    """Why a game does not pass, or why the run cannot start."""


def call(*argv: object, allowed: tuple[int, ...] = (0,),
         stdin: str = "") -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in argv]
    try:
        result = subprocess.run(words, input=stdin, capture_output=True, text=True,
                                errors="replace", timeout=TIME_LIMIT)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(error) from error
    if result.returncode not in allowed:
        raise Failure(f"status {result.returncode} from {shlex.join(words)}: "
                      f"{result.stderr.strip()[-500:]}")
    return result


class Game:
    """An executable in the work folder. Each method plays it from the start."""

    def __init__(self, name: str, files: list[Path], console: str,
                 options: argparse.Namespace) -> None:
        self.files = files
        self.program: Path = options.work / Path(name).stem
        self.last_picture = Path(f"{self.program}.png")
        self.script = ["--input", options.input] if options.input else []
        self.least_recorded_frames: int = options.frames
        call(options.cartc, "build", *files, "--console", console, "-o", self.program,
             *options.build_options)

    def play(self, frames: int, *arguments: object) -> str:
        """Returns when it trapped, in the words of WASM-4's table, or "" if it did not."""
        result = call(self.program, "--headless", *QUIET, "--frames", frames, *self.script,
                      *arguments, allowed=(0, TRAPPED))
        if result.returncode != TRAPPED:
            return ""
        frame = re.search(r"frame (\d+)", result.stderr)
        return f"trap@frame {frame[1]}" if frame else "trap before frame 0"

    def check_replay(self, frames: int, *arguments: object) -> str:
        """Records at least that many frames, and verifies them. Returns the same as `play`."""
        replay = f"{self.program}.replay"
        trap = self.play(max(frames, self.least_recorded_frames), *arguments, "--record", replay,
                         "--screenshot", self.last_picture)
        call(self.program, "--verify", replay, "--self-check", *QUIET)
        return trap

    def screenshot_after(self, frames: int, suffix: str) -> Path:
        path = Path(f"{self.program}.f{frames}{suffix}")
        self.play(frames, "--screenshot", path)
        return path

    def game_data_after(self, frames: int, *arguments: object) -> Any:
        step = {"type": "command", "command": "step", "args": {"frames": frames}}
        request = json.dumps(step if frames else {"type": "check"})
        response = json.loads(call(self.program, "--serve", *QUIET, *self.script, *arguments,
                                   stdin=f"{request}\n").stdout)
        if "error" in response:
            raise Failure(response["error"])
        return response["game_data"]
