"""Games built for Windows, run under Wine. Many classes borrow another file's tests."""
import os
import re
import time
import unittest

import test_continue
import test_file_format
import test_host_classes
import test_machine
import test_portability
import test_replays
import test_same_bits
import test_save_safety
import test_serve
import test_stored_files
import test_table
from support import BUILD
from support.scenes import ScenesCase, numbers_said
from support.tally import TallyCase
from support.wat import i32
from support.wine import WINDOWS, WineCase, borrowing

SYSTEM_DLLS = set("advapi32 gdi32 imm32 kernel32 msvcrt ole32 oleaut32 setupapi shell32 user32 "
                  "version winmm".split())


class UnitTests(WineCase):
    def test_those_of_the_runtime(self):
        tree = BUILD / WINDOWS / "build"
        self.call("cmake", "--build", tree, "--target", "unit_tests")
        programs = (tree / "tests/windows/programs.txt").read_text().splitlines()
        self.assertGreater(len(programs), 10)
        self.use_wine()
        for program in programs:
            with self.subTest(os.path.basename(program)):
                result = self.call("wine", program, status=None)
                if result.returncode == 77:
                    raise unittest.SkipTest("it lacks something")
                self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
                self.assertIn("PASSED", result.stderr)


class SameAsLinux(WineCase, test_portability.ComparingCase):
    def build(self, *argv, name="game"):
        return self.build_for_linux(*argv, name=name)

    def build_other(self, *argv):
        return [WineCase.build(self, *argv, name="windows-game")]


class Version2(WineCase, test_stored_files.Version2):
    pass


class Version1(WineCase, test_stored_files.Version1):
    pass


@borrowing("test_the_files_of_version_1_still_open")
class FileFormat(WineCase, test_file_format.FileFormat):
    pass


@borrowing("test_each_has_its_kind_frame_and_function_in_every_build",
           "test_before_the_first_frame")
class Traps(WineCase, test_machine.Traps):
    pass


@borrowing("test_many_calls_with_several_results")
class LargeFrames(WineCase, test_same_bits.LargeFrames):
    pass


@borrowing("test_each_frame_has_the_whole_budget_and_no_more")
class Fuel(WineCase, test_machine.Fuel):
    pass


@borrowing("test_a_replay_grows_in_place_but_never_loses_input",
           "test_two_halves_make_the_replay_of_the_whole")
class Continuing(WineCase, test_continue.Continuing):
    pass


@borrowing("test_each_damaged_save_is_set_aside")
class DamagedSaves(WineCase, test_replays.SavedGames):
    pass


class Growth(WineCase, test_machine.Growth):
    pass


@borrowing("test_no_bad_address_or_value_reaches_the_author",
           "test_the_state_hash_covers_declared_fields")
class HostClasses(WineCase, test_host_classes.Members):
    pass


class Serving(WineCase, test_serve.EveryConsole):
    pass


@borrowing("test_a_trap_is_named_and_recorded", "test_a_closed_pipe_completes_the_recording")
class Endings(WineCase, test_serve.Endings):
    pass


@borrowing("test_typed_words_become_arguments", "test_a_line_may_end_in_any_way")
class Prompt(WineCase, test_table.Prompt):
    pass


class Machine(WineCase, ScenesCase):
    imports = """(import "wasi_snapshot_preview1" "fd_write"
                   (func $write (param i32 i32 i32 i32) (result i32)))"""
    definitions = '(memory 64) (data (i32.const 0) "\\08\\00\\00\\00\\01\\00\\00\\00\\n")'
    scenes = {
        "spins": "(loop (br 0))",
        "spins_in_the_c_library": f"(loop (memory.fill {i32(0, 1, 1 << 22)}) (br 0))",
        "spins_in_the_system": f"(loop (drop (call $write {i32(2, 0, 1, 16)})) (br 0))",
        # Counts in every page, and says the sum of the counts.
        "writes": f"""(local $at i32) (local $sum i32)
          (loop
            (i32.store offset=64 (local.get $at)
              (i32.add (i32.load offset=64 (local.get $at)) {i32(1)}))
            (local.set $sum (i32.add (local.get $sum) (i32.load offset=64 (local.get $at))))
            (local.set $at (i32.add (local.get $at) {i32(65536)}))
            (br_if 0 (i32.ne (local.get $at) {i32(1 << 22)})))
          (call $say (local.get $sum))""",
        # MinGW's own sqrt rounds twice, and so gets about one in 4,000 of these wrong.
        "roots": f"""(local $n i32) (local $sum i64)
          (loop
            (local.set $sum (i64.add (local.get $sum)
              (i64.reinterpret_f64 (f64.sqrt (f64.convert_i32_u (local.get $n))))))
            (br_if 0 (i32.ne (local.tee $n (i32.add (local.get $n) {i32(1)})) {i32(100000)})))
          (call $say (i32.wrap_i64 (local.get $sum)))""",
    }

    def setUp(self):
        super().setUp()
        self.make()

    def on_linux(self, *options):
        return self.call(self.build_for_linux("game.wat", "--console=vectron", name="linux-game"),
                         *options)

    def test_the_time_limit_stops_a_loop_wherever_it_is(self):
        for scene in "spins", "spins_in_the_c_library", "spins_in_the_system":
            with self.subTest(scene):
                result = self.play(scene, options=["--time-limit", 1], status=3)
                self.assertRegex(result.stderr[-200:], "frame 2.*time limit of 1 s")

    def test_writes_to_tracked_pages_are_noticed(self):
        options = "--record", "a.replay", "--self-check", "--frames", 40
        said = self.said("writes", "writes", options=options)
        self.assertEqual(said[-1], 64 * 38)
        verified = self.on_linux("--verify", "a.replay", "--log-level=error")
        self.assertEqual(verified.stderr, "")

    def test_running_out_of_stack_is_a_failure_of_the_system(self):
        self.write("deep.c", """#include <cartc/host.h>
            static int descend(volatile char *above) {
                volatile char frame[1 << 20];
                return descend(frame) + frame[0] + *above;
            }
            typedef struct { int unused; } deep_t;
            CARTC_CLASS(deep, "deep", deep_t, "Uses up the stack.",
                INLINE(dive, VOID, "Never returns.", BODY(descend("");)))""")
        game = self.build_wat("""(module (import "deep" "dive" (func $dive))
            (func (export "update") (call $dive)))""", "--console=vectron", "--host=deep.c")
        self.assertIn("too little stack", self.call(game, "--headless", status=4).stderr)

    def test_square_roots_are_rounded_once(self):
        expected = self.on_linux("--headless", "--input", self.script("roots"))
        self.assertEqual(self.said("roots"), numbers_said(expected)[:1])


