"""`cartc build --library`, as a C program uses it."""
import json
import re
import shlex
import signal

from support import BUILD, PROJECT, needs_programs
from support.arm import ARM, needs_arm
from support.embedding import HEADERS, PROGRAMS, EmbeddingCase, in_other_programs

HAZARDS = PROGRAMS / "hazards.wat"


class LibraryCase(EmbeddingCase):
    def play(self, *ways):
        """The program prints nothing, so neither may the library."""
        program = self.compile(PROGRAMS / "player.c", self.build_library(HAZARDS))
        for way in ways:
            result = self.call(*program, way)
            self.assertEqual(result.stdout + result.stderr, "")

    def test_it_exports_its_header_and_nothing_else(self):
        declared = re.findall(r"(cartc_game_\w+)\(", (HEADERS / "cartc/game.h").read_text())
        library = self.build_library(HAZARDS)
        self.assertEqual(self.exports(library), set(declared))
        self.assertNotIn(b"SDL_", library.read_bytes())

    def test_it_goes_on_after_traps_and_its_replays_verify(self):
        self.play("traps")
        replays = ["trapped.replay", "restarted.replay", "restored.replay"]
        self.assertIn("3 passed", self.cartc("test", "-O0", HAZARDS, *replays).stdout)
        scripts = [self.cartc("inspect", "--script", name).stdout for name in replays]
        self.assertIn("restart", scripts[1])
        self.assertNotRegex(scripts[2], r"(?m)^\d+ +[ab]$")

    def test_mistakes_threads_and_a_strange_thread(self):
        self.play("mistakes", "threads", "strange")

    def loader(self):
        libraries = [self.build_library(HAZARDS, "--title", name, name=name)
                     for name in ("first", "second")]
        return [*self.compile(PROGRAMS / "loader.c"), *libraries]


class Native(LibraryCase):
    def test_a_thousand_games(self):
        self.play("many")

    @in_other_programs
    def test_running_out_of_memory_is_a_result(self):
        self.play("memory")

    def test_two_games_share_a_program_with_its_own_faults_and_unload(self):
        self.call(*self.loader())

    @in_other_programs
    def test_a_fault_that_nobody_handles_still_ends_the_program(self):
        self.call(*self.loader(), "crash", status=-signal.SIGSEGV)

    def test_the_program_in_the_docs(self):
        source = re.search(r"```c\n(.*?)```", (PROJECT / "docs/library.md").read_text(), re.S)[1]
        self.assertLess(source.count("\n"), 40)
        self.cartc("new", "coins", "--console", "wasm4")
        self.cartc("build", "-O0", "--library", cwd=self.folder / "coins")
        self.call(*self.compile(self.write("play.c", source), self.folder / "coins/libcoins.so"))
        self.write("greedy.checks", "at end: frame == 3599 and score > 50")
        result = self.cartc("test", "-O0", "coins/coins.wasm", "greedy.replay")
        self.assertIn("1 passed", result.stdout)

    @needs_programs("c++")
    def test_the_header_is_plain_c_and_cpp(self):
        for compiler in ["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]:
            self.call(*compiler, "-pedantic", "-Werror", "-fsyntax-only", HEADERS / "cartc/game.h")

    def test_names_and_refusals(self):
        self.cartc("build", "-O0", HAZARDS, "--library")
        self.assertTrue((self.folder / "libhazards.so").exists())
        result = self.cartc("build", HAZARDS, "--library", "--libretro", status=2)
        self.assertIn("not both", result.stderr)

    @in_other_programs
    def test_a_library_can_be_optimised_with_a_replay(self):
        self.call(self.build(HAZARDS), "--headless", "--frames", 9, "--record", "nine.replay")
        library = self.build_library(HAZARDS, "--cc", "gcc", "--profile", "nine.replay")
        self.call(*self.compile(PROGRAMS / "player.c", library), "traps")


@in_other_programs
@needs_programs("gcc", "setarch")
class ThreadSanitizer(EmbeddingCase):
    """The runtime and the cart are compiled again, into the program itself."""

    def test_threads_share_nothing_unguarded(self):
        self.build_library(HAZARDS, "--emit-c", "emitted")
        wanted = r"/runtime/(base|media|machine|api|timeline|embed|consoles(/vectron)?)/"
        wanted += r"(posix/|format/|heap/)?\w+\.c$"
        entries = [entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
                   if re.search(wanted, entry["file"])]
        words = shlex.split(entries[0]["command"])
        folders = [f"-I{word.removeprefix('-I')}" for before, word in zip(words, words[1:])
                   if word.startswith("-I") or before == "-isystem" and "glibc" not in word]
        archives = [path for path in BUILD.glob(f"lib/cartc/{self.machine()}/core/*")
                    if "cartc" not in path.name]
        emitted = self.folder / "emitted"
        self.call("gcc", "-fsanitize=thread", "-g1", "-D_GNU_SOURCE", "-w", "-ffunction-sections",
                  "-fdata-sections", "-Wl,--gc-sections", "-I", HEADERS, *folders,
                  *(entry["file"] for entry in entries), *emitted.glob("*.c"),
                  PROGRAMS / "player.c", "-Wl,--start-group", *archives, "-Wl,--end-group", "-lm",
                  "-o", self.folder / "program", cwd=emitted)
        # The sanitizer cannot cope with all the random layouts of a recent kernel.
        self.assertEqual(self.call("setarch", "-R", "./program", "threads").stderr, "")

    def machine(self):
        return self.call("uname", "-m").stdout.strip() + "-linux-gnu"


@needs_arm
class OnArm(LibraryCase):
    target = ARM
