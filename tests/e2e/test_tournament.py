"""cartc tournament, standings and rematch."""
import collections
import json
import shlex
import shutil
import signal

from support import CARTC, PROJECT, needs_programs
from support.arena import BUNDLED, ArenaCase, bot, hall, logged, tiled
from support.wat import data

BOTS = [path.name for path in BUNDLED]
SHORT = (*BOTS, "--frames", 100)


class FieldCase(ArenaCase):
    """The bundled bots are in the working folder."""

    def setUp(self):
        super().setUp()
        for path in BUNDLED:
            shutil.copy(path, self.folder)

    def tournament(self, *argv, seeds="1-4", output="results.jsonl", **options):
        return self.cartc("tournament", "-O0", *argv, "--seeds", seeds, "-o", output, **options)

    def text(self, name="results.jsonl"):
        return self.read_text(name)

    def write_host(self, header):
        """Returns the options for a host file that includes an empty header of that name."""
        self.write(header, "")
        return "--host", self.write("host.c", f"""#include <cartc/host.h>
            #include "{header}"
            CARTC_CLASS(box, "box", int, "A box.", CONSTANT(ONE, 1, "One."))""")

    def matches(self, name="results.jsonl"):
        return [json.loads(line) for line in self.text(name).splitlines()]

    def write_matches(self, name, matches):
        return self.write(name, "".join(json.dumps(match) + "\n" for match in matches))

    def standings(self, *files):
        return {row["file"]: row for row in json.loads(
            self.cartc("standings", "--json", *files or ["results.jsonl"]).stdout)}


class Playing(FieldCase):
    def test_the_explorer_beats_the_walker_and_twins_overlap(self):
        (self.folder / "twin").mkdir()
        shutil.copy(BUNDLED[0], self.folder / "twin")
        table = self.tournament(*BOTS, "twin/walker.wasm", "--seats", 3, "--frames", 1000,
                                seeds="1-12").stdout
        self.assertEqual(table, self.cartc("standings", "results.jsonl").stdout)
        rows = self.standings()
        (low, high), (twin_low, twin_high) = (rows[name]["interval"]
                                              for name in ("walker.wasm", "twin/walker.wasm"))
        self.assertTrue(low < twin_high and twin_low < high, table)
        self.assertGreater(rows["explorer.wasm"]["interval"][0], high)
        self.assertEqual(rows["explorer.wasm"]["rank"], 1)
        scores = [each["score"] for match in self.matches() for each in match["bots"]
                  if each["file"] == "follower.wasm"]
        self.assertAlmostEqual(rows["follower.wasm"]["mean"], sum(scores) / len(scores))
        sittings = collections.Counter((each["file"], seat) for match in self.matches()
                                       for seat, each in enumerate(match["bots"]))
        self.assertEqual(list(sittings.values()), [12] * 12)

    def test_the_file_is_the_same_for_any_jobs_and_order(self):
        self.tournament(*SHORT, "--jobs", 1, seeds="1-50")
        self.tournament(*BOTS[::-1], "--frames", 100, "--jobs", 5, seeds="1-50", output="5.jsonl")
        self.assertEqual(self.text("5.jsonl"), self.text())
        self.assertEqual([match["match"] for match in self.matches()], list(range(1, 151)))

    def test_each_match_is_what_the_same_game_plays_alone(self):
        """A process plays many matches in recycled memory, where nothing may be left over."""
        self.write("snoop.wat", bot(name=b"Snoop", tick="""
            (drop (memory.grow (i32.const 1)))
            (if (i32.or (i32.load (i32.const 9000)) (i32.load (i32.const 70000)))
              (then unreachable))
            (i32.store (i32.const 9000) (i32.const 1)) (i32.store (i32.const 70000) (i32.const 1))
            (call $shutdown)"""))
        self.tournament("snoop.wat", "walker.wasm", "--frames", 100, "--jobs", 1, seeds="1-20")
        self.assertEqual({each["status"] for match in self.matches() for each in match["bots"]},
                         {"shutdown", "playing"})
        last = self.matches()[-1]
        game = self.build(*(each["file"] for each in last["bots"]))
        alone = self.bots_after(game, 100, "--seed", last["seed"])
        for key in ("score", "rank", "fuel", "status"):
            self.assertEqual([each[key] for each in last["bots"]], [each[key] for each in alone])

    def test_bad_entrants_are_disqualified_and_the_rest_play(self):
        self.write("junk.wasm", b"\0asm\1\0\0\0\x7f")
        self.write("idle.wat", bot().replace('(export "tick")', ""))
        self.write("huge.wat", bot().replace('"memory") 1)', '"memory") 1025)'))
        self.write("rude.wat", bot("unreachable", name=b"Walker\x1b[2J\xc2\x9b"))
        result = self.tournament("junk.wasm", "idle.wat", "huge.wat", "rude.wat", "walker.wasm")
        self.assertRegex(result.stderr, "(?s)junk.wasm is disqualified.*idle.wat is disqualified.*"
                                        "tick.*huge.wat is disqualified.*memory")
        self.assertEqual({name: row["faults"] for name, row in self.standings().items()},
                         {"walker.wasm": 0, "rude.wat": 8})
        self.assertTrue((result.stdout + self.text()).replace("\n", "").isprintable())
        self.assertIn("every entrant", self.tournament("junk.wasm", status=2).stderr)

    def test_an_entrant_that_is_slow_to_compile_is_disqualified(self):
        self.tournament("walker.wasm", output="warm.jsonl")
        line = "(i32.store (global.get $turn) (call $random (local.get $offset) (i32.const 9)))\n"
        self.assemble(bot(line * 150_000), "slow")
        result = self.tournament("slow.wasm", "walker.wasm", "--compile-seconds", 1)
        self.assertIn("slow.wasm is disqualified: it takes over 1 s to compile", result.stderr)
        self.assertEqual(list(self.standings()), ["walker.wasm"])

    def test_mistakes_are_refused_before_anything_is_written(self):
        self.write_map(hall(2))
        for argv, cause in [(["gone.wasm"], "gone.wasm"), (["--seats", 5], "from 1 to 4"),
                            (["--map", "map.tmj", "--seats", 3], "from 1 to 2"),
                            (["--map", "gone.tmj"], "gone.tmj"), (["--console", "grid"], "grid")]:
            self.assertIn(cause, self.tournament(*BOTS, *argv, status=2).stderr)
        self.assertIn("--seeds", self.cartc("tournament", *BOTS, status=2).stderr)
        self.assertIn("limit", self.tournament(*BOTS, seeds=f"0-{2**64 - 1}", status=2).stderr)
        self.assertFalse((self.folder / "results.jsonl").exists())
        self.assertIn("no folder gone", self.tournament(*BOTS, output="gone/a", status=2).stderr)
        said = self.tournament(*BOTS, "--host", self.write("bad.c", "#error"), status=2).stderr
        self.assertTrue(said.endswith("bad.c: this host file does not compile\n"), said)
        host = self.write_host("box.h")
        for name in ("walker.wasm", "map.tmj", "box.h"):
            before = self.read(name)
            self.tournament(*BOTS, "--map", "map.tmj", *host, output=name, status=2)
            self.assertEqual(self.read(name), before)


