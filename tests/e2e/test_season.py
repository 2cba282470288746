"""A class's contest: several maps, resubmissions, disputes, and what a student can learn."""
import collections
import csv
import io
import os
import pty
import re
import shlex
import shutil

from support import CARTC
from support.arena import BLOCK, EAST, WAITS, ArenaCase, bot, hall, step, tiled
from support.desktop import DesktopCase, needs_desktop
from support.wat import data
from test_tournament import FieldCase

ROOM = tiled("#######", "#@...@#", "#.....#", "#@...@#", "#######")
CORRIDOR = tiled("#########", "#@.@.@..#", "#########")
MAPS = ("--map", "room.tmj", "--map", "corridor.tmj")


def wanderer(name, choices=4):
    return bot(name=name.encode(), tick=f"""(i32.store (i32.const {BLOCK}) (i32.or
        (i32.const 0x010006) (i32.shl (call $random (i32.const 0) (i32.const {choices}))
                                      (i32.const 9))))""")


class SeasonCase(FieldCase):
    def setUp(self):
        super().setUp()
        self.write_map(ROOM, "room.tmj")
        self.write_map(CORRIDOR, "corridor.tmj")
        self.field = [f"{name}.wat" for name in ("anna", "bert", "cleo", "dora", "emil")]
        for file in self.field:
            self.write(file, wanderer(file))

    def season(self, *more, maps=MAPS, **options):
        return self.tournament(*self.field, *more, *maps, "--seats=2", "--frames=20", **options)

    def assert_as_if_afresh(self, result, *more, **options):
        fresh = self.folder / "fresh.jsonl"
        fresh.unlink(missing_ok=True)
        self.assertEqual(result.stdout, self.season(*more, output=fresh, **options).stdout)
        self.assertCountEqual(self.matches(), self.matches(fresh))

    def count_with(self, file):
        return sum(file in [seat["file"] for seat in match["bots"]] for match in self.matches())


class Maps(SeasonCase):
    def test_every_seed_is_played_on_every_map_and_each_has_a_column(self):
        table = self.season().stdout
        self.assertRegex(table, r"faults +corridor +room\n")
        scores, sittings = collections.defaultdict(list), collections.Counter()
        for match in self.matches():
            for seat, each in enumerate(match["bots"]):
                scores[each["file"], match["options"]["--map"]].append(each["score"])
                sittings[each["file"], match["options"]["--map"], match["seed"], seat] += 1
        self.assertEqual(list(sittings.values()), [1] * (5 * 2 * 4 * 2))
        for file, row in self.standings().items():
            means = {name: sum(scores[file, f"{name}.tmj"]) / 8 for name in ("corridor", "room")}
            self.assertEqual({each["name"]: each["mean"] for each in row["maps"]}, means)
            self.assertEqual((row["mean"], row["seeds"]), (sum(means.values()) / 2, 4))
            self.assertRegex(table, rf"{file} .* {means['corridor']:.1f} +{means['room']:.1f}\n")

    def test_files_that_differ_in_maps_and_seeds_merge(self):
        table = self.season().stdout
        self.season(maps=MAPS[:2], output="a.jsonl")
        self.season(maps=MAPS[2:], seeds="1-2", output="b.jsonl")
        self.season(maps=MAPS[2:], seeds="3-4", output="c.jsonl")
        merged = self.cartc("standings", "c.jsonl", "a.jsonl", "b.jsonl")
        self.assertEqual((merged.stdout, merged.stderr), (table, ""))
        self.season(maps=(*MAPS[2:], *MAPS[:2]), output="turned.jsonl")
        self.assertEqual(self.text("turned.jsonl"), self.text())

        self.write_map(hall(2), "other/room.tmj")
        self.season(maps=("--map", "other/room.tmj"), output="d.jsonl")
        self.season(maps=(), output="e.jsonl")
        self.assertRegex(self.cartc("standings", "a.jsonl", "d.jsonl", "e.jsonl").stdout,
                         r"faults +generated +room \w{8} +room \w{8}\n")

    def test_a_map_can_be_added_but_not_dropped_or_repeated(self):
        self.season(maps=MAPS[:2])
        result = self.season()
        self.assertIn("has 20 of 40 matches", result.stderr)
        self.assert_as_if_afresh(result)
        before = self.text()
        shutil.copy(self.folder / "room.tmj", self.folder / "copy.tmj")
        self.write_map(tiled("#@@@@#", minPlayers=4), "four.tmj")
        for maps, cause in ((MAPS[2:], "not among those"), ((*MAPS, "--map=copy.tmj"), "same map"),
                            ((*MAPS, "--map=four.tmj"), "no such number suits the other maps")):
            self.assertIn(cause, self.season(maps=maps, status=2).stderr)
            self.assertEqual(self.text(), before)


