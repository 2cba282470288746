"""From a crash to its source line: `cartc debug`, and the backtraces of `run` and `test`."""
import json
import re
import shutil

from support import PROJECT, arena, needs_programs
from support.guest_tools import GuestCase, asc_command, needs_rust
from support.shipping import PackagingCase, not_under_sanitizers
from support.wat import i32

BUGS = PROJECT / "tests" / "carts" / "bugs"
VECTRON = "--console=vectron"
needs_llvm = needs_programs("llvm-symbolizer")


def calls_in(report):
    """The function and the place of each line of a backtrace."""
    return re.findall(r"^ *(\S.*?) at (\S+?)(?: \(inlined\))?$", report, re.M)


class DebugCase(GuestCase):
    def record(self, cart, *options, status=3, frames=9):
        return self.cartc("run", cart, *options, "--", "--headless", "--frames", frames,
                          "--time-limit", 1, "--record", "a.replay", status=status)

    def debug(self, *argv, status=3, **more):
        return self.cartc("debug", *argv, "a.replay", status=status, **more).stdout

    def debug_wat(self, source, *options, status=3):
        self.record(self.write("cart.wat", source), *options, status=status)
        return self.debug("cart.wat", *options, status=status)

    def copy(self, name):
        shutil.copy(BUGS / name, self.folder)
        return name

    def compile_bug(self, *flags):
        """Linked without -O, which would make clang run wasm-opt."""
        self.call("clang", "--target=wasm32", *flags, "-c", self.copy("bug.c"))
        self.call("wasm-ld", "--no-entry", "bug.o", "-o", "cart.wasm")

    def line_of(self, name, mark):
        lines = self.read_text(name).splitlines()
        return next((number, line.strip()) for number, line in enumerate(lines, 1)
                    if re.search(rf"/[/*] {mark}\b", line))

    def assert_planted_lines(self, report, name, functions=("per_coin", "bonus", "update")):
        own = [(function, place) for function, place in calls_in(report)
               if place.startswith(name)]
        marks = ["first", "second", "third"][-len(functions):]
        self.assertEqual(len(own), len(functions), report)
        for (function, place), expected, mark in zip(own, functions, marks):
            number, text = self.line_of(name, mark)
            self.assertRegex(function, rf"(^|\W){expected}$")
            self.assertRegex(place, rf"^{name}:{number}:\d+$")
            self.assertIn(f"  {text}\n", report)


@needs_programs("clang", "wasm-ld", "wasm-strip")
@needs_llvm
class InC(DebugCase):
    def test_the_planted_lines_are_found_in_each_version_of_dwarf(self):
        for version in "-gdwarf-4", "-gdwarf-5":
            self.compile_bug("-O2", version)
            self.record("cart.wasm", VECTRON)
            report = self.debug("cart.wasm", VECTRON)
            self.assertRegex(report, r"^on frame 2: integer divide by zero\n.*\(inlined\)\n")
            self.assert_planted_lines(report, "bug.c")

    def test_run_and_test_show_them_by_themselves(self):
        self.compile_bug("-O2", "-g")
        self.assert_planted_lines(self.record("cart.wasm", VECTRON).stderr, "bug.c")
        self.record("cart.wasm", VECTRON, frames=2, status=0)
        self.assertEqual(calls_in(self.cartc("test", "cart.wasm", VECTRON, "a.replay").stdout), [])
        self.record(self.write("sound.wat", '(module (func (export "update")))'), VECTRON, status=0)
        said = self.cartc("test", "-O0", "cart.wasm", VECTRON, "a.replay", "--junit=r.xml",
                          status=1)
        self.assert_planted_lines(said.stdout, "bug.c")
        self.assertIn("per_coin at bug.c", self.read_text("r.xml"))

    def test_a_players_replay_serves_every_build_of_the_cart(self):
        self.compile_bug("-O2", "-g")
        shutil.copy(self.folder / "cart.wasm", self.folder / "release.wasm")
        self.call("wasm-strip", "release.wasm")
        said = self.play(self.build("release.wasm", VECTRON), "--record=a.replay", frames=9,
                         status=3)
        self.assertIn("run: cartc debug CART a.replay", said[-1])
        tested = self.cartc("test", "-O0", VECTRON, "cart.wasm", "a.replay")
        self.assertNotIn("another build", tested.stdout)
        self.assert_planted_lines(self.debug("cart.wasm", VECTRON), "bug.c")
        self.compile_bug("-O0", "-g")
        self.assert_planted_lines(self.debug("cart.wasm", VECTRON), "bug.c")

        report = self.debug("release.wasm", VECTRON)
        (inner, place), (outer, _) = calls_in(report)
        self.assertEqual((inner[:8], outer), ("function", "update"))
        self.assertIn("build it with -g", report)
        listing = self.call("wasm-objdump", "-d", "release.wasm").stdout
        self.assertRegex(listing, rf" 0*{place.removeprefix('release.wasm+0x')}: .*i32.div_s")

    def test_a_frame_can_be_stopped_at(self):
        self.compile_bug("-O2", "-g")
        self.record("cart.wasm", VECTRON)
        result = self.cartc("debug", "cart.wasm", VECTRON, "a.replay", "--frame", 1)
        self.assertRegex(result.stdout, r"^on frame 1: stopped.*\n  update at bug.c:\d+\n")
        self.assertEqual(result.stderr, "")
        self.assertIn("on frame 2: integer", self.debug("cart.wasm", VECTRON, "--frame", 5))
        self.record("cart.wasm", VECTRON, frames=2, status=0)
        self.assertIn("without a trap", self.debug("cart.wasm", VECTRON, status=0))
        self.debug("cart.wasm", VECTRON, "--frame", 5, status=2)

    def test_a_missing_source_file_leaves_the_places(self):
        self.compile_bug("-O2", "-g")
        self.record("cart.wasm", VECTRON)
        (self.folder / "bug.c").unlink()
        self.assertEqual(len(self.debug("cart.wasm", VECTRON).splitlines()), 4)


