"""Checks a folder of Vectron carts.

Each cart must build, play without a trap, record a replay, verify it and pass the snapshot
self-check. One that is in the table must also show its scenes.

The table is JSON. It gives the scene of each cart after some numbers of frames:

  {"line.wasm": {"15": {"background": "000000", "lines": [[0.2, 0.2, 0.5, 0.5, "00ff00"]]}}}

A line is x1, y1, x2, y2 and its colour, after the transform and wrapping. Coordinates must agree
to within 0.0001. The order of the lines does not matter, and nor does drawing one twice.
"""
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from corpus.game import Failure, Game
from corpus.runner import Corpus
from corpus.tables import read_text

TOLERANCE = 0.0001


@dataclass(frozen=True)
class Line:
    ends: tuple[float, ...]
    colour: int

    def is_near(self, other: "Line") -> bool:
        return self.colour == other.colour and all(
            abs(mine - theirs) <= TOLERANCE for mine, theirs in zip(self.ends, other.ends))

    def __str__(self) -> str:
        return "the {:06x} line from ({:g}, {:g}) to ({:g}, {:g})".format(self.colour, *self.ends)


@dataclass(frozen=True)
class Scene:
    frames: int
    background: int
    lines: list[Line]


def scene_in_table(frames: str, scene: Any) -> Scene:
    return Scene(int(frames), int(scene["background"], 16),
                 [Line(tuple(map(float, (x1, y1, x2, y2))), int(colour, 16))
                  for x1, y1, x2, y2, colour in scene["lines"]])


def read_table(path: Path) -> dict[str, list[Scene]]:
    try:
        table = {cart: [scene_in_table(*each) for each in scenes.items()]
                 for cart, scenes in json.loads(read_text(path)).items()}
    except json.JSONDecodeError as error:
        raise Failure(f"{path}:{error.lineno}: it is not JSON: {error.msg}") from error
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        raise Failure(f"{path}: expected scenes in the form that --help shows: {error}") from error
    if not table or not all(table.values()):
        raise Failure(f"{path}: expected carts that each have a scene")
    return table


def scene_on_screen(game: Game, frames: int) -> Scene:
    svg = ElementTree.parse(game.screenshot_after(frames, ".svg"))
    opaque = [rect for rect in svg.findall("{*}rect") if "fill-opacity" not in rect.attrib]
    return Scene(frames, int(opaque[-1].attrib["fill"][1:], 16),
                 [Line(tuple(float(line.attrib[name]) for name in ("x1", "y1", "x2", "y2")),
                       int(line.attrib["stroke"][1:], 16)) for line in svg.findall("{*}line")])


def compare(expected: Scene, actual: Scene) -> None:
    when = f"after {expected.frames} frames"
    if actual.background != expected.background:
        raise Failure(f"{when}, the background is {actual.background:06x}, "
                      f"not {expected.background:06x}")
    for scene, other, fault in (expected, actual, "missing"), (actual, expected, "extra"):
        for line in scene.lines:
            if not any(map(line.is_near, other.lines)):
                raise Failure(f"{when}, {line} is {fault}")


def check(game: Game, scenes: list[Scene]) -> str:
    if trap := game.check_replay(max((scene.frames for scene in scenes), default=0)):
        raise Failure(trap)
    for scene in scenes:
        compare(scene, scene_on_screen(game, scene.frames))
    return f"scenes compared: {len(scenes)}"


CORPUS = Corpus(__doc__, "vectron", 60, read_table, check)
