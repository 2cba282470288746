"""Small bots and maps for the arena's tests."""
import json
import struct

from support import BUILD
from support.protocol import CHECK, ServedCase, command
from support.wat import data

BUNDLED = [BUILD / f"{name}.wasm" for name in ("walker", "follower", "explorer")]
BLOCK = 1024
TYPES = {".": "Terrain.Floor", "'": "Terrain.OpenDoor", "+": "Terrain.ClosedDoor",
         "#": "Terrain.Wall", "@": "Meta.SpawnPoint"}
NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6
WAIT, RESIGN = b"\4", b"\5"
WAITS = f"(i32.store8 (i32.const {BLOCK}) (i32.const 4))"


def step(direction, distance=1):
    return bytes([6, direction, distance])


def open_door(dx, dy):
    return struct.pack("<Bhh", 7, dx, dy)


def close_door(dx, dy):
    return struct.pack("<Bhh", 8, dx, dy)


def bot(tick=WAITS, name=b"Test bot", setup=f"(i32.const {BLOCK})", params="(i32.const 1)",
        imports="", more=""):
    """WAT whose $turn counts from 0. $say logs a number, and $burn costs fuel in proportion."""
    return f"""(module
      (import "env" "logFunction" (func $log (param i32 i32 i32)))
      (import "env" "getRandomInt" (func $random (param i32 i32) (result i32)))
      (import "env" "shutdown" (func $shutdown))
      {imports}
      (memory (export "memory") 1)
      {data(BLOCK, name.ljust(26, bytes(1)) + struct.pack("<3H", 1, 2, 300))}
      (global $turn (mut i32) (i32.const 0))
      (func $say (param $number i32) (local $at i32)
        (local.set $at (i32.const 32))
        (loop $digits
          (local.set $at (i32.sub (local.get $at) (i32.const 1)))
          (i32.store8 (local.get $at)
            (i32.add (i32.const 48) (i32.rem_u (local.get $number) (i32.const 10))))
          (br_if $digits (local.tee $number (i32.div_u (local.get $number) (i32.const 10)))))
        (call $log (i32.const 2) (local.get $at) (i32.sub (i32.const 32) (local.get $at))))
      (func $burn (param $count i32)
        (loop $again (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))
      {more}
      (func (export "setup") (param $size i32) (result i32) {setup})
      (func (export "receiveGameParams") (param $offset i32) (result i32) {params})
      (func (export "tick") (param $offset i32)
        {tick}
        (global.set $turn (i32.add (global.get $turn) (i32.const 1)))))"""


def scripted(*moves, name=b"Scripted"):
    """Logs the result of its previous move, then writes the next, if there is one."""
    script = b"".join(move.ljust(16, b"\0") for move in moves)
    return bot(name=name, more=data(4096, script), tick=f"""
        (call $say (i32.load8_u offset={BLOCK + 4} (local.get $offset)))
        (memory.copy (i32.const {BLOCK})
          (i32.add (i32.const 4096) (i32.mul (global.get $turn) (i32.const 16))) (i32.const 16))""")


def tiled(*rows, **properties):
    """A map as Tiled saves it, from a picture in which @ is a spawn point."""
    cells = "".join(rows)
    gids = {symbol: index + 1 for index, symbol in enumerate(TYPES)}
    size = {"width": len(rows[0]), "height": len(rows)}
    layers = {"terrain": [gids[cell] for cell in cells.replace("@", ".")],
              "metadata": [gids["@"] if cell == "@" else 0 for cell in cells]}
    return {"type": "map", "orientation": "orthogonal", "infinite": False, **size,
            "properties": [{"name": name, "type": "int", "value": value}
                           for name, value in properties.items()],
            "tilesets": [{"name": "arena", "firstgid": 1,
                          "tiles": [{"id": index, "type": name}
                                    for index, name in enumerate(TYPES.values())]}],
            "layers": [{"name": name, "type": "tilelayer", **size, "data": layer}
                       for name, layer in layers.items()]}


def hall(seats):
    return tiled("#" * (seats + 2), "#" + "@" * seats + "#", "#" * (seats + 2))


def logged(errors, seat):
    """What one seat logged, without the prefix."""
    return [line.partition("] ")[2] for line in errors.split("\n")
            if line.removeprefix("error: ").removeprefix("warn: ").startswith(f"[{seat} ")]


class ArenaCase(ServedCase):
    def write_map(self, description, name="map.tmj"):
        return self.write(name, json.dumps(description))

    def build_bots(self, *sources, options=(), name="game"):
        files = [self.write(f"bot{index}.wat", source) for index, source in enumerate(sources)]
        return self.build(*files, *options, name=name)

    def bots_after(self, game, frames, *options):
        request = command("step", frames=frames) if frames else CHECK
        return self.serve(game, [request], *options)[0]["game_data"]["bots"]

    def play(self, game, *options, **more):
        return self.call(game, "--headless", *options, **more)
