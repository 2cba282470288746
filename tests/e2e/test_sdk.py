"""What `cartc sdk` generates, judged by each language's real compiler."""
import json
import shutil

from support import CONSOLES, PROJECT, needs_programs
from support.guest_tools import EXAMPLES, FIXTURES, GuestCase, asc_command, needs_rust

KIT = ("--console", "vectron", "--host", FIXTURES / "kit.c")
EXAMPLE_HOSTS = ("--host", EXAMPLES / "achievements.c", "--host", EXAMPLES / "dev.c")
KIT_LOG = [
    "-8 200 -1600 60000 -3 4000000000 -5000000000 18446744073709551615 1.5 -2.25 1",
    "-5", "1", "21", "1", "hello, Zoë", "11", "bytes 050607", "10.5", "too lon",
    "bytes 01feffffff03040100000001", "2147483650", "128",
]


class Bindings(GuestCase):
    """Each language's guest makes the same calls, and must get the same answers."""

    def prepare(self, language, extension):
        """Returns the guest's source, beside its bindings and those of every console."""
        self.write_bindings(f"bindings.{extension}", language, *KIT)
        for console in CONSOLES:
            hosts = EXAMPLE_HOSTS if console == "grid" else ()
            self.write_bindings(f"{console}.{extension}", language, "--console", console, *hosts)
        suffix = "c" if extension == "h" else extension
        return self.folder / shutil.copy(FIXTURES / "guests" / f"kit.{suffix}", self.folder)

    def check(self, cart):
        script = self.write("right.input", "0 right\n")
        self.assertEqual(self.play(self.build(cart, *KIT), "--input", script), KIT_LOG)

    def append(self, source, line):
        with source.open("a") as file:
            file.writelines(line.format(console) + "\n" for console in CONSOLES)

    @needs_programs("clang", "wasm-ld")
    def test_c(self):
        self.check(self.compile_c(self.prepare("c", "h")))
        for header in ("bindings", *CONSOLES):
            for language in ("c", "c++"):
                self.call("clang", "--target=wasm32", "-ffreestanding", "-fsyntax-only", "-Wall",
                          "-Wconversion", "-Werror", "-x", language, "-",
                          stdin=f'#include "{header}.h"\n')

    @needs_rust()
    def test_rust(self):
        source = self.prepare("rust", "rs")
        self.append(source, "mod {};")
        self.check(self.compile_rust(source))

    @needs_programs("rustc")
    def test_rust_edition_2024(self):
        """Only checked, which any new rustc can do without the WebAssembly target."""
        check = ("rustc", "--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings")
        if self.call(*check, "-", status=None).returncode:
            self.skipTest("not installed: Rust 1.85 or later")
        self.prepare("rust", "rs")
        source = self.write("all.rs", "mod bindings;\n")
        self.append(source, "mod {};")
        self.call(*check, source)

    @needs_programs("zig")
    def test_zig(self):
        source = self.prepare("zig", "zig")
        self.append(source, 'comptime {{ checkAll(@import("{}.zig")); }}')
        self.check(self.compile_zig(source))

    @needs_programs("asc")
    def test_assemblyscript(self):
        self.check(self.compile_assemblyscript(self.prepare("assemblyscript", "ts")))
        self.call(*asc_command(), "--noEmit", "--runtime", "stub",
                  *(f"{name}.ts" for name in CONSOLES))

    @needs_programs("asc")
    def test_assemblyscript_has_members_and_strings(self):
        self.write_bindings("bindings.ts", "assemblyscript", *KIT)
        cart = self.compile_assemblyscript(self.write("cart.ts", """
            import { Vec2, kit } from "./bindings";
            export function update(): void {
              kit.score = 37;
              kit.doubled += 2;
              kit.position = new Vec2(1, 2);
              kit.best = kit.Medal.Bronze;
              kit.tags = kit.Tags.Exterior | kit.Tags.Door;
              kit.say(`${kit.score} ${kit.negated} ${kit.position.y} ${kit.best} ${kit.tags}`);
              kit.say(`[${kit.name}]`);
              kit.name = "Zoë";
              kit.say(kit.greet(kit.name).toUpperCase());
              kit.key = Uint8Array.wrap(String.UTF8.encode("ab"));
              kit.dump(kit.key);
              const ticket: string = kit.ticket();
              kit.say(`${ticket.length} ${ticket.slice(-2)} ${kit.score}`);
            }"""))
        self.assertEqual(self.play(self.build(cart, *KIT), "--self-check"), [
            "38 -38 2.0 -7 3", "[]", "HELLO, ZOË", "bytes 61620000", "4000 39 39"])

    @needs_programs("go", "gofmt")
    def test_go(self):
        self.prepare("go", "go")
        self.write("go.mod", "module cart\n\ngo 1.24\n")
        for package in ("bindings", *CONSOLES):
            (self.folder / package).mkdir()
            shutil.move(self.folder / f"{package}.go", self.folder / package)
        self.env.update(GOOS="wasip1", GOARCH="wasm", GOTOOLCHAIN="local")
        self.assertEqual(self.call("gofmt", "-d", ".", status=None).stdout, "")
        self.call("go", "vet", "./...")
        self.call("go", "build", "-buildmode=c-shared", "-o", "cart.wasm")
        self.check(self.folder / "cart.wasm")

    def test_wat_imports_all_that_a_class_has(self):
        imports = self.cartc("sdk", "--lang", "wat", *KIT).stdout
        game = self.build_wat(f"""(module {imports} (memory 1)
            (func (export "update")
              (call $kit.report (f64.convert_i32_s (call $kit.get_negated)))))""", *KIT)
        self.assertEqual(self.play(game), ["-5"])

    def test_wat_imports_of_every_console_assemble(self):
        for console in CONSOLES:
            imports = self.cartc("sdk", "--lang", "wat", "--console", console).stdout
            self.assertIn("(import ", imports)
            self.assemble(f"(module {imports})")


