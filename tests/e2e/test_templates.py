"""What an author can do with each language's template, beyond its first game."""
import glob
import json
import re

from support import CONSOLES, needs_programs
from support.guest_tools import needs_rust
from support.templates import SOURCES, ProjectCase

EVERY_LANGUAGE = ("vectron", "wasm4", "arena")
FRAME_FUNCTION = re.compile(r"^.*\b(?:update|tick)\(.*\{\n", re.M)


class TemplateCase(ProjectCase):
    excused = "no further warning"

    def start(self, console):
        """The languages share each console's first replay, so their games must agree exactly."""
        project = self.new(console, self.language, name=f"{console} ($x)")
        for path in project.rglob("*"):
            self.assertTrue(path.is_dir() or path.suffix == ".replay"
                            or "{{" not in path.read_text(), path)
        said = self.make(project, "test", "CARTC_OPTIONS=-O0")
        self.assertRegex(said, r"\b1 passed")
        self.assertNotRegex(said, rf"(?i)warning(?!: text is drawn in cartc|{self.excused})")
        self.check_debug_information(project, project / f"{console}-x.wasm")
        return project

    def check_debug_information(self, project, cart):
        """Each function has a name, and the game's source has lines in the table."""
        self.assertIn('"name"', self.call("wasm-objdump", "-h", cart).stdout)
        lines = self.call("llvm-dwarfdump", "--debug-line", cart).stdout
        self.assertIn(f'name: "{SOURCES[self.language].removeprefix("src/")}"', lines)

    def add_part(self, project, name, text, first_line, call):
        """Adds a source file, and calls it at the start of each frame."""
        self.write(project / name, text)
        source = project / SOURCES[self.language]
        grown, count = FRAME_FUNCTION.subn(lambda found: f"{found[0]}{call}\n", source.read_text())
        self.assertEqual(count, 1)
        source.write_text(f"{first_line}\n{grown}")

    def check_watched(self, project):
        patterns = re.search("^sources = (.*)", (project / "cart.ini").read_text(), re.M)[1]
        watched = {name for pattern in patterns.split()
                   for name in glob.glob(pattern, root_dir=project, recursive=True)}
        needed = {str(path.relative_to(project)) for path in project.rglob("*")
                  if path.suffix in (".c", ".h", ".rs", ".toml", ".zig", ".ts", ".go", ".mod")}
        self.assertEqual(watched, {name for name in needed if not name.startswith("build/")}
                         | {"Makefile"})

    def check_panics(self, name, text, first_line, call, expected):
        """Plants a panic in a new file on each console, and returns the last project."""
        for console in EVERY_LANGUAGE:
            with self.subTest(console=console):
                project = self.start(console)
                self.add_part(project, name, text, first_line, call)
                self.assertRegex(self.run_project(project, status=None), expected)
                self.check_watched(project)
        return project


@needs_programs("make", "clang", "wasm-ld", "llvm-dwarfdump")
class TemplatesInC(TemplateCase):
    language = "c"

    def test_every_console_with_the_c_library(self):
        for console in CONSOLES:
            with self.subTest(console=console):
                project = self.start(console)
                self.write(project / "src/parts/sums.c", f"""
                    #include <math.h>
                    #include <string.h>
                    #include "{console}.h"
                    __attribute__((export_name("sums"))) double sums(double x, char *text) {{
                        return pow(sin(x), fmod(x, 3)) + strlen(strcat(text, strstr(text, "ab")));
                    }}""")
                self.assertNotIn("warning", self.make(project))
                listing = self.call("wasm-objdump", "-x", project / f"{console}-x.wasm").stdout
                self.assertIn('-> "sums"', listing)
                self.assertNotIn("<- wasi", listing)
                self.check_watched(project)

    def test_the_c_library_gives_right_answers(self):
        project = self.new("wasm4")
        self.write(project / "game.c", """
            #include <math.h>
            #include <string.h>
            #include "wasm4.h"
            char word[16] = "sine ";
            double angle = 0.5;
            void update(void) {
                strcat(word, sin(angle) > 0.4794 && sin(angle) < 0.4795 ? "right" : "wrong");
                trace(strchr(word, 'e'));
            }""")
        self.assertEqual(self.run_project(project), "e right\n")

    def test_a_missing_c_library_is_explained(self):
        said = self.make(self.new("grid"), "CLANG=clang --sysroot=absent -nostdinc", status=2)
        self.assertIn("apt install clang lld wasi-libc", said)

    def test_an_overflow_of_the_stack_traps_before_it_reaches_data(self):
        project = self.new("vectron")
        self.write(project / "game.c", """
            #include "vectron.h"
            volatile char data[1 << 20];
            void update(void) {
                volatile char large[70000];
                large[data[0]] = 1;
            }""")
        self.assertIn("out of bounds memory access", self.run_project(project, status=3))


