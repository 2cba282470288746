"""What WASI gives the runtimes of real languages, and what it gave under the first release."""
import struct

from support import PROJECT, Case, needs_programs
from support.arena import ArenaCase, bot
from support.guest_tools import GuestCase
from support.scenes import SAY, TRACE, ScenesCase, numbers_said
from support.wat import data, i32

FIRST_RELEASE = PROJECT / "tests" / "carts" / "behaviour0"
BAD_DESCRIPTOR, INVALID, NOT_SUPPORTED, NOT_SEEKABLE = 8, 28, 52, 70
CLOCK, READ, WRITE = range(3)
EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))'
NOW = "(call $say (call $read_clock))"
READ_CLOCK = f"""(func $read_clock (result i32)
  (drop (call $clock_time_get {i32(1)} (i64.const 0) {i32(0)})) (i32.load {i32(0)}))"""


def wasi(**parameters):
    return "".join(
        f'(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {takes}) (result i32)))'
        for name, takes in parameters.items())


def subscription(label, kind, source, timeout=0, is_absolute=False):
    return struct.pack("<QB7xI4xQ8xH6x", label, kind, source, timeout, is_absolute)


def poll(address, count, events=0):
    """Says the errno; then the number of events, and the label, errno and kind of each."""
    said = [f"(call $poll_oneoff {i32(address, 4096, count, 8)})"]
    said += [f"(i32.load {i32(8)})"] if events else []
    for event in range(4096, 4096 + 32 * events, 32):
        said += [f"(i32.load {i32(event)})", f"(i32.load16_u {i32(event + 8)})",
                 f"(i32.load8_u {i32(event + 10)})"]
    return "".join(f"(call $say {value})" for value in said)


class Answers(ScenesCase):
    imports = wasi(clock_time_get="i32 i64 i32", poll_oneoff="i32 i32 i32 i32",
                   fd_seek="i32 i64 i32 i32", fd_tell="i32 i32", fd_pread="i32 i32 i32 i64 i32",
                   fd_pwrite="i32 i32 i32 i64 i32", fd_sync="i32")
    definitions = f"(memory 1) {READ_CLOCK}" + data(1024, b"".join([
        subscription(1, CLOCK, 1, 2**64 - 1), subscription(2, CLOCK, 0, 500),
        subscription(3, CLOCK, 1, 500), subscription(4, WRITE, 1), subscription(5, READ, 3),
        subscription(6, CLOCK, 9, 1), subscription(7, 3, 0),
        subscription(8, CLOCK, 1, 40_000_000, is_absolute=True)]))
    scenes = {
        "now": NOW,
        "sleep": poll(1024, 3, events=2) + NOW,
        "ready": poll(1024 + 96, 5, events=4) + NOW,
        "sleep_until": poll(1024 + 7 * 48, 1) + NOW,
        "sleep_for_ever": poll(1024, 1) * 2 + f"""(drop (call $read_clock))
            (call $say (i32.load {i32(4)}))""",
        "nothing": poll(1024, 0),
        "too_many": poll(1024, -1),
        "positions": "".join(f"""
            (call $say (call $fd_seek {i32(fd)} (i64.const 0) {i32(0, 0)}))
            (call $say (call $fd_tell {i32(fd, 0)}))
            (call $say (call $fd_pread {i32(fd, 0, 0)} (i64.const 0) {i32(0)}))
            (call $say (call $fd_pwrite {i32(fd, 0, 0)} (i64.const 0) {i32(0)}))"""
                             for fd in range(4)) + f"(call $say (call $fd_sync {i32(1)}))",
    }

    def setUp(self):
        super().setUp()
        self.make()

    def test_a_sleep_moves_the_clock_on_to_the_first_timeout_for_good(self):
        self.assertEqual(self.said("sleep", "now"),
                         [0, 2, 2, 0, CLOCK, 3, 0, CLOCK, 33_333_833, 50_000_500])

    def test_a_sleep_until_a_time_that_has_passed_takes_none(self):
        self.assertEqual(self.said("sleep_until", "sleep_until"), [0, 40_000_000, 0, 56_666_667])

    def test_the_longest_sleep_does_not_wrap_the_clock(self):
        self.assertEqual(self.said("sleep_for_ever"), [0, 0, 2**30])

    def test_streams_and_mistakes_answer_at_once(self):
        self.assertEqual(self.said("ready"), [0, 4, 4, 0, WRITE, 5, BAD_DESCRIPTOR, READ,
                                              6, INVALID, CLOCK, 7, INVALID, 3, 33_333_333])
        self.assertEqual(self.said("nothing"), [INVALID])
        self.assert_trap("too_many", "range in a host call")

    def test_a_snapshot_keeps_the_time_slept(self):
        self.play("sleep", options=["--save-state=slept", "--self-check"])
        self.assertEqual(self.said("now", "now",
                                   options=["--load-state=slept"]), [50_000_500])

    def test_the_standard_streams_have_no_position(self):
        self.assertEqual(self.said("positions"),
                         [NOT_SEEKABLE] * 12 + [BAD_DESCRIPTOR] * 4 + [NOT_SUPPORTED])


