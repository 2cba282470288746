"""Recording and verifying, snapshots, and saved games."""
import ctypes
import filecmp
import os
import random
import re
import resource
import unittest
from pathlib import Path

from support import PROJECT, SANITIZED, Case, container
from support.desktop import keep_libraries_loaded
from support.protocol import ServedCase, as_lines, command
from support.tally import (HIGHER_TONE, LONGER_SAVE, MOVED_TALLY, NO_HANG, NO_SAVE, NO_TRAP,
                           SCRIPT, TRAP_ON_MOUSE, WIDER_SQUARE, TallyCase)


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Replays(TallyCase):
    def test_a_replay_verifies_and_shows_the_same(self):
        self.record("a.replay", "--screenshot", "played.png", "--wav", "played.wav")
        result = self.call(self.game, "--verify", "a.replay")
        self.assertEqual((result.stdout, result.stderr), ("a.replay: verified 300 frames\n", ""))
        self.play("--replay", "a.replay", "--screenshot", "again.png", "--wav", "again.wav")
        self.assertEqual(self.read("played.png"), self.read("again.png"))
        self.assertEqual(self.read("played.wav"), self.read("again.wav"))

    def test_a_rebuilt_cart_is_judged_by_its_output(self):
        self.record()
        for change, status, message in [
            (MOVED_TALLY, 0, "its modules differ), so comparing output only"),
            (WIDER_SQUARE, 1, "the output differs on frame 100"),
            (HIGHER_TONE, 1, "the output differs on frame 10\n"),
            (NO_SAVE, 1, "the game no longer changes its saved game on frame 10\n"),
            (LONGER_SAVE, 1, "what the game saves differs on frame 10\n"),
            (TRAP_ON_MOUSE, 1, "trapped on frame 100"),
        ]:
            game = self.changed_game(change)
            self.assertIn(message, self.call(game, "--verify", "a.replay", status=status).stderr)

    def test_a_new_save_fails_but_not_against_a_replay_of_version_1(self):
        unsaving = self.changed_game(NO_SAVE)
        self.play("--record", "a.replay", game=unsaving, script=SCRIPT)
        self.assertIn("the game now changes its saved game on frame 10",
                      self.play("--verify", "a.replay", status=1).stderr)
        self.play("--verify", PROJECT / "tests/files/version1/tally.replay", game=unsaving)

    def test_it_says_when_it_has_fewer_frames_than_are_asked_for(self):
        self.record()
        self.assertEqual(self.play("--replay", "a.replay", "--frames", 300).stderr, "")
        for option in "--replay", "--verify":
            self.assertIn("a.replay: it has only 300 of the 301 frames that --frames asks for",
                          self.play(option, "a.replay", "--frames", 301).stderr)

    def test_playback_names_a_change_of_cart_only_when_the_output_differs(self):
        self.record()
        same = self.play("--replay", "a.replay", game=self.changed_game(MOVED_TALLY))
        self.assertEqual(same.stderr, "")
        other = self.play("--replay", "a.replay", game=self.changed_game(WIDER_SQUARE))
        self.assertRegex(other.stderr, "its modules differ.*\n.*differently now.*frame 100")

    def test_state_is_compared_at_checkpoints(self):
        header, chunks = container.decode(self.record().read_bytes())
        checkpoint = [payload for name, payload in chunks if name == "checkpoint"][2]
        checkpoint["globals"] ^= 1
        self.write("b.replay", container.encode(header, chunks))
        self.assertIn("globals came to differ between the checkpoints at frames 120 and 240",
                      self.play("--verify", "b.replay", status=1).stderr)

    def test_a_trap_verifies_only_if_it_comes_again(self):
        self.record(script="70 b", status=3)
        self.assertIn("as recorded, the game trapped on frame 70",
                      self.play("--verify", "a.replay").stdout)
        self.assertIn("trapped on frame 70", self.play("--replay", "a.replay", status=3).stderr)
        result = self.play("--verify", "a.replay", game=self.changed_game(NO_TRAP), status=1)
        self.assertIn("no longer traps on frame 70", result.stderr)

    def test_its_script_records_the_same_file_again(self):
        self.record("a.replay", "--seed", 2**64 - 1)
        script = self.cartc("inspect", "--script", "a.replay").stdout
        self.assertEqual(script, f"# recorded with --seed {2**64 - 1} --frames 300\n"
                                 "0\n10 a\n13\n100 mouse=80,90\n200 a\n202\n299\n")
        self.play("--seed", 2**64 - 1, "--record", "b.replay", script=script)
        self.assertEqual(self.read("a.replay"), self.read("b.replay"))

    def test_an_hour_with_a_restless_mouse_takes_under_2_mb(self):
        dice = random.Random(1)
        script = "".join(f"{frame} mouse={dice.randrange(160)},{dice.randrange(160)}"
                         f"{' left' * (frame // 20 % 2)}\n" for frame in range(21600))
        a_tenth = self.record(script=script, frames=21600).stat().st_size
        self.assertLess(10 * a_tenth, 2_000_000)

    def test_kill_9_leaves_all_that_was_played(self):
        process = self.start("--record", "a.replay", script="0 down\n1\n135 up")
        process.stderr.readline()
        self.wait_for(lambda: self.read("a.replay").count(b"frames") == 3, "the frames")
        process.kill()
        process.wait()
        self.assertIn("cut short; the 135 frames checked before that match",
                      self.play("--verify", "a.replay", status=2).stderr)
        self.assertIn("cut short after 135 frames", self.play("--replay", "a.replay").stderr)
        self.assertTrue(self.inspect("a.replay", status=2)["cut_short"])

    def test_a_second_recorder_of_one_path_is_refused(self):
        first = self.spawn(self.game, "--serve", "--record", "a.replay")
        first.stdin.write(as_lines([command("step", frames=200)]))
        first.stdin.flush()
        first.stdout.readline()
        (self.folder / "link").symlink_to("a.replay")
        for name in "a.replay", "link":
            self.assertIn(f"{name}: another process is writing it",
                          self.play("--frames", 9, "--record", name, status=2).stderr)
        first.communicate(as_lines([command("step")]))
        self.assertIn("verified 201 frames", self.play("--verify", "a.replay").stdout)
        self.play("--frames", 9, "--record", "a.replay")

    def test_a_full_disk_is_reported_and_leaves_a_replay(self):
        result = self.play("--frames", 9999, "--record", "a.replay", status=4,
                           preexec_fn=file_size_limit(4096))
        self.assertIn("a.replay: cannot write it", result.stderr)
        self.assertRegex(self.play("--verify", "a.replay", status=2).stderr,
                         r"cut short; the [67]\d0 frames")


