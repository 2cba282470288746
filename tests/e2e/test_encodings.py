"""Text saved as UTF-16, as Windows tools often save it, is refused by name."""
import json

from support import PROJECT, Case
from support.arena import ArenaCase, bot, tiled
from support.guest_tools import EXAMPLES

FORMS = [(mark, encoding) for mark in ("\ufeff", "") for encoding in ("utf-16-le", "utf-16-be")]


class EncodingCase(Case):
    def refuses(self, name, text, run):
        for mark, encoding in FORMS:
            with self.subTest(name=name, mark=mark, encoding=encoding):
                self.write(name, (mark + text).encode(encoding))
                self.assertRegex(run().stderr, f"{name}.*: the text is UTF-16; save it as UTF-8")


class Sources(EncodingCase):
    def test_wat(self):
        self.refuses("cart.wat", "(module)", lambda: self.cartc("check", "cart.wat", status=2))

    def test_host_files_and_their_headers(self):
        def sdk():
            return self.cartc("sdk", "--lang=c", "--host=dev.c", status=2)

        source = (EXAMPLES / "dev.c").read_text()
        self.refuses("dev.c", source, sdk)
        self.write("dev.c", f'#include "mine.h"\n{source}')
        self.refuses("mine.h", "#define MINE 1\n", sdk)

    def test_tournament_results(self):
        results = (PROJECT / "tests" / "files" / "results-version1.jsonl").read_text()
        self.refuses("old.jsonl", results, lambda: self.cartc("standings", "old.jsonl", status=2))


class Maps(EncodingCase, ArenaCase):
    def test_maps_and_tilesets(self):
        game = self.build_bots(bot(""))

        def play():
            return self.call(game, "--headless", "--map", "map.tmj", status=2)

        description = tiled("###", "#@#", "###")
        self.refuses("map.tmj", json.dumps(description), play)
        tileset, = description["tilesets"]
        description["tilesets"] = [{"firstgid": tileset["firstgid"], "source": "tiles.tsj"}]
        self.write("map.tmj", json.dumps(description))
        self.refuses("tiles.tsj", json.dumps(tileset), play)
