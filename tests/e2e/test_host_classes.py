"""Games built with --host: each kind of member, the rules of scope, and determinism."""
import json
import re
import shutil
import tarfile

from support import PROJECT, needs_programs
from support.arm import ARM, QEMU, needs_arm
from support.guest_tools import EXAMPLES, FIXTURES, GuestCase
from support.shipping import not_under_sanitizers
from support.wat import call

KIT = ("--host", FIXTURES / "kit.c")
ACHIEVEMENTS = ("--host", EXAMPLES / "achievements.c")
DEV = ("--host", EXAMPLES / "dev.c")
RANGE = 65530, 7  # one byte past the end of a page


class HostCase(GuestCase):
    def write_cart(self, hosts, body, data="", name="cart"):
        """A Vectron cart that imports everything; `body` is that of its update."""
        imports = self.cartc("sdk", "--lang", "wat", "--console", "vectron", *hosts).stdout
        return self.write(f"{name}.wat", f"""(module {imports} (memory 1)
            (global $frame (mut i32) (i32.const 0))
            (data (i32.const 0) "{data}")
            (func (export "update") {body}
              (global.set $frame (i32.add (global.get $frame) (i32.const 1)))))""")


def when_held(bits, body):
    return f"(if (i32.eq (call $getInput) (i32.const {bits})) (then {body}))"


def report(integer):
    return f"(call $kit.report (f64.convert_i32_s {integer}))"


class KitCase(HostCase):
    def counting_cart(self):
        return self.write_cart(KIT, f"""
            {when_held(1, call("kit.set_name", 0, 3) + call("kit.set_key", 1, 2)
                       + call("kit.set_best", -7)
                       + "(call $kit.set_position (f32.const 1.5) (f32.const -2))")}
            (call $kit.set_score (i32.add (call $kit.get_score) (i32.const 1)))
            {report("(call $kit.get_score)")} {report("(call $kit.get_best)")}
            (call $kit.say (i32.const 16) {call("kit.get_name", 16, 8)})
            (call $kit.dump (i32.const 16) {call("kit.get_key", 16, 8)})
            {call("kit.get_position", 16)} {call("kit.dump", 16, 8)}""", data="abc")

    def check_snapshot(self, saver, *loader):
        self.play(saver, "--input", self.write("a.input", "0 a\n1\n"), "--save-state", "three",
                  "--record", "three.replay", "--self-check", frames=3)
        log = self.call(*loader, "--headless", "--frames", 1, "--load-state", "three").stderr
        self.assertEqual(log.splitlines(),
                         ["9", "-7", "abc", "bytes 62630000", "bytes 0000c03f000000c0"])
        self.call(*loader, "--verify", "three.replay")