class LastWords(DebugCase):
    def test_a_test_that_traps_shows_the_last_three_lines_logged(self):
        source = """(module (import "env" "memory" (memory 1))
            (import "env" "trace" (func $trace (param i32)))
            (data (i32.const 8000) "one\\ntwo\\nthree\\nno: 4\\00")
            (func (export "update") (call $trace (i32.const 8000)) %s))"""
        self.record(self.write("cart.wat", source % ""), frames=1, status=0)
        self.assertNotIn("logged", self.cartc("test", "-O0", "cart.wat", "a.replay").stdout)
        self.write("cart.wat", source % "unreachable")
        said = self.cartc("test", "-O0", "cart.wat", "a.replay", status=1).stdout
        self.assertEqual(re.findall("logged: (.*)", said), ["two", "three", "no: 4"])


@needs_llvm
class InRust(DebugCase):
    @needs_rust()
    def test_the_planted_lines_are_found(self):
        self.compile_rust(self.copy("bug.rs"), "-Copt-level=2", "-g", "-Cstrip=none")
        said = self.record("cart.wasm", VECTRON).stderr
        self.assertNotRegex(said, r"_ZN|\$LT\$|::h[0-9a-f]{16}")
        self.assert_planted_lines(self.debug("cart.wasm", VECTRON), "bug.rs")


@needs_programs("zig")
@needs_llvm
class InZig(DebugCase):
    def test_the_planted_lines_are_found(self):
        self.call("zig", "build-exe", "-target", "wasm32-freestanding", "-OReleaseSafe",
                  "-fno-entry", "-rdynamic", self.copy("bug.zig"), "-femit-bin=cart.wasm")
        self.record("cart.wasm", VECTRON)
        self.assert_planted_lines(self.debug("cart.wasm", VECTRON), "bug.zig")


@needs_programs("asc")
class InAssemblyScript(DebugCase):
    def test_the_planted_lines_are_found(self):
        self.call(*asc_command(), self.copy("bug.ts"), "--runtime=stub", "--debug", "--sourceMap",
                  "-o", "cart.wasm")
        self.record("cart.wasm", VECTRON)
        report = self.debug("cart.wasm", VECTRON)
        # A source map has one place for each instruction, so an inlined call has no line.
        places = [int(place.split(":")[1]) for _, place in calls_in(report)]
        self.assertEqual(places, [self.line_of("bug.ts", mark)[0] for mark in ("first", "third")])
        self.assertEqual([function for function, _ in calls_in(report)],
                         ["bug/bonus", "bug/update"])
        self.assertIn(self.line_of("bug.ts", "first")[1], report)
        self.write("cart.wasm.map", json.dumps({"mappings": "!"}))
        self.assertIn("cart.wasm.map: it is not the source map", self.debug("cart.wasm", VECTRON))


