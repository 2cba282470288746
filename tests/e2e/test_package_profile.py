"""cartc package plays a game to optimise it, unless that is turned off or cannot be done."""
import re
import shutil

from support import needs_programs
from support.arm import ARM, needs_arm
from support.shipping import (NATIVE, PackagingCase, needs_built_libraries, not_under_sanitizers,
                              unpack)
from support.wine import SETTINGS, WINDOWS, needs_wine, start_server

# What it draws depends on the pad, so different play gives a different profile.
CART = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "line" (func $line (param i32 i32 i32 i32)))
  (func (export "update") (local $i i32)
    (loop $next
      (if (i32.load8_u (i32.const 22))
        (then (call $line (local.get $i) (i32.const 0) (i32.const 9) (i32.const 9))))
      (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1)))
                             (i32.const 20))))))"""


@not_under_sanitizers
@needs_built_libraries
class ProfileCase(PackagingCase):
    def setUp(self):
        super().setUp()
        self.cart = self.write("hello.wat", CART)
        self.log = self.folder / "compiled"

    def record(self):
        self.call(self.build(self.cart), "--headless", "--frames", 30, "--record", "a.replay")

    def spy_on(self, cc, first=""):
        """Notes each command, and for gcc whether there are counts to use."""
        script = f'{first}\necho "$*" *.gcda >>{self.log}\nexec {shutil.which(cc)} "$@"'
        return f"--cc={self.write_program('spy', script)}"

    def release(self, *options, **more):
        self.log.write_text("")
        return self.cartc("package", self.cart, "--title", "Hello", *options, **more).stderr

    def was_profiled(self):
        return bool(re.search(r"-fprofile-use=merged|-fprofile-use .* guest_0.gcda",
                              self.log.read_text()))

    def assert_is_profiled_alike_twice(self, *options):
        archives = []
        for cache in "one", "another":
            env = {**self.env, "XDG_CACHE_HOME": str(self.folder / cache)}
            self.assertNotIn("warning", self.release(*options, "-o", "a.zip", env=env))
            self.assertTrue(self.was_profiled())
            archives.append(self.read("a.zip"))
        self.assertTrue(archives[0] == archives[1])


@needs_programs("gcc")
class Native(ProfileCase):
    @needs_programs("clang", "llvm-profdata")
    def test_a_search_gives_the_same_profile_every_time(self):
        self.assert_is_profiled_alike_twice(self.spy_on("clang"))
        self.record()
        game = unpack(self.folder / "a.zip", self.folder / "root") / "hello"
        self.call(game, "--verify", "a.replay")

    def test_replays_take_the_place_of_the_search(self):
        self.record()
        self.assert_is_profiled_alike_twice(self.spy_on("gcc"), "--replays", "a.replay")
        self.assertEqual(self.log.read_text().count("-c guest_0.c"), 2)

    def test_it_can_be_turned_off(self):
        self.record()
        cc = self.spy_on("gcc")
        for options in ["--no-profile"], ["--no-profile", "--profile", "a.replay"], ["-O1"]:
            self.release(cc, "--replays", "a.replay", *options)
            self.assertNotIn("-fprofile", self.log.read_text())
        self.write("cart.ini", "files = hello.wat\ntitle = Hello\nno-profile = yes\n")
        self.cartc("package", cc)
        self.assertNotIn("-fprofile", self.log.read_text())

    def test_a_compiler_that_cannot_profile_stops_only_those_who_ask(self):
        self.record()
        cc = self.spy_on("gcc", 'case "$*" in *-fprofile*) echo no counters >&2; exit 1; esac')
        said = self.release(cc, "--replays", "a.replay")
        self.assertRegex(said, f"(?s)for {NATIVE} is built without a profile.*no counters.*wrote")
        self.assertNotIn("wrote", self.release(cc, "--profile", "a.replay", status=4))

    def test_a_mistake_in_the_cart_is_told_once(self):
        self.write("hello.wat", CART.replace('"line"', '"lime"'))
        self.assertEqual(self.release("--console", "wasm4", status=2).count("lime"), 1)


class OtherSystems(ProfileCase):
    @needs_arm
    def test_arm(self):
        self.record()
        options = self.spy_on("aarch64-linux-gnu-gcc"), "--target", ARM
        self.assert_is_profiled_alike_twice(*options, "--replays", "a.replay")
        self.release(*options)
        self.assertNotIn("-fprofile", self.log.read_text())

    @needs_wine
    def test_windows(self):
        self.record()
        self.env.update(SETTINGS)
        start_server(self.env)
        self.assert_is_profiled_alike_twice(self.spy_on("x86_64-w64-mingw32-gcc"),
                                            "--target", WINDOWS, "--replays", "a.replay")