class References(GuestCase):
    def json(self, *options):
        return json.loads(self.cartc("sdk", "--lang", "json", *options).stdout)

    def test_pages_are_current(self):
        pages = PROJECT / "docs" / "api"
        self.assertEqual(sorted(page.stem for page in pages.glob("*.md")), CONSOLES)
        for console in CONSOLES:
            generated = self.cartc("sdk", "--console", console, "--lang", "markdown").stdout
            self.assertEqual((pages / f"{console}.md").read_text(), generated,
                             "stale: run `cmake --build build --target api_pages`")

    def test_json_of_the_arena_is_that_of_wasmbots(self):
        api = self.json("--console", "arena")
        self.assertEqual(api["memory"]["kind"], "exported")
        signatures = {name: (entry["wasmParams"], entry["wasmReturn"], entry.get("optional"))
                      for name, entry in (api["functionExports"] | api["functionImports"]).items()}
        self.assertEqual(signatures, {
            "clientInitialize": ([], None, True),
            "setup": (["i32"], "i32", None),
            "receiveGameParams": (["i32"], "i32", None),
            "tick": (["i32"], None, None),
            "shutdown": ([], None, None),
            "logFunction": (["i32", "i32", "i32"], None, None),
            "getRandomInt": (["i32", "i32"], "i32", None),
        })
        self.assertEqual(api["functionExports"]["receiveGameParams"]["sourceReturn"], "boolean")
        self.assertEqual(api["enums"]["tile"]["values"]["TILE_WALL"]["value"], 4)

    def test_json_documents_every_wasm_parameter(self):
        for console in CONSOLES:
            api = self.json("--console", console)
            for name, entry in (api["functionExports"] | api["functionImports"]).items():
                with self.subTest(console=console, name=name):
                    self.assertTrue(entry["doc"] and all(entry["paramsDoc"]))
                    self.assertEqual(len(entry["paramsDoc"]), len(entry["wasmParams"]))
                    self.assertEqual(len(entry["sourceParams"]), len(entry["wasmParams"]))
                    self.assertEqual(bool(entry["returnDoc"]), entry["wasmReturn"] is not None)
                    self.assertEqual(entry["sourceReturn"] is None, entry["wasmReturn"] is None)
        self.assertEqual(self.json("--console", "wasm4")["memory"]["kind"], "imported")

    def test_host_classes_without_a_console(self):
        imports = self.json("--host", FIXTURES / "kit.c")["functionImports"]
        self.assertEqual(imports["kit.greet"]["module"], "test:kit")
        self.assertEqual(imports["kit.greet"]["sourceParams"], ["usize"] * 4)
        self.assertEqual(imports["kit.swap"]["wasmParams"], ["f32", "f32", "i32"])
        self.assertNotIn("kit.set_negated", imports)
        page = self.cartc("sdk", "--lang", "markdown", "--host", FIXTURES / "kit.c").stdout
        self.assertIn(r"even \*/ and \<b> \| in", page)
        self.assertIn("| `MEDAL_BRONZE` | -7 |", page)

    def test_bad_usage(self):
        for options, message in [
            (("--console", "vectron"), "usage: cartc sdk"),
            (("--lang", "c"), "usage: cartc sdk"),
            (("--console", "nes", "--lang", "c"), "no console 'nes'"),
            (("--console", "grid", "--lang", "cobol"), "choose from: c rust zig"),
            (("--lang", "c", "--host", "absent.c"), "absent.c: cannot read it"),
        ]:
            result = self.cartc("sdk", *options, status=2)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_output_never_replaces_a_host_file(self):
        host = self.folder / shutil.copy(EXAMPLES / "dev.c", self.folder)
        self.cartc("sdk", "--lang", "c", "--host", host, "-o", "dev.c", status=2)
        self.assertEqual(host.read_text(), (EXAMPLES / "dev.c").read_text())