class Backtraces(DebugCase):
    def test_a_bad_access_has_its_address_and_size(self):
        for access, expected in {
            f"(drop (i64.load offset=2 {i32(65530)}))": "8 bytes at address 65532 (0xfffc)",
            f"(i32.store8 offset=16 {i32(-1, 0)})": "1 byte at address 4294967311 (0x10000000f)",
            f"(memory.fill {i32(65000, 0, 1000)})": "1000 bytes at address 65000 (0xfde8)",
        }.items():
            cart = f"""(module (memory 1) (func $peek {access})
                (func (export "update") (call $peek)))"""
            for level in "-O0", "-O2":
                report = self.debug_wat(cart, VECTRON, level)
                self.assertIn(f"access of {expected}, in a memory of 65536\n  peek at", report)

    def test_deep_recursion_is_folded(self):
        report = self.debug_wat("""(module (func $ping (call $pong)) (func $pong (call $ping))
            (func $update (export "update") (call $ping)))""", VECTRON)
        self.assertRegex(report, r"exhausted\n(  p[io]ng at .*\n){3}"
                                 r"  ... those 2 calls 131071 more times\n  update")

    def test_so_is_recursion_with_no_pattern(self):
        report = self.debug_wat("""(module (func $walk (param $n i32) (local $next i32)
            (local.set $next (i32.add (local.get $n) (i32.const 1)))
            (if (i32.eq (local.get $n) (i32.const 999)) (then unreachable))
            (if (i32.and (i32.popcnt (local.get $n)) (i32.const 1))
              (then (call $walk (local.get $next))) (else (call $walk (local.get $next)))))
            (func $update (export "update") (call $walk (i32.const 0))))""", VECTRON)
        hidden = int(re.search(r"\.\.\. (\d+) more calls", report)[1])
        self.assertEqual((len(calls_in(report)), hidden), (40, 961))
        self.assertEqual(calls_in(report)[-1][0], "update")

    def test_a_hang_shows_where_the_guest_was(self):
        self.record(self.write("cart.wat", """(module (func $spin (loop (br 0)))
            (func $update (export "update") (call $spin)))"""), VECTRON)
        report = self.debug("cart.wat", VECTRON, "--time-limit", 1)
        self.assertRegex(report, "^on frame 0: interrupted.*\n  spin at .*\n  update at ")

    def test_a_frame_that_does_not_call_the_cart_is_stopped_after(self):
        self.write("cart.wat", '(module (func (export "update")))')
        self.cartc("run", "cart.wat", VECTRON, "--", "--headless", "--frames=9",
                   "--input", self.write("a.input", "0\n5 restart\n6\n"), "--record=a.replay")
        self.assertRegex(self.debug("cart.wat", VECTRON, "--frame=5", status=0),
                         "^on frame 6: stopped")

    def test_a_trap_in_a_host_call_or_before_the_first_frame(self):
        report = self.debug_wat(f"""(module (import "env" "memory" (memory 1 1))
            (import "env" "textUtf8" (func $text (param i32 i32 i32 i32)))
            (func $begin (export "start") (call $text {i32(65535, 9, 0, 0)}))
            (func (export "update")))""")
        self.assertRegex(report, r"^before frame 0: .*\(9 bytes at address 65535.*\n  begin at ")

    def test_a_call_may_be_in_another_module(self):
        self.write("part.wat", '(module (func $fail (export "fail") unreachable))')
        report = self.debug_wat("""(module (import "part" "fail" (func $fail))
            (func $update (export "update") (call $fail)))""", VECTRON, "part.wat")
        self.assertEqual([(function, place[:9]) for function, place in calls_in(report)],
                         [("fail", "part.wat+"), ("update", "cart.wat+")])

    def test_a_bots_fault_is_shown_though_the_match_goes_on(self):
        self.write("sound.wat", arena.bot())
        self.write("faulty.wat", arena.bot("(call $fail)", more="(func $fail unreachable)"))
        self.record("sound.wat", "faulty.wat", status=0)
        self.assertRegex(self.debug("sound.wat", "faulty.wat"),
                         r"\nfaulty.wat, on frame \d: unreachable executed\n  fail at faulty.wat")

    def test_names_stay_text(self):
        source = '(module (func $ESCAPE unreachable) (func (export "update") (call $ESCAPE)))'
        cart = self.assemble(source, "cart", "--debug-names")
        cart.write_bytes(cart.read_bytes().replace(b"ESCAPE", b'\x1b[2J"\n'))
        self.record(cart, VECTRON)
        for options in [], ["-g"]:
            self.assertIn('  \\x1b[2J"\\n at ', self.debug("cart.wasm", VECTRON, *options))

    def test_bad_usage(self):
        self.write("cart.wat", '(module (func (export "update")))')
        self.assertIn("name one replay", self.cartc("debug", "cart.wat", status=2).stderr)
        self.assertIn("a.replay",
                      self.cartc("debug", "cart.wat", VECTRON, "a.replay", status=2).stderr)


