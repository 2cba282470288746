"""Maps in the forms that Tiled saves, and those that cannot be used."""
import base64
import gzip
import json
import struct
import zlib

from support import SHARED, needs_shared
from support.arena import TYPES, ArenaCase, bot, tiled

ROWS = ["#####", "#@'+.", "#####"]
PICTURE = "\n".join(ROWS).replace("@", "1")


def zstd_stored(contents):
    """A Zstandard frame of one raw block, for up to 255 bytes."""
    block_header = (len(contents) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(contents)]) + block_header + contents


def encoded(description, compression="", compress=bytes):
    for layer in description["layers"]:
        packed = struct.pack(f"<{len(layer['data'])}I", *layer["data"])
        layer.update(encoding="base64", compression=compression,
                     data=base64.b64encode(compress(packed)).decode())
    return description


def changed(*path, to):
    """The usual map with one value replaced."""
    description = place = tiled(*ROWS)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = to
    return description


def tsx(attribute):
    tiles = "".join(f' <tile id="{index}" {attribute}="{name}">\n  <properties>'
                    '<property name="type" value="Terrain.Lava"/></properties>\n </tile>\n'
                    for index, name in enumerate(TYPES.values()))
    return ('<?xml version="1.0" encoding="UTF-8"?>\n<tileset version="1.10" name="a &amp; b">\n'
            f' <image source="tiles.png"/>\n <!-- <tile id="0" type="Terrain.Wall"/> -->\n'
            f"{tiles}</tileset>\n")