@needs_programs("make", "llvm-dwarfdump")
class TemplatesInRust(TemplateCase):
    language = "rust"

    @needs_rust()
    def test_consoles_and_panics(self):
        text = 'pub fn fail() {\n    panic!("no {}", vec![String::from("café"); 2].join("+"));\n}'
        self.check_panics("src/parts/mod.rs", text, "mod parts;", "parts::fail();",
                          r"no café\+café at src/parts/mod\.rs:2:5")

    @needs_rust()
    def test_the_heap_of_wasm4_gets_all_its_memory_back(self):
        project = self.new("wasm4", "rust")
        self.add_part(project, "src/churn.rs", """
            #[repr(align(64))]
            struct Aligned(u8);

            fn largest() -> usize {
                (0..64).rev().find(|n| Vec::<u8>::new().try_reserve(n * 1024).is_ok()).unwrap()
            }

            pub fn churn() {
                let before = largest();
                let mut lists = vec![Vec::new(); 40];
                let mut boxes: Vec<_> = (0..40).map(|n| Box::new(Aligned(n))).collect();
                let mut state = 1u32;
                for _ in 0..20000 {
                    state = state.wrapping_mul(1664525).wrapping_add(1013904223);
                    let (n, size) = ((state >> 24) as usize % 40, (state >> 8) as usize % 500);
                    assert!(lists[n].iter().all(|&byte| byte == n as u8) && boxes[n].0 == n as u8);
                    lists[n].resize(size, n as u8);
                    lists[n].shrink_to_fit();
                    boxes[n] = Box::new(Aligned(n as u8));
                    assert!(unsafe { (&boxes[n] as *const _ as *const usize).read_volatile() }
                            % 64 == 0);
                }
                drop((lists, boxes));
                crate::trace_utf8(&format!("KiB: {} {}", before, largest()));
            }""", "mod churn;", "churn::churn();")
        said = self.run_project(project)
        before, after = re.search(r"KiB: (\d+) (\d+)", said).groups()
        self.assertEqual(before, after)
        self.assertIn(int(before), range(40, 50))
        self.assertIn("out of memory", said)


@needs_programs("make", "zig", "llvm-dwarfdump")
class TemplatesInZig(TemplateCase):
    language = "zig"

    def test_consoles_and_panics(self):
        text = 'pub fn fail() void {\n    @import("../../panic.zig").at(@src(), "no café");\n}'
        project = self.check_panics("src/parts/bug.zig", text, "",
                                    '@import("src/parts/bug.zig").fail();',
                                    r"no café at \S*bug\.zig:2:35")
        self.write(project / "src/parts/bug.zig",
                   "var count: u8 = 255;\npub fn fail() void {\n    count += 1;\n}")
        self.assertRegex(self.run_project(project, status=None),
                         r"(?s)integer overflow.*bug\.zig:3:11")


@needs_programs("make", "asc")
class TemplatesInAssemblyScript(TemplateCase):
    language = "assemblyscript"

    def check_debug_information(self, project, cart):
        sections = self.call("wasm-objdump", "-h", cart).stdout
        self.assertIn('"name"', sections)
        self.assertIn('"sourceMappingURL"', sections)
        self.assertIn(f"{cart.name}.map".encode(), cart.read_bytes())
        self.assertIn("game.ts", json.loads((project / f"{cart.name}.map").read_text())["sources"])

    def test_consoles_and_panics(self):
        text = "\n" * 11 + 'export function fail(): void {\n  throw new Error("no café");\n}'
        project = self.check_panics("src/parts/bug.ts", text,
                                    'import { fail } from "./src/parts/bug";', "fail();",
                                    r"no café at src/parts/bug\.ts:13:3")
        self.write(project / "src/parts/bug.ts", """
            function deep(text: string, n: i32): i32 {
              return n < 0 ? 0 : deep(text, n + 1) + text.indexOf("a");
            }
            export function fail(): void { deep(memory.size().toString(), 0); }""")
        # The handler must survive an overflow of the stack, for which asc passes it no text.
        said = self.run_project(project, status=None)
        self.assertNotIn("exhausted", said)
        self.assertIn("deep at src/parts/bug.ts:3:", said)


@needs_programs("make", "go")
class TemplatesInGo(TemplateCase):
    language = "go"
    excused = ": it imports WASI"

    def check_debug_information(self, project, cart):
        self.assertIn('"name"', self.call("wasm-objdump", "-h", cart).stdout)

    def test_consoles_and_further_packages(self):
        self.env["GOTOOLCHAIN"] = "local"
        for console in "vectron", "arena":
            project = self.start(console)
            self.write(project / "src/parts/bug.go", "package parts\nfunc Fail() { misspelt() }")
            self.write(project / "more.go", 'package main\nimport _ "game/src/parts"')
            self.assertIn("undefined: misspelt", self.make(project, status=2))
            self.check_watched(project)