class Resubmissions(SeasonCase):
    def test_six_entrants_with_one_broken_and_one_resubmitted(self):
        self.write("fred.wasm", b"\0asm\1\0\0\0\x7f")
        table = self.season("fred.wasm").stdout
        self.assertRegex(table, r"\n\ndisqualified +hash +reason\nfred.wasm +\w{8} +\w")
        self.assertEqual(self.cartc("standings", "results.jsonl").stdout, table)
        self.assertEqual([each["file"] for each in self.matches()[0]["disqualified"]],
                         ["fred.wasm"])
        first = self.text()
        disputed = next(match["match"] for match in self.matches()
                        if match["bots"][0]["file"] == "cleo.wat")

        self.write("cleo.wat", wanderer("Cleo 2", choices=3))
        self.write_map(hall(2), "room.tmj")
        self.cartc("rematch", "-O0", "results.jsonl", disputed)
        self.cartc("rematch", "-O0", "results.jsonl", 40)
        self.write_map(ROOM, "room.tmj")
        result = self.season("fred.wasm")
        self.assertIn(f"has {40 - self.count_with('cleo.wat')} of 40 matches", result.stderr)
        self.assert_as_if_afresh(result, "fred.wasm")
        self.assertEqual(self.text("tournament-files/results-1.jsonl"), first)
        self.cartc("rematch", "-O0", "tournament-files/results-1.jsonl", disputed)

        self.write("fred.wasm", self.assemble(wanderer("Fred")).read_bytes())
        result = self.season("fred.wasm")
        self.assertIn(f"has {48 - self.count_with('fred.wasm')} of 48 matches", result.stderr)
        self.assertNotIn("disqualified", result.stdout)
        self.assert_as_if_afresh(result, "fred.wasm")

    def test_a_resubmission_that_is_broken_leaves_the_field(self):
        self.season()
        kept = 40 - self.count_with("anna.wat")
        self.write("anna.wat", "(module")
        result = self.season()
        self.assertIn(f"has {kept} of 32 matches", result.stderr)
        self.assert_as_if_afresh(result)
        self.assertNotIn("changed", self.season().stderr)
        result = self.season(self.write("late.wat", "(").name)
        self.assertIn("has 32 of 32 matches", result.stderr)
        self.assertRegex(result.stdout, r"\nanna.wat .*\nlate.wat ")

    def test_entrants_of_one_name_are_told_apart_by_their_folders(self):
        self.field = [self.write(f"{file[:4]}/bot.wat", wanderer(file)).relative_to(self.folder)
                      for file in self.field]
        self.season()
        self.write("bert/bot.wat", wanderer("Bert 2", choices=3))
        result = self.season()
        self.assertIn("has 24 of 40 matches", result.stderr)
        self.assert_as_if_afresh(result)

    def test_entrants_that_differ_only_in_an_outer_folder_meet_everyone(self):
        self.field = [self.write(f"{file[:4]}/out/bot.wat", wanderer(file)).relative_to(self.folder)
                      for file in self.field]
        self.season(maps=MAPS[:2], seeds="1-20")
        pairs = {frozenset(seat["file"] for seat in match["bots"]) for match in self.matches()}
        self.assertEqual(len(pairs), 10)

        before = self.text()
        last = self.field.pop()
        self.assertIn("4 files for 5 entrants",
                      self.season(maps=MAPS[:2], seeds="1-20", status=2).stderr)
        self.assertEqual(self.text(), before)

        shutil.copytree(self.folder / last.parent, self.folder / "renamed/out")
        self.season("renamed/out/bot.wat", maps=MAPS[:2], seeds="21", output="more.jsonl")
        self.assertIn("entrants differ",
                      self.cartc("standings", "results.jsonl", "more.jsonl", status=2).stderr)

    def test_a_shard_keeps_its_own_matches(self):
        self.season("--shard=2/3")
        self.write("cleo.wat", wanderer("Cleo 2", choices=3))
        result = self.season("--shard=2/3")
        self.assertIn(f"has {13 - self.count_with('cleo.wat')} of 13 matches", result.stderr)
        self.assert_as_if_afresh(result, "--shard=2/3")

    def test_what_may_be_a_slip_changes_nothing(self):
        self.season()
        before = self.text()
        self.write("cleo.wat", wanderer("Cleo 2"))
        self.assertIn("leaves out its seed, 4", self.season(seeds="1-3", status=2).stderr)
        del self.field[0]
        self.assertIn("leaves out anna.wat", self.season(status=2).stderr)
        self.assertEqual(self.text(), before)
        self.assertFalse(list(self.folder.glob("tournament-files/*.*")))

    def test_a_file_that_never_listed_the_disqualified_is_left_as_it_is(self):
        broken = self.write("broken.wat", "(").name
        self.season(broken, maps=())
        old = self.matches()
        del old[0]["disqualified"]
        for match in old:
            del match["rules"]["behaviour"]
        self.write_matches("results.jsonl", old)
        before = self.text()
        self.season(broken, maps=(), seeds="1-2")
        self.assertEqual(self.text(), before)

    def test_a_file_with_shuffled_seats_keeps_them(self):
        """As the first release wrote it, whatever the number of seats."""
        self.tournament(*self.field[:3], "--frames=20")
        old = self.matches()
        for match in old:
            match["rules"]["seats"] = 2
            del match["bots"][2], match["rules"]["behaviour"]
            for rank, seat in enumerate(match["bots"], 1):
                seat["rank"] = rank
        self.write_matches("results.jsonl", old[:3])
        self.tournament(*self.field[:3], "--frames=20", "--seats=2")
        self.assertEqual(self.matches()[:3], old[:3])
        new, then = ([(match["rules"], [seat["file"] for seat in match["bots"]])
                      for match in matches] for matches in (self.matches(), old))
        self.assertEqual(new, then)


