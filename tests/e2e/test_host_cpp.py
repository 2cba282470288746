"""Host classes in C++, and the libraries that a host file names."""
import json

from support import needs_programs
from support.arm import ARM, QEMU, needs_arm
from support.guest_tools import EXAMPLES, FIXTURES
from support.shipping import not_under_sanitizers, unpack
from support.wat import call
from support.wine import WineCase
from test_host_classes import HostCase, when_held

LEVEL = ("--host", EXAMPLES / "level.cpp")

FORMS = r"""#include <cartc/host.h>
#include <stdexcept>
int elsewhere();
static const int from_elsewhere = elsewhere();
static const char *const raw = R"x(" CARTC_CLASS( )")x";
enum class Side { Left = 1'0, Right };
struct Noisy { const char *name; ~Noisy() { cartc_log(LOG_LOG, "%s is gone", name); } };
struct Box {
    Noisy noisy{"box"};
    Side side = Side::Left;
    char tag[4] = "";
    virtual ~Box() = default;
    void start() { cartc_log(LOG_LOG, "%d %.1s", from_elsewhere, raw); }
    std::string join(std::string a, std::string_view b, const char *c) { return a.append(b) + c; }
};
static std::vector<uint8_t> reversed(Box *, std::vector<uint8_t> v) {
    return {v.rbegin(), v.rend()};
}
CARTC_CLASS(box, "box", Box, "Doc.", START(&Box::start), CONSTANT(LEFT, Side::Left, "Doc."),
    ENUM(side, Side, "Doc.",
        VALUE_AS(Side::Left, NEAR, "Doc."), VALUE_AS(Side::Right, FAR, "Doc.")),
    VARIABLE(side, ENUM(side), "Doc."), VARIABLE(tag, STRING, "Doc."),
    PROPERTY(facing, ENUM(side), "Doc.", GET(&Box::side), SET([](Box &b, Side s) { b.side = s; })),
    EXTERNAL(METHOD(join, &Box::join, RETURNS(STRING, "Doc."), "Doc.",
        ARG(STRING, a, "Doc."), ARG(STRING, b, "Doc."), ARG(STRING, c, "Doc."))),
    METHOD(reverse, reversed, RETURNS(BYTES, "Doc."), "Doc.", ARG(BYTES, bytes, "Doc.")),
    INLINE(say, VOID, "Doc.", BODY(cartc_log(LOG_LOG, "%s", (text + "!").c_str());),
        ARG(STRING, text, "Doc.")),
    INLINE(refuse, VOID, "Doc.", BODY(Noisy local{"local"}; cartc_refuse("not %d", 7);)),
    INLINE(odd, VOID, "Doc.", BODY(throw 7;)))
"""


class LevelCase(HostCase):
    def level_cart(self):
        return self.write_cart(LEVEL, f"""
            {when_held(1, call("level.enter", 0, 6) + call("level.set_tags", 3))}
            {when_held(2, call("level.enter", 0, 4))}
            (if {call("level.has", 3)} (then {call("level.say", 0, 4)}))
            (call $level.say (i32.const 16) {call("level.describe", 16, 99)})""", data="cellar")

    def check_level(self, *game):
        def play(*options, **checks):
            return self.call(*game, "--headless", *options, **checks).stderr.splitlines()
        inside = ["cell", "The cellar, level 2"]
        self.assertEqual(play("--frames=2", "--input", self.write("a.input", "1 a\n"),
                              "--self-check", "--save-state=two"), ["The yard, level 1", *inside])
        self.assertEqual(play("--frames=1", "--load-state=two"), inside)
        self.assertRegex(play("--input", self.write("b.input", "0 b\n"), status=3)[0],
                         "frame 0: assertion failed.*level.enter threw an exception: map::at")