class Members(KitCase):
    def test_no_bad_address_or_value_reaches_the_author(self):
        mistakes = {
            "a": (1, call("kit.say", *RANGE), "out of bounds"),
            "b": (2, call("kit.dump", 1, -1), "out of bounds"),
            "start": (4, f"(drop {call('kit.fill', *RANGE)})", "out of bounds"),
            "select": (8, f"(drop {call('kit.greet', 0, 1, *RANGE)})", "out of bounds"),
            "up": (16, call("kit.set_name", -1, 2), "out of bounds"),
            "down": (32, call("kit.get_position", 65529), "out of bounds"),
            "left": (64, call("kit.set_best", 3), "3 is not a value of medal"),
        }
        body = " ".join(when_held(bits, code) for bits, code, _ in mistakes.values())
        game = self.build(self.write_cart(KIT, body + call("kit.dump", 65536, 0)), *KIT)
        self.assertEqual(self.play(game, "--log-level", "info"),
                         ["info: started", "bytes ", "info: finished with 5"])
        for button, (_, _, message) in mistakes.items():
            script = self.write("held.input", f"0 {button}\n")
            self.assertIn(message, self.play(game, "--input", script, status=3)[0])

    def test_flags_combine_and_unknown_bits_trap(self):
        game = self.build(self.write_cart(KIT, f"""{report("(call $kit.get_tags)")}
            {when_held(0, call("kit.set_tags", 3))}
            {when_held(1, call("kit.set_tags", 5))}"""), *KIT)
        self.assertEqual(self.play(game, "--save-state=two", frames=2), ["0", "3"])
        self.assertEqual(self.play(game, "--load-state=two"), ["3"])
        self.assertIn("0x5 has bits that are not among the flags of tags",
                      self.play(game, "--input", self.write("a.input", "0 a\n"), status=3)[1])

    def test_a_result_that_did_not_fit_is_kept_until_the_frame_ends(self):
        cart = self.write_cart(KIT, f"""{call("copy", 8, 12)} {call("kit.dump", 8, 2)}
            (drop {call("kit.greet", 0, 3, 0, 0)}) {call("copy", 8, 12)} {call("kit.dump", 16, 4)}
            """, data="abc")
        cart.write_text(cart.read_text().replace(
            "(module", '(module (import "cartc" "copy_result" (func $copy (param i32 i32)))'))
        self.assertEqual(self.play(self.build(cart, *KIT), frames=2),
                         ["bytes 0000", "bytes 62630000"] * 2)

    @needs_programs("clang")
    def test_declared_fields_move_between_compilers(self):
        cart = self.counting_cart()
        self.check_snapshot(self.build(cart, *KIT),
                            self.build(cart, *KIT, "--cc", "clang", name="other"))

    def test_the_state_hash_covers_declared_fields(self):
        game = self.build(self.write_cart(KIT, when_held(1, call("kit.set_score", 6))), *KIT)
        hashes = []
        for held in ("a", "b", "up"):
            steps = [{"type": "command", "command": "step", "args": {"input": tokens}}
                     for tokens in (held, "")]
            answers = self.call(game, "--serve", stdin="\n".join(map(json.dumps, steps))).stdout
            hashes.append(json.loads(answers.splitlines()[1])["game_data"]["state_hash"])
        self.assertNotEqual(hashes[0], hashes[1])
        self.assertEqual(hashes[1], hashes[2])

    def test_identity_is_the_text_of_host_files_and_not_their_place(self):
        cart = self.counting_cart()
        self.play(self.build(cart, *KIT), "--save-state", "one")
        source = (FIXTURES / "kit.c").read_text()
        moved = self.write("elsewhere/api.c", source.replace("\n", "\r\n"))
        self.play(self.build(cart, "--host", moved), "--load-state", "one")
        moved.write_text(source.replace("hello", "hullo"))
        log = self.play(self.build(cart, "--host", moved), "--load-state", "one", status=2)
        self.assertIn("host", log[0])

    def test_the_example_in_the_guide(self):
        guide = (PROJECT / "docs" / "host-api.md").read_text()
        host = ("--host", self.write("trophies.c", re.search("```c\n(.*?)```", guide, re.S)[1]))
        cart = self.write_cart(host, f"(drop {call('trophies.award', 0, 0, 5)})", data="speed")
        self.assertEqual(self.play(self.build(cart, *host)), ["a medal for speed"])


@needs_arm
class MembersOnArm(KitCase):
    def test_declared_fields_move_between_cpus(self):
        cart = self.counting_cart()
        arm = self.build(cart, *KIT, "--target", ARM, name="arm")
        self.check_snapshot(self.build(cart, *KIT), *QEMU, arm)


class Rules(HostCase):
    SCOPED = """#include <cartc/host.h>
        typedef struct { int32_t count; } probe_t;
        CARTC_CLASS(probe, "probe", probe_t, "Counts.", SCOPE("wasm4 grid"), DEVELOPMENT_ONLY,
            VARIABLE(count, I32, "A count."))"""

    def importing(self, module, name, signature):
        return self.write("cart.wat", f"""(module (import "{module}" "{name}" (func {signature}))
            (func (export "update")))""")

    def test_setter_of_a_read_only_property(self):
        cart = self.importing("test:kit", "set_negated", "(param i32)")
        result = self.cartc("build", cart, "--console", "vectron", *KIT, status=2)
        self.assertRegex(result.stderr, "set_negated.*read-only")

    def test_import_outside_the_scope(self):
        host = ("--host", self.write("probe.c", self.SCOPED))
        cart = self.importing("probe", "set_count", "(param i32)")
        self.cartc("check", cart, "--console", "wasm4", *host)
        result = self.cartc("build", cart, "--console", "vectron", *host, status=2)
        self.assertRegex(result.stderr, "set_count.*wasm4 grid")
        result = self.cartc("sdk", "--console", "vectron", "--lang", "c", *host)
        self.assertNotIn("probe", result.stdout)
        self.assertIn("probe is left out", result.stderr)

    def test_a_package_refuses_a_development_result(self):
        host = ("--host", self.write("probe.c", self.SCOPED))
        cart = self.importing("probe", "get_count", "(result i32)")
        result = self.cartc("package", cart, "--console", "wasm4", "--title", "T", *host, status=2)
        self.assertRegex(result.stderr, "get_count.*development")


