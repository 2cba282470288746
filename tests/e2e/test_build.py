"""`cartc build`: its output, its failures, and the options that shape it."""
import os
import platform
import pty
import re
import shutil
import subprocess
import unittest

from support import CARTC, PROJECT, Case, binary, needs_programs
from support.scenes import SAY, TRACE, numbers_said
from support.shipping import SMALL_CART, not_under_sanitizers
from support.wat import escaped

HOST = """#include <cartc/host.h>
#include "answer.h"
typedef struct { int unused; } oracle_t;
CARTC_CLASS(oracle, "oracle", oracle_t, "Answers.",
    INLINE(ask, RETURNS(I32, "The answer."), "Asks.", BODY(return ANSWER;)))
"""


class BuildCase(Case):
    def setUp(self):
        super().setUp()
        self.write("cart.wat", SMALL_CART)

    def log_of(self, game, frames=1, status=0):
        return self.call(game, "--headless", "--frames", frames, status=status).stderr

    def compiler(self, script):
        """A C compiler that runs the script before it compiles a guest's code."""
        path = self.write_program("odd-cc", f"""
            case "$*" in *guest_0.c*) {script};; esac
            exec {shutil.which("cc")} "$@"
            """)
        return f"--cc={path}"


class Output(BuildCase):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def test_by_default_it_is_the_stem_in_the_current_folder(self):
        result = self.cartc("build", self.write("far away/my.game.WAT", SMALL_CART))
        self.assertEqual(result.stdout + result.stderr, "")
        self.assertEqual(self.log_of("./my.game"), "hello\n")

    def test_it_never_overwrites_an_input(self):
        self.write("bare", self.assemble(SMALL_CART).read_bytes())
        self.write("main.c", HOST)
        self.write("answer.h", "#define ANSWER 42\n")
        self.write("a.replay", "")
        shutil.copy(PROJECT / "docs/images/owlets.png", self.folder / "icon.png")
        (self.folder / "alias").symlink_to("cart.wat")
        before = self.contents()
        for argv in ("bare", "cart.wat -o ./cart.wat", "cart.wat -o alias",
                     "cart.wat --icon icon.png -o icon.png",
                     "cart.wat --profile a.replay -o a.replay",
                     "cart.wat --host main.c -o main.c", "cart.wat --host main.c -o answer.h"):
            with self.subTest(argv):
                self.assertIn("would overwrite the input",
                              self.cartc("build", *argv.split(), status=2).stderr)
        self.assertEqual(self.contents(), before)
        self.cartc("build", "-O0", "cart.wat", "--host=main.c", "--emit-c=.", status=2)
        self.assertEqual(self.contents()["main.c"], before["main.c"])

    def test_a_place_that_cannot_be_written_is_refused_first(self):
        for output, reason in (".", "is a folder"), ("absent/game", "absent"):
            result = self.cartc("build", "cart.wat", "--cc=no-cc", "-o", output, status=2)
            self.assertIn(reason, result.stderr)

    def test_a_failed_build_leaves_the_earlier_one(self):
        self.build("cart.wat")
        self.write("bad.wasm", binary.cart()[:-1])
        for script, said in ("echo no luck >&2; exit 1", "no luck"), ("kill -9 $$", "was killed"):
            compiler = self.compiler(script)
            before = self.contents()
            self.cartc("build", "bad.wasm", "-o", "game", status=2)
            self.assertIn(said, self.cartc("build", "cart.wat", compiler, "-o", "game",
                                           status=4).stderr)
            self.assertEqual(self.contents(), before)

    def test_a_running_game_can_be_replaced(self):
        game = self.build("cart.wat")
        with subprocess.Popen([game, "--serve"], stdin=subprocess.PIPE, env=self.env,
                              stderr=subprocess.DEVNULL) as running:
            self.build(self.write("next.wat", SMALL_CART.replace("hello", "again")))
        self.assertEqual((running.returncode, self.log_of(game)), (0, "again\n"))

    def test_the_c_is_emitted_even_when_the_cache_has_the_game(self):
        self.build("cart.wat")
        self.assertEqual(self.log_of(self.build("cart.wat", "--emit-c", "new/c")), "hello\n")
        sources = sorted(path.name for path in (self.folder / "new/c").glob("*.c"))
        self.assertEqual(sources, ["guest_0.c", "guest_glue.c", "main.c"])
        self.call("cc", "-w", "-c", f"-I{PROJECT}/runtime", *sources, cwd=self.folder / "new/c")

    def test_bad_options_are_named(self):
        for option, reason in (("-O4", "-O"), ("--fuel=0", "--fuel"), ("--id=../up", "--id"),
                               ("--max-memory=5G", "--max-memory"), ("--icon=cart.wat", "PNG"),
                               ("--font=cart.wat", "cart.wat"), ("--titel=x", "--title"),
                               ("--id=a\\b", "backslash")):
            with self.subTest(option):
                self.assertIn(reason, self.cartc("build", "cart.wat", option, status=2).stderr)