class SetUp(Case):
    def said(self, inside, *more, status=0):
        game = self.build_wat(f"(module {TRACE} {inside} {SAY})", "--console=vectron", *more)
        return numbers_said(self.call(game, "--headless", "--frames", 2, status=status))

    def test_no_clock_reads_zero(self):
        self.assertEqual(self.said(f"""{wasi(clock_time_get="i32 i64 i32")} (memory 1) {READ_CLOCK}
            (func (export "_initialize") (export "update") {NOW})"""), [1, 1, 16_666_666])

    def test_another_signature_still_links(self):
        """Emscripten can split each i64 in two."""
        self.assertEqual(self.said(f"""{wasi(fd_seek="i32 i32 i32 i32 i32")}
            (func (export "init") (call $say (call $fd_seek {i32(1, 0, 0, 0, 0)})))"""),
                         [NOT_SUPPORTED])

    def exiting(self, function="_start", status=0, frame="update"):
        return f"""{EXIT} (memory 1) (global $kept (mut i32) {i32(0)})
            (func (export "{function}") (global.set $kept {i32(5)}) (i32.store {i32(0, 6)})
              (call $exit {i32(status)}) unreachable)
            (func (export "init") (call $say (global.get $kept)))
            (func (export "{frame}") (call $say (i32.load {i32(0)})))"""

    def test_an_exit_from_start_ends_only_the_set_up(self):
        for level in "-O0", "-O2":
            self.assertEqual(self.said(self.exiting(), level), [5, 6, 6])

    def test_every_other_exit_ends_the_game(self):
        self.assertEqual(self.said(self.exiting(frame="other")), [])
        self.assertEqual(self.said(self.exiting("_initialize")), [])
        self.assertEqual(self.said(self.exiting(status=1), status=3), [])

    def test_later_modules_are_still_set_up(self):
        self.write("library.wat", f"""(module {EXIT}
            (func (export "_start") (call $exit {i32(0)})) (func (export "help")))""")
        self.assertEqual(self.said(f"""(import "library" "help" (func))
            (func (export "_start") (export "update") (call $say {i32(1)}))""", "library.wat"),
                         [1, 1, 1])

    def test_every_console_goes_on(self):
        for console, exports in (
                ("wasm4", '(import "env" "memory" (memory 1)) (func (export "start") unreachable)'
                          '(func (export "update"))'),
                ("table", '(func (export "start") unreachable) (func (export "run_command"))'),
                ("grid", '(func (export "initialise") (param i32 i32 i32) unreachable)'
                         '(func (export "input") (param i32 i32)) (memory (export "memory") 1)' +
                 "".join(f'(global (export "{name}") i32 {i32(1)})'
                         for name in ("width", "height", "chars", "fg", "bg")))):
            with self.subTest(console):
                game = self.build_wat(f"""(module {EXIT} {exports}
                    (func (export "_start") (call $exit {i32(0)})))""", f"--console={console}")
                self.assertIn("unreachable", self.call(game, "--headless", status=3).stderr)


class Bots(ArenaCase):
    def test_an_exit_from_start_leaves_a_bot_playing(self):
        game = self.build_bots(
            bot("", imports=EXIT, more=f'(func (export "_start") (call $exit {i32(0)}))'))
        self.assertEqual(self.bots_after(game, 0)[0]["status"], "playing")