STRIPES = """__attribute__((noinline)) static int dig(int depth)
{ /* overflows */
    volatile char room[1000];
    room[depth] = (char)depth;
    return depth ? dig(depth - 1) + room[depth] : 0;
}
static int frames;
int *volatile nothing;
__attribute__((export_name("update"))) void update(void)
{
    *(volatile int *)4 = dig(frames == 3 ? 9 : 2);
    if (frames++ >= 5) {
        *nothing = 1; /* null */
    }
}
"""


@needs_programs("clang", "wasm-ld", "wasm-strip")
@needs_llvm
class Mistakes(DebugCase):
    def compile_stripes(self, level):
        self.call("clang", "--target=wasm32", level, "-g", "-c", self.write("game.c", STRIPES))
        self.call("wasm-ld", "--no-entry", "--import-memory", "--initial-memory=65536",
                  "--max-memory=65536", "--stack-first", "-zstack-size=14752", "game.o",
                  "-o", "cart.wasm")

    def test_each_is_reported_once_at_its_place(self):
        for level in "-O0", "-O2":
            self.compile_stripes(level)
            self.record("cart.wasm", "--console=wasm4", status=0)
            report = self.debug("cart.wasm", "--console=wasm4", status=0)
            overflow, store = re.split("^on frame ", report, flags=re.M)[1:]
            self.assertRegex(overflow, "^3: warning: stack overflow.* past its end at "
                                       "address 6560\n  dig at game.c:2")
            self.assertIn("that call 7 more times\n  update at game.c:11:", overflow)
            self.assertRegex(store, r"^5: warning: a store of 4 bytes at address 0 .*\n"
                                    r"  update at game.c:13:")
            self.call("wasm-strip", "cart.wasm")
            report = self.debug("cart.wasm", "--console=wasm4", status=0)
            self.assertEqual(report.count("warning"), 2)

    def test_a_build_for_a_debugger_warns_and_plays_the_same(self):
        self.compile_stripes("-O2")
        self.play(self.build("cart.wasm", "--console=wasm4"), "--record=a.replay", frames=9)
        game = self.build("cart.wasm", "--console=wasm4", "-g")
        overflow, store = self.call(game, "--verify", "a.replay").stderr.splitlines()
        self.assertRegex(overflow, "stack overflow.*on frame 3 in function dig, at .*game.c:2$")
        self.assertRegex(store, "null pointer; on frame 5 in function update, at .*game.c:13$")

    def test_a_warning_gives_no_line_that_it_does_not_know(self):
        game = self.build_wat(f"""(module (memory 1)
            (func $update (export "update") (i32.store {i32(0, 1)})))""", VECTRON, "-g")
        self.assertRegex(self.play(game)[0], "null pointer; on frame 0 in function update$")

    def test_memory_that_has_data_or_a_counter_that_falls_is_no_mistake(self):
        report = self.debug_wat(f"""(module (memory 1) (data (i32.const 0) "mine")
            (global $lives (mut i32) (i32.const 3))
            (func (export "update") (i32.store {i32(0, 1)})
              (global.set $lives (i32.sub (global.get $lives) (i32.const 1)))))""", VECTRON,
                                status=0)
        self.assertNotIn("warning", report)