class Achievements(HostCase):
    def test_playback_gives_the_recorded_results_and_unlocks_nothing(self):
        cart = self.write_cart(ACHIEVEMENTS, f"""
            (call $setColor {call("achievements.is_unlocked", 0, 5)})
            (call $drawLineTo (f32.convert_i32_u {call("achievements.unlock", 0, 5)})
                              (f32.convert_i32_u (call $achievements.get_unlocked_now)))
            (call $clear {call("achievements.get_latest", 8, 8)})
            """, data="First")
        game = self.build(cart, *ACHIEVEMENTS)
        earned = self.folder / "achievements.txt"
        self.assertEqual(self.play(game, "--record", "new.replay", frames=3),
                         ["Achievement unlocked: First"])
        self.assertEqual(self.play(game, "--record", "held.replay", frames=3), [])
        self.assertEqual(earned.read_text(), "First\n")
        self.call(game, "--verify", "new.replay")
        earned.unlink()
        self.call(game, "--verify", "held.replay")
        self.cartc("test", "-O0", cart, *ACHIEVEMENTS, "new.replay", "--update")
        self.assertFalse(earned.exists())

        silent = self.write_cart(ACHIEVEMENTS, f"(drop {call('achievements.unlock', 0, 0)})")
        game = self.build(silent, *ACHIEVEMENTS)
        self.assertIn("1 to 63 bytes", self.play(game, status=3)[0])
        self.call(game, "--verify", "new.replay", status=1)


class Development(HostCase):
    def write_cart_that_counts_to(self, most):
        return self.write_cart(DEV, f"""
            (call $dev.integer (i64.const -3)) (call $dev.real (f64.const 0.25))
            (call $dev.hex (i64.const 255)) (call $dev.point (f32.const 1) (f32.const 2))
            {call("dev.text", 0, 2)} {call("dev.print", 2, 20)} {call("dev.mark", 0, 2)}
            (call $dev.assert_equal (i64.const 1) (i64.const 1) (i32.const 0) (i32.const 2))
            (call $dev.integer (i64.extend_i32_u (global.get $frame)))
            (call $dev.assert (i32.lt_u (global.get $frame) (i32.const {most}))
                              (i32.const 22) (i32.const 11))
            (call $clear (global.get $frame))""", data="%s{} {} {} {} {} {} %ntoo far: {}")

    def test_printing_and_marks(self):
        game = self.build(self.write_cart_that_counts_to(5), *DEV)
        line = "-3 0.25 0xff (1, 2) %s {} %n"
        self.assertEqual(self.play(game, frames=2),
                         [line, "mark 1, frame 0: %s", line, "mark 2, frame 1: %s"])

    def test_a_failed_assertion_fails_a_test_even_with_update(self):
        self.play(self.build(self.write_cart_that_counts_to(5), *DEV), "--record", "good.replay",
                  frames=4)
        cart = self.write_cart_that_counts_to(2)
        log = self.play(self.build(cart, *DEV), "--record", "bad.replay", frames=4, status=3)
        self.assertIn("too far: 2", "\n".join(log))
        for replay in (self.folder / "good.replay", self.folder / "bad.replay"):
            recorded = replay.read_bytes()
            for options in ((), ("--update",)):
                result = self.cartc("test", "-O0", cart, *DEV, replay, *options, status=None)
                self.assertIn(result.returncode, (1, 3))
                self.assertIn("too far: 2", result.stdout + result.stderr)
            self.assertEqual(replay.read_bytes(), recorded)

    @not_under_sanitizers
    def test_a_package_makes_no_calls_and_plays_the_same(self):
        cart = self.write_cart_that_counts_to(5)
        self.play(self.build(cart, *DEV), "--record", "tested.replay", frames=4)
        shutil.copy(EXAMPLES / "dev.c", self.folder)
        self.cartc("package", "-O0", cart, "--host", self.folder / "dev.c", "--title", "T", "-o",
                   "game.tar.gz")
        with tarfile.open(self.folder / "game.tar.gz") as archive:
            archive.extractall(self.folder / "unpacked")
        game, = self.folder.glob("unpacked/*/cart")
        result = self.call(game, "--verify", "tested.replay")
        self.assertNotIn("mark", result.stderr)
        self.assertNotIn("rebuilt", result.stdout + result.stderr)
        self.assertNotIn(bytes(self.folder), game.read_bytes())