class Hangs(TallyCase):
    def assert_hangs_again(self, when, cart="tally.wasm"):
        result = self.cartc("test", "-O0", cart, "a.replay", "--time-limit", 1, status=3)
        self.assertRegex(result.stdout, f"FAILED .*{when}.*in the recording it hung there too")

    def test_the_frame_that_hung_is_kept_and_fails_until_it_finishes(self):
        self.record("a.replay", "--time-limit", 1, script="4 up", status=3)
        self.assertEqual(self.inspect("a.replay")["events"][-2:], [
            {"type": "input", "frame": 4, "tokens": "up"}, {"type": "hang", "frame": 4}])
        self.assert_hangs_again("on frame 4")
        mended = self.changed_game(NO_HANG)
        self.assertIn("verified 5 frames; the game no longer hangs",
                      self.play("--verify", "a.replay", game=mended).stdout)
        self.assertIn("frame 4 changed",
                      self.cartc("test", "-O0", "changed.wasm", "a.replay", "--update").stdout)

    def test_a_hang_during_set_up_is_kept_and_verifying_it_needs_no_time_limit(self):
        start = '(func (export "start")'
        cart = self.cart((start, f"{start} (loop (br 0))"), "stuck")
        game = self.build(cart, name="stuck")
        self.play("--record", "a.replay", "--time-limit", 1, game=game, status=3)
        self.assert_hangs_again("before frame 0", cart)
        self.assertRegex(self.play("--verify", "a.replay", game=game, status=3).stderr,
                         "before frame 0.*time limit of 10 s")

    def test_a_frame_that_cannot_be_interrupted_is_kept_unless_it_returns(self):
        self.write("slow.c", """#include <cartc/host.h>
            #include <stdlib.h>
            #include <time.h>
            static void spin(void) {
                time_t start = time(NULL);
                while (time(NULL) - start < atoi(getenv("SPIN"))) {}
            }
            CARTC_CLASS(slow, "slow", int, "Slow.", INLINE(spin, VOID, "Spins.", BODY(spin();)))""")
        game = self.build_wat("""(module (import "slow" "spin" (func $spin))
            (func (export "update") (call $spin)))""",
                              "--console", "vectron", "--host", "slow.c", name="slow")
        for seconds in "0", "5":
            self.env["SPIN"] = seconds
            self.play("--frames", 1, "--record", f"{seconds}.replay", game=game)
        self.assertEqual(self.read("5.replay"), self.read("0.replay"))
        self.env["SPIN"] = "999"
        self.assertIn("on frame 0, so it has been abandoned",
                      self.play("--time-limit", 1, "--record", "a.replay", game=game,
                                status=3).stderr)
        self.assertEqual(self.inspect("a.replay")["events"][-1], {"type": "hang", "frame": 0})

    def freeze_a_window(self):
        keep_libraries_loaded(self.env)
        self.env.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        process = self.spawn(self.game, "--input", self.write("a.input", "3 up"))
        return process, self.wait_for(lambda: [path for path in self.folder.glob("data/*/play-*")
                                               if b"trap" in path.read_bytes()], "the hang")[0]

    def test_closing_a_frozen_window_leaves_the_frame(self):
        process, _ = self.freeze_a_window()
        process.terminate()
        replay = process.communicate()[1].split("this replay reproduces it: ")[1].splitlines()[0]
        self.write("a.replay", self.read(replay))
        self.assert_hangs_again("on frame 3")

    def test_so_does_killing_it(self):
        process, replay = self.freeze_a_window()
        process.kill()
        self.write("a.replay", replay.read_bytes())
        self.assert_hangs_again("on frame 3")