class Text(BuildCase):
    AWKWARD = '"); exit(9); //\\ */ ??/ %n $(touch x) `touch x` é'

    def test_a_title_and_a_function_s_name_stay_text(self):
        name = self.AWKWARD + "\x1b[2J\n"
        cart = self.write("cart.wasm", binary.cart(b"\0", name=name.encode()))
        said = self.log_of(self.build(cart, "--title", self.AWKWARD + "\x1b[2J"), status=3)
        self.assertEqual(said.replace("\\\\", "\\").count(self.AWKWARD), 3, said)
        self.assertEqual([line.isprintable() for line in said.split("\n")], [True] * 3, said)

    def test_so_do_the_names_of_files_and_exports(self):
        stem = "-" + self.AWKWARD.replace("/", "")
        quoted = escaped(stem.encode())
        library = self.write(f"{stem}.wat", f"""(module {TRACE} {SAY}
            (export "{quoted}\\00" (func $say)) (export "main" (func $say)))""")
        cart = self.write("user.wat", f"""(module (import "{quoted}" "{quoted}\\00"
            (func $say (param i32))) (func (export "update") (call $say (i32.const 5))))""")
        game = self.build(library, cart, "--console=vectron", name=f"./{stem}")
        self.assertEqual(self.log_of(game), " 5\n")
        self.assertFalse((self.folder / "x").exists())


class Progress(BuildCase):
    def on_a_terminal(self, *argv):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with open(theirs, "wb") as terminal:
            subprocess.run([CARTC, "build", "-O0", *argv], cwd=self.folder, env=self.env,
                           stderr=terminal, check=True)
            os.write(theirs, b"!")
            shown = b""
            while not shown.endswith(b"!"):
                shown += os.read(ours, 4096)
        return shown[:-1].decode()

    def test_a_slow_build_shows_its_stage_only_on_a_terminal(self):
        slow = self.compiler("sleep 1.5")
        shown = self.on_a_terminal("cart.wat", slow)
        self.assertRegex(shown, r"\rcartc: compiling, \d of 3 parts done \(\d+ s\)")
        self.assertRegex(shown, r"\rcartc: linking \(\d+ s\)\x1b\[K\r\x1b\[K$")
        self.assertEqual(self.cartc("build", "-O0", "cart.wat", slow, "--emit-c=c").stderr, "")


