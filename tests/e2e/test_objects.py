"""The heap and its collector. The specification's files cover the instructions."""
import os
import random
import subprocess

from support import PROJECT, SANITIZED, Case, container, needs_programs
from support.arm import ARM, QEMU, needs_arm
from support.new_features import assemble, assert_fuel
from support.protocol import ServedCase, command
from support.scenes import SAY, TRACE, numbers_said

VECTRON = "--console=vectron"
OBJECTS = (PROJECT / "tests/carts/objects.wat").read_text()
BYTES = "(type $bytes (array (mut i8)))"


def sums(frames):
    """What objects.wat logs: from frame 3 on, the worth of its last four values."""
    def worth(made, now):
        return [made, 9, now % 8 + 1][made % 3]
    return [sum(worth(made, now) for made in range(now - 3, now + 1)) if now >= 3 else 0
            for now in range(frames)]


class ObjectsCase(ServedCase):
    def make(self, source, *options, name="game"):
        return self.build(assemble(self, source), VECTRON, *options, name=name)

    def play(self, game, frames, *options, status=0):
        return self.call(game, "--headless", "--frames", frames, *options, status=status)


class Collecting(ObjectsCase):
    @needs_programs("gcc", "clang")
    def test_a_replay_is_the_same_in_every_build_and_survives_snapshots(self):
        game = self.make(OBJECTS)
        self.assertEqual(numbers_said(self.play(game, 900, "--record", "a.replay")), sums(900))
        for cc in "gcc", "clang":
            other = self.build("cart.wasm", VECTRON, "-O2", f"--cc={cc}")
            self.call(other, "--verify", "a.replay", "--self-check")

    @needs_arm
    def test_and_on_arm(self):
        self.play(self.make(OBJECTS), 900, "--record", "a.replay")
        game = self.build("cart.wasm", VECTRON, "-O2", "--target", ARM)
        self.call(*QEMU, game, "--verify", "a.replay")

    def test_the_state_does_not_show_when_collections_were(self):
        """Each response has a hash, and so follows a collection."""
        game = self.make(OBJECTS)
        ends = []
        for step in 1, 7, 700:
            requests = [command("step", frames=step)] * (700 // step)
            answers = self.serve(game, [*requests, command("save_state", path=f"{step}.state")])
            ends.append((answers[-1]["game_data"], self.read(f"{step}.state")))
        self.assertEqual(ends, [ends[0]] * 3)

    def test_the_hash_covers_what_only_the_heap_holds(self):
        game = self.make("""(module (import "env" "getInput" (func $input (result i32)))
          (type $box (struct (field i32))) (global $kept (mut anyref) (ref.null any))
          (func (export "update") (global.set $kept (struct.new $box (call $input)))))""")
        hashes = [self.serve(game, [command("step", input=held)])[0]["game_data"]["state_hash"]
                  for held in ("a", "b", "a")]
        self.assertEqual([each == hashes[0] for each in hashes], [True, False, True])

    def test_going_back_to_a_state_in_memory_or_in_a_file(self):
        """Rewinding keeps its states as a slot does."""
        game = self.make(OBJECTS)
        for place in {"slot": 1}, {"path": "a.state"}:
            onward = command("step", frames=500)
            answers = self.serve(game, [onward, command("save_state", **place), onward, onward,
                                        command("load_state", **place), onward])
            self.assertEqual(answers[5]["game_data"], answers[2]["game_data"])

    def test_memory_is_flat_over_a_million_frames(self):
        if SANITIZED:
            self.skipTest("the sanitizers hold on to freed memory")
        game = self.make(OBJECTS, "-O2")
        peaks = []
        for frames in 10 ** 4, 10 ** 6:
            argv = [game, "--headless", "--frames", str(frames), "--log-level", "error"]
            with subprocess.Popen(argv, env=self.env, stdout=subprocess.PIPE) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            peaks.append(usage.ru_maxrss)
        self.assertLess(peaks[1], peaks[0] + 1024)

    def test_a_long_list_needs_no_stack(self):
        game = self.make("""(module (type $node (struct (field (ref null $node))))
          (global $list (mut (ref null $node)) (ref.null none))
          (func (export "update") (local $n i32)
            (loop (global.set $list (struct.new $node (global.get $list)))
              (br_if 0 (i32.ne (local.tee $n (i32.add (local.get $n) (i32.const 1)))
                               (i32.const 1000000))))))""")
        self.play(game, 2, "--save-state", "a.state")
        self.play(game, 1, "--load-state", "a.state")


class Limits(ObjectsCase):
    def test_a_frame_may_allocate_as_much_as_max_memory(self):
        """An array takes 8 bytes more than its elements. Frame 50 asks for one too many."""
        game = self.make(f"""(module {BYTES} (global $frame (mut i32) (i32.const 0))
          (func $update (export "update")
            (drop (array.new_default $bytes (i32.const 8)))
            (drop (array.new_default $bytes (i32.add (i32.const {(1 << 20) - 24})
              (i32.eq (global.get $frame) (i32.const 50)))))
            (global.set $frame (i32.add (global.get $frame) (i32.const 1)))))""", "--max-memory=1M")
        self.assertRegex(self.play(game, 99, status=3).stderr,
                         r"frame 50\b.*too much allocated in one frame \(over 1 MiB; --max-memory")

    def test_what_is_kept_shares_max_memory_with_the_memories(self):
        """Each frame keeps 1,024 bytes more, and the memory leaves room for 960 of those."""
        game = self.make(f"""(module {BYTES} (type $pair (struct (field anyref anyref))) (memory 1)
          (global $list (mut anyref) (ref.null any))
          (func (export "update") (drop (array.new_default $bytes (i32.const 5000)))
            (global.set $list (struct.new $pair (global.get $list)
                                          (array.new_default $bytes (i32.const 1004))))))""",
                         "--max-memory=1M")
        for options in [], ["--record", "a.replay"]:
            self.assertRegex(self.play(game, 2000, *options, status=3).stderr,
                             r"frame 960\b.*out of memory for objects")
        self.call(game, "--verify", "a.replay", "--self-check")
        report = self.cartc("debug", "cart.wasm", VECTRON, "--max-memory=1M", "a.replay", status=3)
        self.assertIn("out of memory for objects", report.stdout + report.stderr)

    def test_the_largest_array_is_a_trap(self):
        game = self.make("""(module (type $wide (array v128))
          (func (export "update") (drop (array.new_default $wide (i32.const -1)))))""")
        self.assertIn("too much allocated", self.play(game, 1, status=3).stderr)

    def test_constant_objects_have_a_limit_and_count_as_memory(self):
        for size, option, said in ((-1, "--max-memory=1G", "over the limit of 16 MiB"),
                                   (2 << 20, "--max-memory=1M", "over the limit of 1 MiB")):
            cart = assemble(self, f"""(module {BYTES} (func (export "update"))
              (global (ref $bytes) (array.new $bytes (i32.const 1) (i32.const {size}))))""")
            self.assertIn(said, self.cartc("check", cart, option, status=2).stderr)

    def test_fuel_is_one_for_each_instruction_and_for_each_8_bytes(self):
        cart = assemble(self, f"""(module {BYTES} (type $box (struct (field i64 i64 i32)))
          (func (export "update") (local $a (ref null $bytes))
            struct.new_default $box  drop
            i32.const 72  array.new_default $bytes  local.tee $a
            i32.const 0  i32.const 1  i32.const 47  array.fill $bytes
            block  local.get $a  br_on_null 0  drop  end))""")
        assert_fuel(self, cart, 15 + 24 // 8 + 80 // 8 + 47 // 8)


class Faults(ObjectsCase):
    def test_a_trap_has_its_kind_and_a_backtrace(self):
        for code, kind in (
                ("(struct.get $box 0 (ref.null none))", "null reference"),
                ("(call_ref $get (ref.null nofunc))", "null reference"),
                ("(ref.cast (ref $box) (ref.i31 (i32.const 1)))", "failed cast"),
                ("(array.get_u $bytes (array.new_fixed $bytes 0) (i32.const 0))",
                 "out of bounds array access")):
            game = self.make(f"""(module {BYTES} (type $box (struct (field i32)))
              (type $get (func (result i32))) (func $inner (drop {code}))
              (func $update (export "update") (call $inner)))""", "-O2")
            self.assertIn(f"{kind} in function inner",
                          self.play(game, 1, "--record", "a.replay", status=3).stderr)
            self.assertRegex(self.cartc("debug", "cart.wasm", VECTRON, "a.replay", status=3).stdout,
                             rf"on frame 0: {kind}\n  inner at .*\n  update at ")

    def test_no_host_call_sees_where_an_object_is(self):
        game = self.build(assemble(self, f"""(module (import "env" "memory" (memory 1 1)) {BYTES}
          (import "env" "trace" (func $trace (param anyref))) (data (i32.const 0) "zero\\00")
          (func (export "update") (call $trace (array.new_fixed $bytes 0))))"""), "--console=wasm4")
        self.assertIn("zero", self.play(game, 1).stderr)

    def test_a_reference_may_be_to_more_functions_than_a_switch_takes(self):
        functions = " ".join(f"(func $f{i} (type $get) (i32.const {i}))" for i in range(40))
        references = " ".join(f"(ref.func $f{i})" for i in range(40))
        game = self.make(f"""(module {TRACE} (type $get (func (result i32))) {SAY} {functions}
          (type $list (array (ref null $get))) (global $n (mut i32) (i32.const 0))
          (global $all (ref $list) (array.new_fixed $list 41 {references} (ref.null nofunc)))
          (func (export "update")
            (call $say (call_ref $get (array.get $list (global.get $all) (global.get $n))))
            (global.set $n (i32.add (global.get $n) (i32.const 1)))))""")
        result = self.play(game, 99, status=3)
        self.assertEqual(numbers_said(result), list(range(40)))
        self.assertRegex(result.stderr, r"frame 40\b.*null reference")

    def test_a_long_array_mixes_constants_with_other_values(self):
        values = " ".join("(local.get 0)" if i % 3000 == 7 else f"(i32.const {-7 * i})"
                          for i in range(10000))
        picks = [0, 6, 7, 8, 9007, 9999]
        says = " ".join(f"(call $say (array.get_s $row (local.get 1) (i32.const {i})))"
                        for i in picks)
        game = self.make(f"""(module {TRACE} (type $row (array i16)) {SAY}
          (func (export "update") (local i32 (ref $row)) (local.set 0 (i32.const 5))
            (local.set 1 (array.new_fixed $row 10000 {values})) {says}))""", "-O2")
        self.assertEqual(numbers_said(self.play(game, 1)), [0, -42, 5, -56, 5, 65536 - 69993])

    def test_vectors_are_kept_whole(self):
        game = self.make(f"""(module {TRACE} (type $box (struct (field i8 v128)))
          (tag $e (param v128)) (type $row (array (mut v128))) {SAY}
          (global $box (ref $box) (struct.new $box (i32.const 1) (v128.const i32x4 1 2 3 4)))
          (func $fail (result v128) (throw $e (array.get $row
            (array.new $row (struct.get $box 1 (global.get $box)) (i32.const 3)) (i32.const 2))))
          (func (export "update") (call $say (i32x4.extract_lane 3
            (block (result v128) (try_table (result v128) (catch $e 0) (call $fail)))))))""", "-O2")
        self.assertEqual(numbers_said(self.play(game, 1)), [4])


class DamagedSnapshots(Case):
    """The state is changed beneath its checksum."""

    def load(self, game, change):
        header, ((name, snapshot), *rest) = container.decode(self.read("a.state"))
        state = bytearray(container.decompress(snapshot["state"]))
        change(state)
        snapshot["state"] = container.compress(state)
        self.write("b.state", container.encode(header, [(name, snapshot), *rest]))
        return self.call(game, "--headless", "--frames", 3, "--load-state", "b.state", status=None)

    def save(self, source):
        game = self.build(assemble(self, source), VECTRON)
        self.call(game, "--headless", "--frames", 5, "--save-state", "a.state")
        return game

    def test_a_reference_must_be_to_an_object_of_its_type(self):
        game = self.save("""(module (type $box (struct (field i32)))
          (type $pair (struct (field anyref anyref)))
          (global $box (mut (ref $box)) (struct.new $box (i32.const 13)))
          (global $pair (mut anyref) (ref.null any))
          (func (export "update")
            (global.set $pair (struct.new $pair (global.get $box) (global.get $box)))))""")
        # After the kind of trap come the globals, the heap's size, and then the heap. That has the
        # box at 8, whose field looks like a box's header, and the pair at 16.
        box_global, heap = 4, 24
        for place, value, is_sound in (
                (box_global, 8, True), (heap + 20, 16, True), (heap + 20, 5, True),
                (box_global, 0, False), (box_global, 5, False), (box_global, 12, False),
                (box_global, 16, False), (box_global, 1 << 30, False), (heap + 24, 12, False),
                (heap + 4, 1, False), (heap + 8, 14, False), (heap + 16, 999, False),
                (heap - 4, 24, False)):
            def change(state):
                state[place:place + 4] = value.to_bytes(4, "little")
            with self.subTest(place=place, value=value):
                result = self.load(game, change)
                self.assertEqual(result.returncode, 0 if is_sound else 2, result.stderr)

    def test_random_damage_is_refused_or_harmless(self):
        game, generator = self.save(OBJECTS), random.Random(19)

        def change(state):
            state[generator.randrange(len(state) // 4) * 4] = generator.randrange(256)
        statuses = {self.load(game, change).returncode for _ in range(200)}
        self.assertLessEqual({0, 2}, statuses)
        self.assertLessEqual(statuses, {0, 2, 3})