class StandardLibraries(GuestCase):
    """Carts that use their language's own library, with whatever it imports unasked."""

    @needs_programs("clang", "wasm-ld")
    def test_c_printf(self):
        source = self.write("cart.c", """
            #include <stdio.h>
            #include <stdlib.h>
            static char *greeting;
            __attribute__((constructor)) static void prepare(void) {
                greeting = malloc(32);
                sprintf(greeting, "pi is %.3f", 3.14159);
            }
            __attribute__((export_name("update"))) void update(void) { puts(greeting); }""")
        wasi = ("clang", "--target=wasm32-wasi", "-mexec-model=reactor")
        if self.call(*wasi, "-xc", "-", "-o", "empty.wasm", status=None).returncode:
            self.skipTest("not installed: wasi-libc")
        self.call(*wasi, source, "-o", "cart.wasm")
        game = self.build("cart.wasm", "--console", "vectron")
        self.assertEqual(self.play(game, frames=2), ["pi is 3.142"] * 2)

    @needs_rust("wasm32-wasi")
    def test_rust_std(self):
        source = self.write("cart.rs", """
            #[no_mangle]
            pub extern "C" fn update() {
                let squares: std::collections::HashMap<_, _> = (0..9).map(|n| (n, n * n)).collect();
                println!("{:?}", squares.keys().collect::<Vec<_>>());
                println!("{}", squares[&7]);
                panic!("on purpose");
            }""")
        cart = self.compile_rust(source, "-Copt-level=s", "-Clto", target="wasm32-wasi")
        game = self.build(cart, "--console", "vectron")
        log = self.play(game, status=3)
        self.assertEqual(log[1], "49")
        self.assertIn("on purpose", "\n".join(log))
        self.assertEqual(self.play(game, status=3), log)
        self.assertNotEqual(self.play(game, "--seed", 1, status=3)[0], log[0])

    @needs_programs("asc")
    def test_assemblyscript_trace_random_and_abort(self):
        source = self.write("cart.ts", """
            let frame = 0;
            export function update(): void {
              trace("rolled", 1, Math.floor(Math.random() * 1e6));
              assert(frame++ < 1, "on purpose");
            }""")
        game = self.build(self.compile_assemblyscript(source), "--console", "vectron")
        log = self.play(game, frames=5, status=3)
        self.assertRegex(log[0], r"rolled \d+$")
        self.assertRegex(log[2], r"on purpose.*cart\.ts")
        self.assertEqual(self.play(game), log[:1])
        self.assertNotEqual(self.play(game, "--seed", 1), log[:1])

    @needs_programs("asc")
    def test_assemblyscript_console_and_clocks(self):
        source = self.write("cart.ts", """
            let frame = 0;
            export function update(): void {
              trace("clocks", 2, <f64>Date.now(), performance.now());
              if (frame++ != 1) return;
              console.error("e"); console.warn("w"); console.log("Zoë"); console.info("i");
              console.debug("d"); console.assert(true, "fine"); console.assert(false, "no");
              console.time("t"); console.timeLog("t"); console.timeEnd("t");
            }""")
        game = self.build(self.compile_assemblyscript(source), "--console", "vectron")
        self.assertEqual(self.play(game, "--log-level=debug", "--self-check", frames=3), [
            "clocks 0, 0", "clocks 16, 16.666", "error: e", "warn: w", "Zoë", "info: i", "debug: d",
            "error: Assertion failed: no", *["t: at 16.666 ms"] * 3, "clocks 33, 33.333"])


class Emscripten(GuestCase):
    def cart(self, *imports, body=""):
        lines = "".join(f'(import "env" "{name}" (func (param i32)))' for name in imports)
        return f'(module {lines} (memory 1) (func (export "update") {body}))'

    def test_a_cart_may_say_that_its_memory_has_grown(self):
        cart = self.cart("emscripten_notify_memory_growth", body="(call 0 (i32.const 0))")
        self.assertEqual(self.play(self.build_wat(cart), frames=2), [])

    def test_unwinding_through_javascript_is_refused_once_with_the_flags_to_use(self):
        for imports in (("invoke_vii", "_emscripten_throw_longjmp"),
                        ("__cxa_find_matching_catch_2", "invoke_v", "__resumeException")):
            said = self.cartc("check", self.write("a.wat", self.cart(*imports)), status=2).stderr
            self.assertRegex(said, f"env.{imports[0]} .*-sSUPPORT_LONGJMP=wasm.*-fwasm-exceptions")
            self.assertEqual(said.count("env."), 1)

    def test_other_names_are_only_unknown(self):
        for name in "invoke_spell", "console.table", "log", "now":
            said = self.cartc("check", self.write("a.wat", self.cart(name)), status=2).stderr
            self.assertIn(f"env.{name} is unknown to", said)