class Snapshots(TallyCase):
    def test_a_run_in_two_halves_equals_the_whole(self):
        self.play("--frames", 300, "--save-state", "whole", "--wav", "whole.wav", script=SCRIPT)
        self.play("--frames", 20, "--save-state", "half", script=SCRIPT)
        self.play("--frames", 280, "--load-state", "half", "--save-state", "half",
                  "--wav", "half.wav", script=SCRIPT)
        self.assertEqual(self.read("whole"), self.read("half"))
        self.assertEqual(self.read("whole.wav")[44 + 20 * 735 * 4:], self.read("half.wav")[44:])

    def test_only_the_same_cart_loads_one_or_plays_a_replay_that_holds_one(self):
        self.play("--frames", 20, "--save-state", "a.snapshot", script=SCRIPT)
        self.record("a.replay", "--load-state", "a.snapshot")
        self.play("--verify", "a.replay")
        for change, options, cause in [(MOVED_TALLY, [], "its modules differ"),
                                       (("", ""), ["--fuel", 99999], "its fuel differs")]:
            other = self.changed_game(change, *options)
            self.assertIn(f"a snapshot of another cart ({cause})",
                          self.play("--load-state", "a.snapshot", game=other, status=2).stderr)
            self.assertIn("holds a snapshot",
                          self.play("--verify", "a.replay", game=other, status=2).stderr)

    def test_a_trapped_game_does_not_replace_one(self):
        self.write("a.snapshot", "old")
        result = self.play("--save-state", "a.snapshot", script="3 b", status=3)
        self.assertIn("a.snapshot: it is not written", result.stderr)
        self.assertEqual(self.read("a.snapshot"), b"old")


class SavedGames(TallyCase):
    SAVE = "saves/tally/game.save"

    def add(self, count, *options, **how):
        return self.play("--data-dir", "saves", "--frames", count, *options, script="0 a", **how)

    def tally(self):
        return int.from_bytes(bytes.fromhex(self.inspect(self.SAVE)["saved_game"]), "little")

    def test_a_save_outlasts_the_run_and_a_rebuild(self):
        self.add(5000)
        self.add(2, game=self.changed_game(MOVED_TALLY, "--id", "tally"))
        self.assertEqual(self.tally(), 5002)

    def test_headless_play_keeps_none_unasked(self):
        self.play(script="0 a")
        self.assertFalse((self.folder / "data").exists())

    def test_it_is_written_while_the_game_runs(self):
        self.start("--data-dir", "saves", script="0 a\n3 up")
        self.wait_for(lambda: (self.folder / self.SAVE).exists() and self.tally() == 3, "the save")

    def test_playback_brings_its_own_save_and_leaves_the_real_one(self):
        self.add(3)
        self.add(4, "--record", "a.replay")
        self.add(1)
        self.assertEqual(self.inspect("a.replay")["saved_game"], "03000000")
        self.play("--verify", "a.replay", "--data-dir", "saves")
        self.play("--replay", "a.replay", "--data-dir", "saves")
        self.assertEqual(self.tally(), 8)

    def test_each_damaged_save_is_set_aside(self):
        for aside in [".damaged", ".damaged-2"]:
            self.add(1)
            damaged = self.write(self.SAVE, self.read(self.SAVE)[:-3] + aside.encode()).read_bytes()
            self.assertIn(f"set aside as {self.SAVE}{aside},", self.add(2).stderr)
            self.assertEqual(self.read(self.SAVE + aside), damaged)
            self.assertEqual(self.tally(), 2)

    def test_a_failed_write_is_reported_once_and_keeps_the_old_save(self):
        self.add(1)
        result = self.add(50, status=4, preexec_fn=file_size_limit(16))
        self.assertEqual(result.stderr.count("the game could not be saved"), 1)
        self.assertEqual(self.tally(), 1)

    def test_raw_saves_go_in_and_out(self):
        self.write("in.disk", b"\x09\0\0\0")
        self.add(0, "--import-disk", "in.disk")
        self.add(1, "--export-disk", "out.disk")
        self.assertEqual(self.read("out.disk"), b"\x0a\0\0\0")
        self.write("big.disk", bytes(1025))
        self.assertIn("limit of 1024", self.add(0, "--import-disk", "big.disk", status=2).stderr)
        self.assertIn("would overwrite", self.add(0, "--export-disk", self.SAVE, status=2).stderr)
        self.assertEqual(self.tally(), 10)


