"""cartc standings --html."""
import re
import shutil

from support import PROJECT
from support.arena import (EAST, SOUTH, WAIT, WAITS, bot, close_door, open_door, scripted, step,
                           tiled)
from support.site_page import Page
from support.wat import data
from support.web import WebCase, needs_browser
from test_season import SeasonCase, wanderer

MARKUP = "<b>&amp;\"</script>"
CLUMSY = bot(name=MARKUP.encode(), more=data(64, b"<i>secret</i>"), tick=f"""
    (call $log (i32.const 2) (i32.const 64) (i32.const 13))
    (if (i32.eqz (call $random (i32.const 0) (i32.const 8))) (then unreachable)) {WAITS}""")


class SiteCase(SeasonCase):
    def publish(self, *argv, folder="site", **options):
        return self.cartc("standings", "-O0", "--html", folder, *argv or ["results.jsonl"],
                          **options)

    def site(self, folder="site"):
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes()
                for path in root.rglob("*") if path.is_file()}

    def entrant_page(self, file):
        return Page(self.folder / f"site/entrants/{self.standings()[file]['entrant']}.html")

    def match_pages(self):
        return [Page(path) for path in sorted(self.folder.glob("site/matches/*"))]


class Pages(SiteCase):
    def test_they_say_what_the_results_do(self):
        self.write("cleo.wat", CLUMSY)
        table = self.season(self.write("bad.wat", "(module\n (func hidden_source))").name).stdout
        self.assertEqual(self.publish().stdout, table)
        rows, index = self.standings(), Page(self.folder / "site/index.html")
        self.assertEqual(index.tables[""][1:], [
            [str(row["rank"]), file, row["name"], f"{row['mean']:.1f}", "",
             "{:.1f} to {:.1f}".format(*row["interval"]), "16", str(row["wins"]),
             str(row["faults"]), *(f"{each['mean']:.1f}" for each in row["maps"])]
            for file, row in rows.items()])
        self.assertIn("<h2>Disqualified</h2>\n<p><b><bdi>bad.wat", index.source)
        dots = [float(x) for x in re.findall(r'cx="([\d.]+)"', index.source)]
        self.assertEqual((len(dots), dots), (5, sorted(dots, reverse=True)))

        for file in self.field:
            scores = sorted(each["score"] for match in self.matches() for each in match["bots"]
                            if each["file"] == file)
            tables = self.entrant_page(file).tables
            self.assertEqual([int(row[3]) for row in tables["Worst matches"][1:]], scores[:3])
            self.assertEqual([int(row[3]) for row in tables["Best matches"][1:]], scores[:-4:-1])
            self.assertEqual([row[0] for row in tables["Scores by map"][1:]], ["corridor", "room"])
        turns = [int(each["reason"].split()[-1]) + 1 for match in self.matches()
                 for each in match["bots"] if each["status"] == "trapped"]
        self.assertEqual([row[:4] for row in self.entrant_page("cleo.wat").tables["Faults"][1:]],
                         [["trapped", "unreachable executed", str(len(turns)),
                           f"{min(turns)} to {max(turns)}"]])

        for path in self.folder.glob("site/**/*.html"):
            page = Page(path)
            self.assertNotIn("secret", page.source)
            self.assertNotIn(MARKUP, page.source)
            for link in set(page.links) - {"data:,"}:
                self.assertTrue((path.parent / link.partition("#")[0]).is_file(), link)

    def test_a_film_has_the_map_and_the_moves_that_succeeded(self):
        self.write_map(tiled("#####", "#@+.#", "#####"), "door.tmj")
        self.write("bot.wat", scripted(step(EAST), open_door(1, 0), step(EAST), WAIT, step(SOUTH),
                                       step(EAST), close_door(-1, 0), b"\5"))
        self.tournament("bot.wat", "--map=door.tmj", seeds="1")
        self.publish()
        self.assertEqual([page.film for page in self.match_pages()], [
            {"map": "#####\n#.+.#\n#####\n", "starts": [[1, 1]], "moves": [".Ee..eW."]}])

    def test_neither_order_nor_repeats_nor_the_organisers_folder_show(self):
        self.write("cleo.wat", CLUMSY)
        self.write("bad.wat", "(module (func nonsense))")
        self.field = [self.folder / file for file in (*self.field, "bad.wat")]
        self.season()
        self.publish()
        self.write_matches("turned.jsonl", self.matches()[::-1])
        self.publish("turned.jsonl", "results.jsonl", folder="other")
        self.assertEqual(self.site("other"), self.site())
        self.assertNotIn(bytes(self.folder), b"".join(self.site().values()))

    def test_logs_are_there_only_while_they_are_asked_for(self):
        self.write("cleo.wat", CLUMSY)
        self.season()
        self.publish("results.jsonl", "--logs")
        pages = [page for page in self.match_pages() if "secret" in page.source]
        self.assertTrue(pages)
        self.assertIn("log: turn 1: &#60;i&#62;secret", pages[0].source)
        self.write("site/matches/mine.html", "mine")
        self.write_matches("few.jsonl", self.matches()[:1])
        self.publish("few.jsonl")
        self.assertNotIn(b"secret", b"".join(self.site().values()))
        self.assertEqual(len(self.match_pages()), 2)
        self.assertEqual(self.text("site/matches/mine.html"), "mine")

    def test_a_wrong_record_is_status_1_and_its_page_says_so(self):
        self.season()
        matches = self.matches()
        matches[6]["bots"][0]["score"] = 999
        self.write_matches("results.jsonl", matches)
        self.assertIn("among them match 7", self.publish(status=1).stderr)
        self.assertEqual(["Match 7<" in page.source for page in self.match_pages()
                          if "did not give the recorded result" in page.source], [True])

    def test_a_match_whose_bot_has_gone_cannot_be_watched(self):
        self.season()
        shutil.rmtree(self.folder / "tournament-files")
        (self.folder / "anna.wat").unlink()
        self.assertRegex(self.publish().stderr, "cannot be watched: anna.wat: there is no such")
        self.assertEqual({("anna.wat" in page.source, "canvas" in page.tags)
                          for page in self.match_pages()}, {(True, False), (False, True)})

    def test_results_of_the_first_release(self):
        results = PROJECT / "tests/files/results-version1.jsonl"
        self.publish(results)
        self.assertEqual(len(Page(self.folder / "site/index.html").tables[""]) - 1,
                         len(self.standings(results)))

    def test_mistakes(self):
        self.season()
        self.write("site/index.html", "mine")
        self.assertIn("will not replace it", self.publish(status=2).stderr)
        self.assertEqual(self.site(), {"index.html": b"mine"})
        for option in "--logs", "--html=":
            result = self.cartc("standings", "results.jsonl", option, status=2)
            self.assertIn("--html", result.stderr)


@needs_browser
class InABrowser(SiteCase, WebCase):
    def test_a_season_is_published_and_a_match_is_watched_to_its_score(self):
        self.write("fred.wasm", b"\0asm\1\0\0\0\x7f")
        self.season("fred.wasm")
        self.write("cleo.wat", wanderer(MARKUP, choices=3))
        self.season("fred.wasm")
        self.publish()
        name, title, *scores = self.visit("standings", "site/index.html", "cleo.wat")
        match = next(each for each in self.matches() if title == f"Match {each['match']}")
        self.assertEqual((name, scores), (MARKUP, [str(each["score"]) for each in match["bots"]]))
        self.assertIn("cleo.wat", [each["file"] for each in match["bots"]])

    def test_every_film_of_real_bots_reaches_its_recorded_score(self):
        self.tournament("explorer.wasm", "follower.wasm", "walker.wasm", seeds="1-2")
        self.publish()
        self.assertEqual(self.visit("films", *self.folder.glob("site/matches/*")), ["3"] * 6)