class LongCalls(Case):
    def assert_interrupted(self, game, *options):
        """A call that cannot be interrupted is abandoned instead, some seconds later."""
        said = self.call("sh", "-c", '{ "$@"; echo "status $?"; } 2>&1 | tail -c 400', "sh", game,
                         "--headless", "--time-limit", 1, *options).stdout
        self.assertRegex(said, "was interrupted(.|\n)*status 3")

    def test_a_huge_write(self):
        pieces = data(0, struct.pack("<II", 0, 16_000_000) * 1000)
        self.assert_interrupted(self.build_wat(f"""(module {wasi(fd_write="i32 i32 i32 i32")}
            (memory 256) {pieces}
            (func (export "update") (drop (call $fd_write {i32(1, 0, 1000, 9000)}))))"""))

    def test_a_huge_line_of_log(self):
        globals_ = "".join(f'(global (export "{name}") i32 {i32(1)})'
                           for name in ("width", "height", "chars", "fg", "bg"))
        self.assert_interrupted(self.build_wat(f"""(module
            (import "host" "debug" (func $debug (param i32))) (memory (export "memory") 2048)
            {globals_} (func (export "input") (param i32 i32))
            (func (export "initialise") (param i32 i32 i32) (memory.fill {i32(0, 1, 2**27 - 1)})
              (loop $for_ever (call $debug {i32(0)}) (br $for_ever))))"""), "--log-level=debug")


class FirstRelease(Case):
    def build_stored(self, name, *options):
        return self.build(self.assemble((FIRST_RELEASE / f"{name}.wat").read_text()), *options)

    def test_its_replay_and_snapshot_get_its_answers(self):
        game = self.build_stored("answers")
        replay, snapshot = FIRST_RELEASE / "answers.replay", FIRST_RELEASE / "answers.snapshot"
        self.assertEqual(self.call(game, "--verify", replay).stderr, "")
        pictures = []
        for start, frames in ((f"--load-state={snapshot}", 1), ("--behaviour=0", 4),
                              ("--seed=0", 4)):
            self.call(game, "--headless", start, "--frames", frames, "--screenshot", "end.svg")
            pictures.append(self.read_text("end.svg"))
        self.assertEqual(pictures[0], pictures[1])
        self.assertNotEqual(pictures[0], pictures[2])

    def test_its_exit_still_ends_the_game(self):
        game = self.build_stored("exit")
        self.assertEqual(self.call(game, "--verify", FIRST_RELEASE / "exit.replay").stderr, "")
        self.assertIn("frame 0: unreachable", self.call(game, "--headless", status=3).stderr)

    def test_its_calls_cost_the_same_fuel(self):
        for fuel, status in (1281, 0), (1280, 3):
            game = self.build_stored("answers", f"--fuel={fuel}")
            self.call(game, "--headless", "--behaviour=0", "--frames=2", status=status)


@needs_programs("go")
class Go(GuestCase):
    def test_a_cart_prints_sleeps_collects_garbage_and_panics(self):
        self.write("main.go", """package main
            import ("fmt"; "time")
            var frame int
            var garbage = map[int][]int{}
            //go:wasmexport update
            func update() {
                frame++
                garbage[frame%50] = make([]int, 40000)
                if frame == 2 {
                    before := time.Now()
                    time.Sleep(time.Hour)
                    fmt.Println("slept for", time.Since(before).Round(time.Second))
                }
                if frame == 25 { var none []int; none[frame] = 1 }
            }
            func main() {}""")
        self.call("go", "build", "-buildmode=c-shared", "-o", "cart.wasm", "main.go",
                  env={**self.env, "GOOS": "wasip1", "GOARCH": "wasm", "GOTOOLCHAIN": "local"})
        game = self.build("cart.wasm")
        said = self.play(game, "--record=run.replay", frames=30, status=3)
        self.assertEqual(said[:2], [
            "slept for 1h0m0s",
            "warn: panic: runtime error: index out of range [25] with length 0"])
        self.assertIn("warn: main.update()", said)
        self.assertRegex("\n".join(said), "trapped on frame 24")
        self.call(game, "--verify", "run.replay")


@needs_programs("zig")
class Zig(GuestCase):
    def test_a_cart_with_a_main_prints_to_standard_output(self):
        version = tuple(map(int, self.call("zig", "version").stdout.split(".")[:2]))
        if version < (0, 15):
            self.skipTest("not installed: Zig 0.15, which tries positioned writes first")
        self.write("cart.zig", r"""const std = @import("std");
            pub fn main() void {}
            export fn update() void {
                var buffer: [64]u8 = undefined;
                var out = std.fs.File.stdout().writer(&buffer);
                out.interface.print("hello\n", .{}) catch @trap();
                out.interface.flush() catch @trap();
            }""")
        self.call("zig", "build-exe", "-target", "wasm32-wasi", "-OReleaseSmall", "-rdynamic",
                  "cart.zig", "-femit-bin=cart.wasm")
        self.assertEqual(self.play(self.build("cart.wasm"), frames=2), ["hello", "hello"])