class Maps(ArenaCase):
    def setUp(self):
        super().setUp()
        self.game = self.build_bots(bot())

    def picture(self, path):
        self.play(self.game, "--map", path, "--frames", 1, "--screenshot", "map.txt")
        return self.read_text("map.txt").split("\n\n")[0]

    def refusal(self, contents):
        text = contents if isinstance(contents, str) else json.dumps(contents)
        errors = self.play(self.game, "--map", self.write("bad.tmj", text), status=2).stderr
        self.assertIn("bad.tmj", errors)
        return errors

    def test_every_form_that_tiled_saves_gives_the_same_map(self):
        plain = tiled(*ROWS)
        text = json.dumps(plain, indent=1)
        terrain, metadata = plain["layers"]
        self.write("sets/type.tsx", tsx("type"))
        self.write("sets/class.tsx", tsx("class"))
        self.write("sets/a.tsj", "\ufeff" + json.dumps(plain["tilesets"][0]))
        forms = {
            "plain": plain,
            "base64": encoded(tiled(*ROWS)),
            "zlib": encoded(tiled(*ROWS), "zlib", zlib.compress),
            "gzip": encoded(tiled(*ROWS), "gzip", gzip.compress),
            "zstd": encoded(tiled(*ROWS), "zstd", zstd_stored),
            "class": json.loads(text.replace('"type": "Terrain', '"class": "Terrain')),
            "letter case": json.loads(text.replace("Terrain.Wall", "Terrain.WALL")),
            "flipped": changed("layers", 0, "data",
                               to=[gid | 0xF << 28 for gid in terrain["data"]]),
            "groups": changed("layers", to=[
                {"name": "notes", "type": "objectgroup", "objects": []}, metadata,
                {"name": "terrain", "type": "group", "layers": [terrain]}]),
            "missing decoration": changed("tilesets", to=[
                *plain["tilesets"], {"firstgid": 50, "source": ":/automap-tiles.tsx"}]),
            **{name: changed("tilesets", to=[{"firstgid": 1, "source": f"../sets/{name}"}])
               for name in ("type.tsx", "class.tsx", "a.tsj")},
        }
        for name, description in forms.items():
            with self.subTest(name):
                self.assertEqual(self.picture(self.write_map(description, "maps/a.tmj")), PICTURE)
        windows = self.write("a.json", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(self.picture(windows), PICTURE)

    def test_the_smallest_and_largest_maps_play(self):
        self.assertEqual(self.picture(self.write_map(tiled("@", viewRadius=22))), "1")
        rows = ["." * 1024] * 1023 + ["#" * 1023 + "@"]
        path = self.write_map(encoded(tiled(*rows, viewRadius=22), "zlib", zlib.compress))
        self.assertEqual(self.picture(path), "\n".join(rows).replace("@", "1"))
        self.play(self.game, "--map", path, "--frames", 9, "--record", "a.replay",
                  "--screenshot", "a.png")
        self.call(self.game, "--verify", "a.replay")

    def test_what_cannot_be_used_is_named(self):
        terrain = tiled(*ROWS)["layers"][0]
        self.write("cut.tsx", tsx("type")[:-30])
        cases = [
            ("", "JSON"), ('{"layers": [', "JSON"), ("[]", "not a Tiled map"),
            ("[" * 100000, "nested"), ('<?xml version="1.0"?><map/>', ".tmx"),
            (changed("infinite", to=True), "infinite"),
            (changed("orientation", to="hexagonal"), "hexagonal"),
            (changed("width", to=1025), "width is 1025"), (changed("height", to=0), "height is 0"),
            (changed("width", to=6), "has 15 cells, but the map has 18"),
            (changed("layers", to=[terrain]), "named 'metadata'"),
            (changed("layers", to=[terrain, terrain]), "named 'terrain', but has 2"),
            (changed("layers", 1, "type", to="objectgroup"), "objectgroup"),
            (changed("layers", 0, "data", 7, to=0), "at (2, 1): the cell is empty"),
            (changed("layers", 0, "data", 7, to=9), "tile 8 of tileset 'arena' has no type"),
            (changed("layers", 0, "data", 7, to=5), "'Meta.SpawnPoint'"),
            (changed("layers", 0, "data", 7, to="1"), "item 7"),
            (changed("layers", 1, "data", 7, to=4), "'metadata' at (2, 1)"),
            (changed("layers", 1, "data", 6, to=0), "no spawn point"),
            (changed("tilesets", 0, "tiles", 1, "type", to="Terrain.Lava"), "'Terrain.Lava'"),
            (changed("tilesets", 0, "tiles", 1, "type", to="terrain.Floor"), "'terrain.Floor'"),
            (changed("tilesets", 0, "tiles", 1, "type", to="Terrain.Void"), "'Terrain.Void'"),
            (changed("tilesets", 0, "firstgid", to=5), "no tileset has the tile 4"),
            (changed("tilesets", 0, "source", to="gone.tsx"), "gone.tsx"),
            (changed("tilesets", 0, "source", to="cut.tsx"), "not valid XML"),
            (encoded(tiled(*ROWS), "lz4"), "'lz4'"),
            (encoded(tiled(*ROWS), "zlib"), "zlib data is damaged"),
            (encoded(tiled(*ROWS), "zstd"), "zstd data is damaged"),
            (encoded(tiled(*ROWS), "gzip", lambda _: gzip.compress(bytes(1 << 24))), "15 cells"),
            (encoded(tiled(*ROWS), "", lambda packed: packed[1:]), "15 cells"),
            (tiled(*ROWS, viewRadius=0), "viewRadius is 0"),
            (tiled(*ROWS, viewRadius=23), "viewRadius is 23"),
            (tiled(*ROWS, viewRadius=2.5), "viewRadius"),
            (tiled(*ROWS, minPlayers=2), "minPlayers is 2"),
        ]
        for contents, cause in cases:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(contents))


@needs_shared("expected", "bots")
class OriginalMaps(ArenaCase):
    def test_a_bot_that_waits_stays_on_the_spawn_point(self):
        game = self.build_bots(bot())
        for name, place in [("cellar", (30, 19)), ("halls", (36, 21))]:
            result = self.bots_after(game, 10, "--map", SHARED / f"expected/bots/{name}.tmj")[0]
            self.assertEqual((result["x"], result["y"]), place)