class Size(BuildCase):
    def test_a_large_cart_is_built_in_parts_that_call_each_other(self):
        count = 24
        functions = "".join(f"""(func $f{i} (param i32) (result i32 i32) {"nop " * 4000}
            (if (i32.eqz (local.get 0)) (then (return (i32.const {i}) (i32.const 0))))
            (i32.sub (local.get 0) (i32.const 1))
            {f"(call $f{i + 7})" if i + 7 < count else
             f"(call_indirect (param i32) (result i32 i32) (i32.const {i + 7 - count}))"}
            (i32.add (i32.const 1)))""" for i in range(count))
        source = f"""(module {TRACE} {SAY} {functions}
            (table funcref (elem {" ".join(f"$f{i}" for i in range(7))}))
            (func (export "update") (call $f0 (i32.const 1000)) (call $say) (call $say)))"""
        game = self.build_wat(source, "--console=vectron", "-O2", "--emit-c=c")
        self.assertGreater(len(list(self.folder.glob("c/guest_[0-9]*.c"))), 1)
        self.assertEqual(numbers_said(self.call(game, "--headless", "--frames", 1)),
                         [1000, 7000 % count])

    def test_parts_have_their_own_copies_of_small_functions(self):
        padding = "nop " * 20000
        source = f"""(module {TRACE} {SAY}
            (func $small (param i32) (result i32 i32) (call $large (local.get 0)) (i32.const 5))
            (func $large (param i32) (result i32) {padding}
              (if (i32.eqz (local.get 0)) (then (return (i32.const 0))))
              (i32.add (call $small (i32.sub (local.get 0) (i32.const 1)))))
            (func (export "update") {padding} (call $say (i32.add (call $small (i32.const 99)))))
            )"""
        game = self.build_wat(source, "--console=vectron", "-O2", "--emit-c=c")
        self.assertEqual(numbers_said(self.call(game, "--headless", "--frames", 1)), [500])
        definitions = [re.findall(r"^struct \w+ (f_\d+)\(.*{$", self.read_text(f"c/guest_{part}.c"),
                                  re.MULTILINE) for part in (0, 1)]
        self.assertEqual(len(definitions[0]), 1)
        self.assertEqual(definitions[0], definitions[1])

    def test_a_long_run_of_statements_is_cut_but_a_switch_is_not(self):
        def is_cut(body):
            game = self.build_wat(f"""(module {TRACE} {SAY} (func (export "update") (local i32)
                {body} (call $say (local.get 0))))""", "--console=vectron", "-O1", "--emit-c=c")
            self.assertEqual(numbers_said(self.call(game, "--headless", "--frames", 1)), [1500])
            return "CALL_PART" in self.read_text("c/guest_0.c")
        add = "(local.set 0 (i32.add (local.get 0) (i32.const 1)))"
        self.assertTrue(is_cut(add * 1500))
        self.assertFalse(is_cut(f"""{"block " * 100} (br_table {" ".join(map(str, range(100)))}
            (local.get 0)) {f"end {add * 15}" * 100}"""))

    def test_code_that_runs_once_is_not_optimised_unless_it_loops(self):
        def levels(name, body):
            self.build_wat(f"""(module (func $long {"nop " * 20000})
                (func (export "{name}") {body}))""", "--console=vectron", "-O2",
                           self.compiler(f'echo "$*" >"{self.folder}/flags"'))
            return re.findall(r" -O(\d)", self.read_text("flags"))
        self.assertEqual(levels("init", "(loop (call $long))"), ["0"])
        self.assertEqual(levels("init", "(loop (call $long) (br_if 0 (i32.const 0)))"), ["2"])
        self.assertEqual(levels("update", "(call $long)"), ["2"])

    @needs_programs("gcc", "clang")
    def test_the_deepest_nesting_builds(self):
        code = (binary.BLOCK * 6000 + (binary.LOOP + binary.IF_GLOBAL) * 500 +
                binary.END * 7000 + b"\0")
        for cc in "gcc", "clang":
            game = self.build(self.write("deep.wasm", binary.cart(code)), "--cc", cc)
            self.assertIn("unreachable", self.log_of(game, status=3))


@needs_programs("gcc", "clang")
class Profile(BuildCase):
    CART = PROJECT / "tests/carts/determinism.wat"

    def setUp(self):
        super().setUp()
        self.call(self.build(self.CART), "--headless", "--frames", 30, "--record", "a.replay")

    def assert_trains(self, cc):
        log = self.folder / "flags"
        self.write_program("spy", f'echo "$*" >>{log}\nexec {cc} "$@"')
        game = self.build(self.CART, "-O2", f"--cc={self.folder}/spy", "--profile=a.replay")
        self.assertTrue(re.search("-fprofile-use.* guest_0.c", log.read_text()))
        self.call(game, "--verify", "a.replay")
        self.call(game, "--verify", self.CART.with_suffix(".replay"))
        self.assertEqual([*self.folder.rglob("*.gcda"), *self.folder.rglob("*.prof*")], [])

    def test_gcc(self):
        self.assert_trains("gcc")

    @needs_programs("llvm-profdata")
    def test_clang(self):
        self.assert_trains("clang")

    def test_a_bad_replay_is_refused(self):
        self.write("bad.replay", "not a replay")
        for cart, replay in ((self.CART, "absent.replay"), (self.CART, "bad.replay"),
                             ("cart.wat", "a.replay")):
            result = self.cartc("build", "-O0", cart, "--profile", replay, "-o", "new", status=2)
            self.assertIn(replay, result.stderr)
        self.assertFalse((self.folder / "new").exists())


@not_under_sanitizers
@needs_programs("qemu-x86_64")
@unittest.skipUnless(platform.machine() == "x86_64", "the CPU is not x86-64")
class Processor(BuildCase):
    def test_one_that_is_too_old_is_named(self):
        argv = [self.build("cart.wat"), "--headless", "--frames", 1]
        result = self.call("qemu-x86_64", "-cpu", "core2duo", *argv, status=4)
        self.assertIn("lacks SSE4.2 or POPCNT", result.stderr)
        self.assertIn("hello", self.call("qemu-x86_64", "-cpu", "Nehalem", *argv).stderr)