class StandingRecording(TallyCase):
    def test_a_trap_in_a_window_leaves_a_replay_and_old_ones_are_pruned(self):
        old = [f"{kind}-20200101-0000{second:02}-000.replay"
               for kind in ("play", "trap") for second in range(12)]
        for name in [*old, "trap-keep-this.replay"]:
            self.write(f"data/tally/{name}", "old")
        keep_libraries_loaded(self.env)
        self.env.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        result = self.call(self.game, "--input", self.write("a.input", "1 a\n3 b"), "--frames", 9,
                           status=3)
        replay = self.folder / result.stderr.split("reproduces it: ")[1].splitlines()[0]
        self.assertEqual(replay.parent, self.folder / "data/tally")
        self.assertIn("trapped on frame 3", self.play("--verify", replay).stdout)
        self.assertNotEqual(self.inspect(replay)["seed"], 0)

        names = {path.name for path in replay.parent.iterdir()}
        self.assertEqual(names.intersection(old), {*old[3:12], *old[15:]})
        self.assertLess({"trap-keep-this.replay", "game.save"}, names)


class LongRuns(ServedCase, TallyCase):
    def setUp(self):
        super().setUp()
        # Huge pages would move a peak by megabytes, by the luck of where memory is mapped.
        set_thp_disable = 41
        ctypes.CDLL(None).prctl(set_thp_disable, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def peak_memory(self, frames, *options):
        """In KiB. Served, because only a living process tells its own peak from its parent's."""
        self.env["ASAN_OPTIONS"] += ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
        game = self.start_serving(self.game, *options)
        self.assertEqual(self.ask(game, command("step", frames=frames))["game_data"]["frame"],
                         frames)
        status = Path(f"/proc/{game.pid}/status").read_text()
        self.assertEqual((game.communicate()[1], game.returncode), ("", 0))
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1])

    def test_recording_and_checking_take_no_more_memory_than_for_a_short_run(self):
        short, long = 30_000, 500_000
        peaks = {frames: (self.peak_memory(frames, "--record", "a.replay"),
                          self.peak_memory(frames - 1, "--replay", "a.replay"))
                 for frames in (short, long)}
        half_the_replay = len(self.read("a.replay")) // 2048
        for short_peak, long_peak in zip(peaks[short], peaks[long]):
            self.assertLess(long_peak - short_peak, half_the_replay)


# Fills its 160 MiB with noise, then writes to 20 pages of it on each frame.
LARGE = """(module (import "env" "setColor" (func (param i32))) (memory 2560)
  (global $state (mut i64) (i64.const 1))
  (func $random (result i64)
    (global.set $state (i64.add (i64.mul (global.get $state) (i64.const 6364136223846793005))
                                (i64.const 1442695040888963407)))
    (global.get $state))
  (func (export "init") (local $at i32)
    (loop (i64.store (local.get $at) (call $random))
          (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 8)))
                           (i32.const 167772160)))))
  (func (export "update") (local $count i32)
    (loop (i32.store8 (i32.rem_u (i32.wrap_i64 (i64.shr_u (call $random) (i64.const 32)))
                                 (i32.const 167772160)) (i32.const 7))
          (br_if 0 (i32.ne (local.tee $count (i32.add (local.get $count) (i32.const 1)))
                           (i32.const 20))))))"""


@unittest.skipIf(SANITIZED, "the sanitizers' own memory would be counted")
class LargeMemory(Case):
    GUEST, PAST, PROGRAM = 160, 64, 48  # in MiB

    def peak(self, *options):
        process = self.spawn(self.game, *map(str, options))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        self.assertEqual(status, 0, process.stderr.read())
        return usage.ru_maxrss // 1024

    def setUp(self):
        super().setUp()
        self.game = self.build_wat(LARGE)

    def test_snapshots_are_streamed(self):
        for options in (["--save-state", "a.snapshot"],
                        ["--load-state", "a.snapshot", "--record", "a.replay"],
                        ["--verify", "a.replay", "--record", "b.replay"]):
            self.assertLess(self.peak("--headless", "--frames", 2, *options),
                            self.GUEST + self.PROGRAM)
        self.assertTrue(filecmp.cmp(self.folder / "a.replay", self.folder / "b.replay", False))

    def test_rewinding_keeps_to_its_bound_even_while_a_point_is_made(self):
        keep_libraries_loaded(self.env)
        self.env.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        self.assertLess(self.peak("--frames", 450, "--no-glow"),
                        2 * self.GUEST + self.PAST + self.PROGRAM)