class Spreadsheets(SeasonCase):
    def test_no_cell_is_a_formula(self):
        names = ["=1+1", '  @SUM(1),"-2', "a;+cmd|x", "\t=tab\r\n", "＝１＋１"]
        for file, name in zip(self.field, names):
            self.write(file, wanderer(name))
        self.write_map(ROOM, "=map.tmj")
        self.season(self.write("+bad.wat", "(").name, maps=(*MAPS[2:], "--map", "=map.tmj"))
        text = self.cartc("standings", "--csv", "results.jsonl").stdout
        rows = {row["file"]: row for row in csv.DictReader(io.StringIO(text))}
        for file, row in self.standings().items():
            self.assertAlmostEqual(float(rows[file]["mean"]), row["mean"])
            self.assertAlmostEqual(float(rows[file]["mean on =map"]), row["maps"][0]["mean"])
        self.assertEqual(rows["anna.wat"]["name"], "'=1+1")
        self.assertTrue(rows["'+bad.wat"]["disqualified"] and not rows["'+bad.wat"]["rank"])
        for delimiter in ",;":
            for row in csv.reader(io.StringIO(text), delimiter=delimiter):
                for cell in row:
                    self.assertNotRegex(cell, r'^[\s"]*[-=+@＝](?![\d.]+$)')
        both = self.cartc("standings", "--csv", "--json", "results.jsonl", status=2)
        self.assertIn("choose one", both.stderr)


class Disputes(SeasonCase):
    def test_rematch_says_how_to_watch_and_lists_only_its_options(self):
        self.season("--fuel=50000", output="Ann's class.jsonl")
        said = self.cartc("rematch", "-O0", "Ann's class.jsonl", 7, "-o", "out").stderr
        self.assertEqual(shlex.split(re.search("to watch it, run: (.*)", said)[1]),
                         ["cartc", "rematch", "Ann's class.jsonl", "7", "--watch", "-o", "out"])
        self.assertEqual(re.findall(r"^  (-\S+)", self.cartc("rematch", "--help").stdout, re.M),
                         ["--watch", "-o", "-O", "--cc", "--host"])
        self.cartc("rematch", "-O0", "Ann's class.jsonl", 7, "--title=Still taken")

    def test_a_replay_with_other_bots_says_so_in_its_result(self):
        self.write("bert.wat", wanderer("Bert", choices=2))
        self.play(self.build("anna.wat", "bert.wat"), "--frames=20", "--record=a.replay")
        self.assertNotIn("not the", self.play(self.folder / "game", "--replay=a.replay").stdout)
        self.assertIn("This is not the recorded result",
                      self.play(self.build("bert.wat", "anna.wat"), "--replay=a.replay").stdout)