class Files(WineCase, TallyCase):
    def test_only_system_dlls_are_imported(self):
        headers = self.call("x86_64-w64-mingw32-objdump", "-p", "game.exe").stdout
        imported = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", headers)}
        self.assertIn("kernel32", imported)
        self.assertLessEqual(imported, SYSTEM_DLLS)
        self.assertIn("(Windows GUI)", headers)

    def test_paths_may_be_long_and_in_any_script(self):
        for folder in "é 日本語 🦉", "/".join(["долгий путь " * 6 + "x"] * 5):
            self.record(f"{folder}/ωμέγα.replay", "--screenshot", f"{folder}\\صورة.png")
            self.assertEqual(sorted(os.listdir(self.folder / folder)), ["ωμέγα.replay", "صورة.png"])
            self.assertIn(f"{folder}/ωμέγα.replay: verified 300 frames",
                          self.play("--verify", f"{folder}/ωμέγα.replay").stdout)

    def test_a_bad_path_is_status_2_and_named(self):
        for path, cause in ("нет.replay", "No such file"), ("a|b", "No such file"), (".", "folder"):
            self.assertRegex(self.play("--verify", path, status=2).stderr,
                             f"^Tally: {re.escape(path)}: .*{cause}")

    def test_an_output_may_not_be_an_input_spelt_another_way(self):
        replay = self.record().read_bytes()
        self.play("--verify", "a.replay", "--record", ".\\A.REPLAY", status=2)
        self.assertEqual(self.read("a.replay"), replay)

    def test_a_snapshot_may_replace_the_one_that_was_loaded(self):
        self.play("--frames", 5, "--save-state", "s")
        self.play("--frames", 5, "--save-state", "s", "--load-state", "s", "--record", "a.replay")
        self.play("--frames", 10, "--save-state", "whole")
        self.assertEqual(self.read("s"), self.read("whole"))

    def test_pipes_carry_bytes_as_they_are(self):
        script = b"0 a\r\n#\x1a\n7 mouse=80,90\n"
        for option in "--wav", "--gif":
            options = "--headless", "--frames", 200, option
            self.call(self.build_for_linux("tally.wasm", name="linux-game"), *options, "expected",
                      "--input", self.write("play.input", script))
            piped = self.spawn(self.game, *options, "/dev/stdout", "--input", "/dev/stdin")
            piped.stdin.buffer.write(script)
            piped.stdin.close()
            received = piped.stdout.buffer.read()
            self.assertEqual(piped.wait(), 0)
            self.assertIn(b"\n", received)
            # A stream's header cannot hold its length.
            self.assertTrue(received[44:] == self.read("expected")[44:], option)
        served = self.spawn(self.game, "--serve")
        served.stdin.write('{"type": "termination"}\r\n')
        served.stdin.close()
        self.assertRegex(served.stdout.buffer.read(), rb"\A[^\r\n]+}\n\Z")

    def test_a_second_recorder_is_refused(self):
        first = self.spawn(self.game, "--serve", "--record", "a.replay")
        print('{"type": "check"}', file=first.stdin, flush=True)
        first.stdout.readline()
        self.assertIn("another process", self.play("--record", "a.replay", status=2).stderr)


class Saves(WineCase, test_save_safety.SavingCase):
    def test_an_id_may_be_a_name_that_windows_refuses(self):
        for cart_id, name in ("con", "%63on"), ("сова: 1.", "сова%3A 1%2E"):
            with self.subTest(cart_id):
                self.build("game.wat", "--console=wasm4", "--id", cart_id)
                for count in 1, 2:
                    self.call("./game", "--headless", "--data-dir=saves", "--frames=1",
                              "--export-disk=disk")
                    self.assertEqual(self.read("disk")[0], count)
                self.assertEqual(os.listdir(self.folder / "saves" / name), ["game.save"])

    def test_a_kill_at_any_moment_leaves_a_whole_one(self):
        save = self.folder / "saves/counter/game.save"
        for delay in 0, 0.0005, 0.001, 0.002, 0.005, 0.25:
            before = save.stat().st_mtime_ns
            game = self.spawn(*test_save_safety.PLAY)
            # Polled without a pause, so as to catch the writer in the act.
            deadline = time.monotonic() + 60
            while save.stat().st_mtime_ns == before and len(os.listdir(save.parent)) == 1:
                self.assertLess(time.monotonic(), deadline)
            time.sleep(delay)
            game.kill()
            game.wait()
            self.saved_count()
            self.assertEqual(os.listdir(save.parent), ["game.save"])