class Resuming(FieldCase):
    def test_a_file_cut_anywhere_resumes_to_the_same_file(self):
        table = self.tournament(*SHORT).stdout
        whole = self.text()
        line_end = whole.index("\n", len(whole) // 2)
        for size in (3, line_end - 1, line_end, line_end + 1, line_end + 40, len(whole)):
            with self.subTest(size):
                self.write("results.jsonl", whole[:size])
                self.assertEqual(self.tournament(*SHORT).stdout, table)
                self.assertEqual(self.text(), whole)

    def test_gaps_are_filled_and_more_seeds_added(self):
        table = self.tournament(*SHORT, seeds="1-6", output="whole.jsonl").stdout
        self.tournament(*SHORT, "--shard", "2/3")
        self.assertIn("has 4 of 18", self.tournament(*SHORT, seeds="1-6").stderr)
        self.assertCountEqual(self.matches(), self.matches("whole.jsonl"))
        self.assertEqual(self.cartc("standings", "results.jsonl").stdout, table)

    def test_another_tournaments_file_is_left_alone(self):
        self.tournament(*SHORT)
        before = self.text()
        for argv, seeds, cause in [((*BOTS, "--frames", 99), "1-4", '"frames" is 100 here, but 99'),
                                   ((*SHORT[1:], "--seats", 3), "1-4", "entrants differ"),
                                   (SHORT, "2-4", "another seed")]:
            self.assertIn(cause, self.tournament(*argv, seeds=seeds, status=2).stderr)
            self.assertEqual(self.text(), before)
        for other in (b"notes with no newline", before.replace("\n", "\r").encode()):
            path = self.write("results.jsonl", other)
            self.assertIn("cannot resume", self.tournament(*SHORT, status=2).stderr)
            self.assertEqual(path.read_bytes(), other)

    def test_an_interrupted_tournament_stops_cleanly_and_holds_its_file_meanwhile(self):
        process = self.spawn(CARTC, "tournament", "-O0", *BOTS, "--frames=100",
                             "--seeds=1-100000000", "--jobs=1")
        path = self.folder / "results.jsonl"
        self.wait_for(lambda: process.poll() is not None
                      or (path.exists() and path.stat().st_size), "a result")
        second = self.tournament(*SHORT, status=None)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
        self.assertIn("another process is writing", second.stderr)
        self.assertEqual(process.returncode, 4)
        numbers = [match["match"] for match in self.matches()]
        self.assertIn(f"interrupted with {len(numbers)} of 300000000", errors)
        self.assertEqual(numbers, list(range(1, len(numbers) + 1)))


class Merging(FieldCase):
    def test_repeats_count_once_and_gaps_are_warned_of(self):
        table = self.tournament(*SHORT).stdout
        self.write("saved.jsonl", "\ufeff" + self.text().replace("\n", "\r\n\r\n"))
        twice = self.cartc("standings", "results.jsonl", "saved.jsonl")
        self.assertEqual(twice.stdout, table)
        self.assertIn("repeats: 12", twice.stderr)
        self.write("cut.jsonl", self.text()[:-9])
        self.assertRegex(self.cartc("standings", "cut.jsonl").stderr, "(?s)cut short.*lack 1 of")

    def test_other_seeds_merge(self):
        self.tournament(*SHORT, seeds="1-2", output="a.jsonl")
        self.tournament(*SHORT, seeds="3-4", output="b.jsonl")
        self.assertEqual(self.cartc("standings", "b.jsonl", "a.jsonl").stdout,
                         self.tournament(*SHORT).stdout)

    def test_mixed_rules_and_versions_are_refused(self):
        self.tournament(*SHORT)
        for argv, cause in [(["--fuel", 10**6], '"fuel"'), (["--seats", 2], '"seats"'),
                            (["--max-memory", "8M"], '"max_memory"'),
                            (["--match-fuel", 10**9], '"match_fuel"')]:
            self.tournament(*SHORT, *argv, output=cause)
            self.assertIn(cause, self.cartc("standings", "results.jsonl", cause, status=2).stderr)
        with open(self.folder / "walker.wasm", "ab") as walker:
            walker.write(b"\0\2\1a")
        self.tournament(*SHORT, output="newer.jsonl")
        self.assertIn("entrants differ",
                      self.cartc("standings", "results.jsonl", "newer.jsonl", status=2).stderr)

    def test_a_bad_line_is_named(self):
        self.tournament(*SHORT)
        first = self.matches()[0]
        seat, *other_seats = first["bots"]
        for line, cause in [
            ({**first, "version": 2}, ":2: its format is version 2"),
            ({**first, "rules": {**first["rules"], "cartc": "9.0.0"}}, 'rules differ: "cartc"'),
            ({**first, "bots": other_seats}, ':2: "bots"'),
            ({**first, "bots": [{**seat, "entrant": 4}, *other_seats]}, ':2: "entrant"'),
            ({**first, "bots": [{**seat, "name": "x" * 99}, *other_seats]}, ':2: "name"'),
            ({**first, "bots": [{**seat, "hash": "0" * 32}, *other_seats]}, "another hash"),
            ({**first, "bots": [{**seat, "score": 999}, *other_seats]}, "different results"),
            ([], ":2: it is not a result"), ("x" * 2**20, ":2: the line is longer"),
        ]:
            path = self.write_matches("bad.jsonl", [first, line])
            self.assertIn(cause, self.cartc("standings", path, status=2).stderr)
        self.assertIn("no match", self.cartc("standings", self.write("a", ""), status=2).stderr)

    def test_only_the_four_faults_count_as_faults(self):
        self.tournament(BOTS[0], "--frames", 1, seeds="1-9")
        matches = self.matches()
        statuses = "rejected trapped exhausted malformed playing resigned shutdown cancelled asleep"
        for match, status in zip(matches, statuses.split(), strict=True):
            match["bots"][0]["status"] = status
        result = self.cartc("standings", "--json", self.write_matches("edited.jsonl", matches))
        self.assertEqual(json.loads(result.stdout)[0]["faults"], 4)
        self.assertRegex(result.stderr, r"\A.*match 9 has the status 'asleep'.*\n\Z")

    def test_wide_and_combining_characters_keep_the_columns_straight(self):
        self.tournament(*SHORT, seeds="1")
        names = dict(zip(BOTS, ["探検家", "Zoe\u0308", "Plain"]))
        matches = self.matches()
        for seat in (seat for match in matches for seat in match["bots"]):
            seat["name"] = names[seat["file"]]
        self.env["LC_ALL"] = "C"
        table = self.cartc("standings", self.write_matches("named.jsonl", matches)).stdout
        for cells in "name    version", "探検家  1.0.0", "Zoe\u0308     1.0.0", "Plain   1.0.0":
            self.assertIn(cells, table)

    def test_version_1_of_the_format_still_opens(self):
        rows = self.standings(PROJECT / "tests/files/results-version1.jsonl")
        self.assertEqual({name: (row["mean"], row["matches"]) for name, row in rows.items()},
                         {"explorer.wasm": (93.5, 4), "walker.wasm": (37.5, 4)})


@needs_programs("parallel")
class Sharding(FieldCase):
    def test_shards_run_by_gnu_parallel_merge_to_the_unsharded_result(self):
        table = self.tournament(*SHORT, seeds="1-7").stdout
        self.env["PARALLEL_HOME"] = str(self.folder)
        self.call("parallel", shlex.quote(str(CARTC)), "tournament", "-O0", *SHORT, "--seeds=1-7",
                  "--jobs=1", "--shard={}/4", ":::", 1, 2, 3, 4)
        shards = [f"results-{index}-of-4.jsonl" for index in (4, 2, 3, 1)]
        self.assertCountEqual([match for name in shards for match in self.matches(name)],
                              self.matches())
        merged = self.cartc("standings", *shards)
        self.assertEqual((merged.stdout, merged.stderr), (table, ""))


class Rematch(FieldCase):
    def setUp(self):
        super().setUp()
        self.write("talker.wat", bot("(call $say (call $random (i32.const 0) (i32.const 9999)))"
                                     "(call $log (i32.const 4) (i32.const 64) (i32.const 2))",
                                     more=data(64, b"\x1b!")))
        self.write_map(tiled("#######", "#@.+.@#", "#######"))
        self.tournament("talker.wat", "walker.wasm", "--map", "map.tmj", "--frames", 30,
                        "--fuel", 10**6, "--match-fuel", 10**7, seeds=f"{2**64 - 2}-{2**64 - 1}")

    def rematch(self, *argv, **options):
        return self.cartc("rematch", "-O0", *argv, **options)

    def test_it_writes_the_replay_and_each_log_from_any_folder(self):
        (self.folder / "elsewhere").mkdir()
        result = self.rematch("../results.jsonl", 4, "-o", "../out", cwd=self.folder / "elsewhere")
        self.assertIn("That is the recorded result", result.stdout)
        files = [each["file"] for each in self.matches()[3]["bots"]]
        game = self.build(*files, "--fuel", 10**6)
        self.call(game, "--verify", "out/match-4.replay")
        played = self.play(game, "--replay", "out/match-4.replay")
        self.assertIn(played.stdout, result.stdout)
        seat = 1 + files.index("talker.wat")
        self.assertEqual(self.text(f"out/match-4-seat-{seat}-talker.log"), "".join(
            f"log: turn {turn}: {number}\ndebug: turn {turn}: \\x1b!\n"
            for turn, number in enumerate(logged(played.stderr, seat), 1)))
        self.assertEqual(self.text(f"out/match-4-seat-{3 - seat}-walker.log"), "")

    def test_results_of_the_first_release_keep_its_behaviour(self):
        matches = self.matches()
        self.assertEqual([match["rules"].pop("behaviour") for match in matches], [1] * 4)
        self.write_matches("old.jsonl", matches[:2])
        self.tournament("talker.wat", "walker.wasm", "--map", "map.tmj", "--frames", 30,
                        "--fuel", 10**6, "--match-fuel", 10**7, seeds=f"{2**64 - 2}-{2**64 - 1}",
                        output="old.jsonl")
        self.assertEqual(self.matches("old.jsonl"), matches)
        for results, behaviour in ("old.jsonl", 0), ("results.jsonl", 1):
            self.rematch(results, 3)
            replay = json.loads(self.cartc("inspect", "match-3.replay").stdout)
            self.assertEqual(replay["behaviour"], behaviour)
        matches[0]["rules"]["behaviour"] = 2
        self.assertIn("behaviour 2, newer than",
                      self.rematch(self.write_matches("new.jsonl", matches), 1, status=2).stderr)

    def test_it_writes_over_no_input(self):
        shutil.copy(self.folder / "results.jsonl", self.folder / "match-1.replay")
        self.assertIn("would overwrite", self.rematch("match-1.replay", 1, status=2).stderr)
        self.assertEqual(self.text("match-1.replay"), self.text())
        host = self.write_host("match-2-seat-1-talker.log")
        self.tournament("talker.wat", "--frames", 1, *host, output="hosted.jsonl")
        self.assertIn("would overwrite", self.rematch("hosted.jsonl", 2, *host, status=2).stderr)

    def test_it_tells_of_a_false_record_or_a_changed_file(self):
        forged = self.matches()[0]
        forged["bots"][0]["score"] += 1
        self.write_matches("forged.jsonl", [forged])
        self.assertIn("differs", self.rematch("forged.jsonl", 1, status=1).stderr)
        self.assertIn("no match 5", self.rematch("results.jsonl", 5, status=2).stderr)
        self.write_map(hall(2))
        shutil.rmtree(self.folder / "tournament-files")
        self.assertIn('"map"', self.rematch("results.jsonl", 1, status=2).stderr)
        self.write("talker.wat", bot())
        self.assertIn("talker.wat: it has changed",
                      self.rematch("results.jsonl", 1, status=2).stderr)