@needs_desktop
class Watching(DesktopCase, SeasonCase):
    def test_the_window_shows_the_match_under_its_own_rules(self):
        self.write("anna.wat", bot("(call $burn (i32.const 90000))"))
        self.season("--fuel=50000")
        number = next(match["match"] for match in self.matches()
                      if match["bots"][1]["file"] == "anna.wat")
        rematch = self.spawn(CARTC, "rematch", "-O0", "results.jsonl", number, "--watch")
        search = ("xdotool", "search", "--onlyvisible", "--name", ".")
        self.window = self.wait_for(lambda: self.call(*search, status=None).stdout.split(),
                                    "the window")[0]
        self.wait_for(lambda: "out of fuel" in rematch.stderr.readline(), "the bot to go out")
        self.press_close_button()
        output = rematch.communicate()[0]
        self.assertEqual(rematch.returncode, 0)
        self.assertEqual(output.count("ran out of fuel for the turn on frame 0"), 2, output)
        self.assertNotIn("not the recorded", output)


class Trying(ArenaCase):
    def check(self, source, *options, status=0):
        return self.cartc("check", self.write("bot.wat", source).name, "--play", *options,
                          status=status).stdout.partition("\n")[2]

    def test_a_good_bot_passes(self):
        walks = bot(f"(i32.store (i32.const {BLOCK}) (i32.load (i32.const 64)))",
                    more=data(64, step(EAST)))
        path = self.write_map(tiled("######", "#@...#", "#@...#", "######", minPlayers=2))
        self.assertEqual(self.check(walks, "--map", path, "--turns=2"),
                         'bot.wat: "Test bot" 1.2.300 scored 3 in 2 turns\n')

    def test_what_went_wrong_is_said_with_the_end_of_the_log(self):
        self.assertIn("rejected: gave a name of under 4 characters in the handshake",
                      self.check(bot(name=b"Ann"), status=1))
        said = self.check(bot(f"""(call $say (global.get $turn)) {WAITS}
            (if (i32.eq (global.get $turn) (i32.const 8)) (then unreachable))"""), status=1)
        self.assertRegex(said, r"trapped: unreachable executed on frame 8\n    log: turn 6: 5\n"
                               r"(.*\n){3}    error: turn 9: out: ")
        self.assertIn("wrote no move on 100 turns", self.check(bot(""), status=1))

    def test_a_terminal_shows_the_turn_and_a_pipe_has_the_plain_prefix(self):
        game = self.build_bots(bot(f"(call $say (global.get $turn)) {WAITS}"))
        self.assertEqual(self.play(game, "--frames=2").stderr, "[1 Test bot] 0\n[1 Test bot] 1\n")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.spawn(game, "--headless", "--frames=2", stderr=theirs).communicate()
        os.close(theirs)
        self.assertIn(b"[1 Test bot, turn 1] 0", os.read(ours, 4096))

    def test_it_is_only_for_bots(self):
        self.write("game.wat", '(module (func (export "update")))')
        self.assertIn("is for bots", self.cartc("check", "game.wat", "--play", status=2).stderr)
        self.assertIn("with --play", self.cartc("check", "game.wat", "--turns=3", status=2).stderr)


class MissedTurns(FieldCase):
    FORGETFUL = bot(f"(if (i32.rem_u (global.get $turn) (i32.const 4)) (then {WAITS}))")

    def test_they_are_counted_everywhere_and_kept_in_snapshots(self):
        game = self.build_bots(self.FORGETFUL)
        self.assertIn("wrote no move on 3 turns",
                      self.play(game, "--frames=9", "--self-check", "--save-state=nine").stdout)
        self.assertEqual(self.bots_after(game, 4, "--load-state=nine")[0]["missed_turns"], 4)
        self.assertIn("wrote no move on 25 turns", self.cartc("check", "bot0.wat", "--play").stdout)
        table = self.tournament("bot0.wat", "walker.wasm", "--frames=8", seeds="1").stdout
        self.assertRegex(table, r"(?s)missed turns\n.*bot0.wat .* 4\n")
        self.assertEqual(self.standings()["bot0.wat"]["missed_turns"], 4)
