"""cart.ini, which stands in for the arguments of a command that is given no cart."""
import json

from support import CARTC, Case

CART = """(module (import "env" "drawLineTo" (func $line (param f32 f32))) (memory 1)
  (func (export "update") (call $line (f32.const 0.5) (f32.const 1))))"""
CLEAN = 'files = "my game.wat"\ntitle = Hit; Run #2\nfuel = 5000\nmax-memory = 1M\n'
AS_TYPED = {
    "from Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "with no last newline": CLEAN.strip(),
    "in capitals": 'FILES = "my game.wat"\nTitle = Hit; Run #2\nFuel = 5000\nMAX_MEMORY = 1m\n',
    "in quotes": "file='my game.wat'\ntitle = \"Hit; Run #2\"\nfuel='5000'\nmax-memory=\"1M\"",
    "in curled quotes": "files = “my game.wat”\ntitle = ‘Hit; Run #2’\nfuel=5000\nmax-memory=1M",
    "with a section and comments": """; Mine.
        [game]
          files =
              "my game.wat",  # the only one
        \ttitle: Hit; Run #2 ; for now
          icon =

        # Limits.
        --fuel = 5000 # a frame
        max memory = 1M""",
    "with a long line": f"sources = {'some/file.c ' * 40}\n# {'=' * 300}\n{CLEAN}",
}


class ProjectCase(Case):
    def setUp(self):
        super().setUp()
        self.write("my game.wat", CART)

    def recorded(self, *options):
        """The header of a recording by `cartc run`."""
        self.cartc("run", *options, "--", "--headless", "--frames", 2, "--record", "a.replay")
        header = json.loads(self.cartc("inspect", "a.replay").stdout)
        return [header.get(key) for key in ("title", "fuel", "memory_limit")]


class Reading(ProjectCase):
    def test_it_means_the_same_however_it_is_typed(self):
        for name, text in {"clean": CLEAN, **AS_TYPED}.items():
            with self.subTest(name):
                self.write("cart.ini", text)
                self.assertEqual(self.recorded(), ["Hit; Run #2", 5000, 1 << 20])

    def test_the_command_line_wins(self):
        self.write("cart.ini", CLEAN)
        self.assertEqual(self.recorded("--fuel", 7000), ["Hit; Run #2", 7000, 1 << 20])

    def test_it_is_not_read_when_a_cart_is_named(self):
        self.write("cart.ini", "nonsense")
        self.assertEqual(self.recorded("my game.wat")[0], "my game")

    def test_mistakes_are_given_with_their_line(self):
        for text, message in {
            f"{CLEAN}\ntitel = x": "cart.ini:6: unknown key 'titel'; did you mean title?",
            "\r\nzzzzzz = x": "cart.ini:2: unknown key 'zzzzzz'; the keys are",
            f"{CLEAN}Title = x": "cart.ini:5: title was given a value on line 2 already",
            "files = a.wat\nfuel = lots": "cart.ini:2: --fuel takes a whole number",
            "files = a.wat\njust words": "cart.ini:2: expected KEY = VALUE",
            'files = "a.wat': "cart.ini:1: the quote before a.wat is never closed",
            "files = " + "“a " * 200000: "cart.ini:1: the quote before a “a",
            'make = make FLAGS="-g': "cart.ini:1: the quote before -g is never closed",
            "make = cc a.c && cp a b": "cart.ini:1: the command runs without a shell",
            "title = x": "cart.ini names no cart",
            CLEAN.encode("utf-16"): "UTF-16",
            "title = é".encode("latin-1"): "cart.ini: it is not UTF-8",
        }.items():
            self.write("cart.ini", text)
            self.assertIn(message, self.cartc("check", status=2).stderr)

    def test_without_one_the_usage_is_given(self):
        for command in "build", "check", "run", "test", "package":
            self.assertRegex(self.cartc(command, status=2).stderr,
                             f"there is no cart.ini here; usage: cartc {command} ")


class Commands(ProjectCase):
    def test_each_takes_the_keys_that_it_knows(self):
        self.write("cart.ini", f"""{CLEAN}replays = replays, more.replay\njunit = out.xml
            targets = aarch64-linux-gnu, x86_64-windows-gnu\ndev-tools = Yes\nconsole = vectron""")
        self.recorded()
        for name in "replays/one.replay", "more.replay":
            self.write(name, self.read("a.replay"))
        self.assertIn("2 replays: 2 passed", self.cartc("test", "-O0").stdout)
        self.assertIn("<testsuite", self.read_text("out.xml"))
        self.assertIn("1 replay: 1 passed", self.cartc("test", "-O0", "a.replay").stdout)
        self.cartc("build", "-O0")
        self.call(self.folder / "my game", "--verify", "a.replay")
        self.assertIn("drawLineTo", self.cartc("sdk", "--lang", "c").stdout)

    def test_the_cart_is_made_first_without_a_shell(self):
        self.write_program("make it", 'echo "making $1 $2"; cp "my game.wat" "$1"')
        self.write("cart.ini", 'files = made.wat\nmake = "./make it" made.wat $HOME,*')
        result = self.cartc("check")
        self.assertEqual((result.stdout, result.stderr),
                         ("made.wat: fits the vectron console\n", "making made.wat $HOME,*\n"))

    def test_a_variable_of_the_command_may_be_in_quotes(self):
        self.write_program("show", 'printf "<%s>" "$@" "$CARTC"')
        self.write("cart.ini", f"""{CLEAN}make = ./show FLAGS="-O2 -g" '>' it's""")
        said = self.call("env", "CARTC=another", CARTC, "check").stderr
        self.assertEqual(said, f"<FLAGS=-O2 -g><>><it's><{CARTC.resolve()}>")

    def test_a_cart_that_cannot_be_made_is_not_used(self):
        self.write_program("fail", "echo 'game.c:3: oops' >&2; exit 1")
        self.write("cart.ini", f"{CLEAN}make = ./fail")
        self.assertRegex(self.cartc("build", status=2).stderr,
                         "game.c:3: oops\n.*cart.ini:5: ./fail failed")
        self.assertFalse((self.folder / "my game").exists())
        self.write("cart.ini", f"{CLEAN}make = 'no-such-maker -j 2'")
        self.assertIn("'no-such-maker' was not found", self.cartc("build", status=4).stderr)