@needs_programs("clang", "gcc", "wasm-ld", "gdb", "nm")
@needs_llvm
@not_under_sanitizers
class InGdb(DebugCase):
    def gdb(self, *commands):
        return self.call("gdb", "--batch", "--nx", *(f"--eval-command={line}" for line in commands),
                         "--args", "./game", "--headless", "--frames=2", "--record=b.replay").stdout

    def test_it_works_in_the_carts_own_terms(self):
        for cc, version in ("gcc", "-gdwarf-4"), ("clang", "-gdwarf-5"):
            self.compile_bug("-O2", version)
            self.cartc("build", "-g", "--cc", cc, "cart.wasm", VECTRON, "-o", "game")
            first, second, third = (self.line_of("bug.c", mark)[0]
                                    for mark in ("first", "second", "third"))
            said = self.gdb(f"break bug.c:{third}", "break per_coin", "break bonus", "run",
                            "delete 1", "continue", "delete 3", "continue", "bt",
                            "print cart->hero", "print cart->coins", "delete", "continue")
            self.assertRegex(said, rf"Breakpoint 1, update .*bug.c:{third}\n")
            self.assertRegex(said, r"Breakpoint 3, bonus .*bug.c:\d+\n")
            self.assertRegex(said, rf"#0 +per_coin .*bug.c:{first}\n#1 .* bonus .*bug.c:{second}\n"
                                   rf"(.*\n)?#\d .*update .*bug.c:{third}\n")
            self.assertRegex(said, r"is_alive = 1 '\\001', gold = 8, place = {1.5, -2}}\n"
                                   r".* = 2\n")
            self.assertIn("exited normally", said)
            self.assertNotIn("SIGSEGV", said)

    def test_next_goes_by_the_lines_of_the_source(self):
        self.compile_bug("-O0", "-g")
        self.cartc("build", "-g", "cart.wasm", VECTRON, "-o", "game")
        third = self.line_of("bug.c", "third")[0]
        said = self.gdb(f"break bug.c:{third - 1}", "run", "next", "next")
        self.assertEqual(re.findall(r"^(\d+)\t", said, re.M), [str(third + i) for i in (-1, 0, 1)])
        self.assertRegex(self.call("nm", "game").stdout, r" t bonus\n")

    def test_debug_opens_it_at_the_trap_or_the_frame(self):
        self.compile_bug("-O2", "-g")
        self.record("cart.wasm", VECTRON)
        asked = {"stdin": "frame\nprint cart->coins\n"}
        said = self.debug("cart.wasm", VECTRON, "--gdb", **asked).split("(gdb)", 1)[1]
        first = self.line_of("bug.c", "first")[0]
        self.assertRegex(said, rf"(?s)bonus .*bug.c:{first}\n.*\$1 = 0\n")
        said = self.debug("cart.wasm", VECTRON, "--gdb", "--frame=1", status=0, **asked)
        self.assertRegex(said.split("(gdb)", 1)[1], r"(?s)#0 +update .*\$1 = 2\n")

    def test_debug_opens_it_in_the_function_however_that_ends(self):
        for body, options in {
            "unreachable": ["--cc=clang"],
            f"(i32.store {i32(99999, 1)}) (return_call $rest)": ["--cc=gcc", "-O2"],
            "(loop (br 0))": ["--time-limit=1"],
        }.items():
            self.record(self.write("cart.wat", f"""(module (memory 1) (func $rest)
                (func $fail {body}) (func (export "update") (call $fail)))"""), VECTRON)
            said = self.debug("cart.wat", VECTRON, "--gdb", *options, stdin="frame\n")
            self.assertRegex(said, r"\(gdb\) #\d+ .* fail \(")

    def test_accents_in_names_and_enums_below_zero(self):
        self.compile_c(self.write("game.c", """enum { LEFT = -1 } facing = LEFT;
            int größe = 7;
            __attribute__((noinline)) void zähle(void) { größe += facing++; }
            __attribute__((export_name("update"))) void update(void) { zähle(); }"""), "-g", "-O0")
        self.cartc("build", "-g", "cart.wasm", VECTRON, "-o", "game")
        said = self.gdb("break z_hle", "run", "print cart->gr__e", "print cart->facing")
        self.assertRegex(said, r"(?s)Breakpoint 1, z_hle .*\$1 = 7\n\$2 = -1\n")

    def test_names_that_the_runtime_has_too_and_named_globals(self):
        self.write("cart.wat", f"""(module (memory 64) (global $score (mut i64) (i64.const -5))
            (func $memset (memory.fill {i32(64, 1)} (i32.load {i32(8)})))
            (func $main (call $memset)) (func $game_step (call $main))
            (func (export "update") (call $game_step) (i32.store {i32(999999, 1)})))""")
        self.assertIn("no debug information",
                      self.cartc("build", "-g", "cart.wat", VECTRON, "-o", "game").stderr)
        said = self.gdb("break memset_", "run", "bt 4", "print cart->score", "delete", "continue")
        self.assertRegex(said, r"#0 +memset_ .*\n#1 .* main .*\n#2 .* game_step .*\n"
                               r"#3 .* update .*\n(.*\n)?\$1 = -5\n")
        self.assertIn("exited normally", said)


@needs_programs("clang", "wasm-ld")
@not_under_sanitizers
class Packages(DebugCase, PackagingCase):
    def test_they_have_no_names_or_debug_information(self):
        self.compile_bug("-O2", "-g")
        game = self.package("cart.wasm", VECTRON, "--title=Bug") / "cart"
        for word in b"bonus", b"per_coin", b"bug.c":
            self.assertIn(word, self.read("cart.wasm"))
            self.assertNotIn(word, game.read_bytes())
        self.assertIn("-g",
                      self.cartc("package", "-g", "cart.wasm", "--title=Bug", status=2).stderr)