@needs_programs("g++", "clang++")
class Classes(LevelCase):
    def test_the_example_under_each_compiler(self):
        for cc in "gcc", "clang":
            self.check_level(self.build(self.level_cart(), *LEVEL, "--cc", cc))

    @not_under_sanitizers
    def test_a_package_needs_no_further_library(self):
        self.cartc("package", "-O0", self.level_cart(), *LEVEL, "--title=T", "--dev-tools", "-o",
                   "game.tar.gz")
        self.check_level(unpack(self.folder / "game.tar.gz", self.folder) / "cart")

    def test_each_form_of_function_and_each_way_out(self):
        hosts = ("--host", self.write("box.cc", FORMS),
                 "--host", self.write("more.cpp", "int elsewhere() { return 42; }"))
        game = self.build(self.write_cart(hosts, f"""
            {when_held(1, call("box.refuse"))} {when_held(2, call("box.odd"))}
            (call $box.say (i32.const 16) {call("box.join", 0, 1, 1, 2, 0, 2, 16, 9)})
            (call $box.say (i32.const 16) {call("box.reverse", 0, 4, 16, 9)})
            {call("box.set_tag", 0, 4)} (call $box.say (i32.const 16) {call("box.get_tag", 16, 9)})
            {call("box.set_facing", 11)}
            (if (i32.ne (call $box.get_side) (i32.const 11)) (then unreachable))""", data="abcd"),
                          *hosts)
        self.assertEqual(self.play(game, "--record=one.replay"),
                         ['42 "', "abcab!", "dcba!", "abc!", "box is gone"])
        self.call(game, "--verify", "one.replay")
        for button, said in (("a", "local is gone\n.*bad argument.*not 7"),
                             ("b", "box.odd threw an exception")):
            script = self.write("held.input", f"0 {button}\n")
            self.assertRegex("\n".join(self.play(game, "--input", script, status=3)), said)

    def test_a_constructor_that_throws_ends_the_game(self):
        host = ("--host", self.write("box.cpp", """#include <cartc/host.h>
            #include <stdexcept>
            struct Box { Box() { throw std::runtime_error("no disk"); } };
            CARTC_CLASS(box, "box", Box, "Doc.", INLINE(open, VOID, "Doc.", BODY()))"""))
        self.assertIn("constructor of a host class threw an exception: no disk",
                      self.play(self.build(self.write_cart(host, ""), *host), status=4)[0])

    def test_a_function_that_does_not_fit_is_named(self):
        self.write("box.cpp", """#include <cartc/host.h>
            struct Box { void take(std::string); int count; };
            CARTC_CLASS(box, "box", Box, "Doc.", VARIABLE(count, F32, "Doc."),
                METHOD(take, &Box::take, VOID, "Doc.", ARG(F32, amount, "Doc.")))""")
        said = self.cartc("sdk", "--lang=c", "--host=box.cpp", status=2).stderr
        self.assertIn("box.take: the signature of its function does not fit", said)
        self.assertIn("box.count: the type of the field differs", said)
        self.assertLess(len(said.splitlines()), 10)

    def test_a_declaration_means_the_same_as_in_c(self):
        self.write("kit.cpp", (FIXTURES / "kit.c").read_text())
        apis = [json.loads(self.cartc("sdk", "--lang=json", "--host", host).stdout)
                for host in (FIXTURES / "kit.c", "kit.cpp")]
        self.assertEqual(*apis)


@needs_arm
@needs_programs(f"{ARM}-g++")
class OnArm(LevelCase):
    def test_the_example(self):
        self.check_level(*QEMU, self.build(self.level_cart(), *LEVEL, "--target", ARM))


@needs_programs("x86_64-w64-mingw32-g++")
class OnWindows(WineCase, LevelCase):
    def test_the_example(self):
        self.check_level(self.build(self.level_cart(), *LEVEL))


class Libraries(HostCase):
    def build_with(self, *names, status=0):
        host = ("--host", self.write("my api/sums.c", "#include <cartc/host.h>\n" + "".join(
            f'CARTC_LIBRARY("{name}")\n' for name in names) + """int outer(void);
            CARTC_CLASS(sums, "sums", int, "Doc.",
                INLINE(show, VOID, "Doc.", BODY(cartc_log(LOG_LOG, "%d", outer());)))"""))
        cart = self.write_cart(host, call("sums.show"))
        return self.cartc("build", "-O0", cart, *host, "-o", "game", status=status).stderr

    def make_library(self, path, source):
        self.call("cc", "-fPIC", "-c", self.write("part.c", source))
        self.write(path, "").unlink()
        self.call("ar", "rcs", path, "part.o")

    def test_by_name_and_by_path_in_any_order(self):
        self.env["LIBRARY_PATH"] = str(self.folder / "system")
        self.make_library("system/libinner.a", "int inner(void) { return 20; }")
        for more in 1, 2:
            self.make_library("my api/lib/outer.a",
                              f"int inner(void); int outer(void) {{ return inner() + {more}; }}")
            self.build_with("inner", "lib/outer.a")
            self.assertEqual(self.play(self.folder / "game"), [f"2{more}"])

    def test_mistakes_are_named(self):
        self.assertIn("there is no library", self.build_with("absent.a", status=2))
        for name in "-o/tmp/x", "libz.so.1", "":
            self.assertIn("CARTC_LIBRARY takes a name", self.build_with(name, status=2))
        self.assertIn("-lcartc-absent", self.build_with("cartc-absent", status=4))
