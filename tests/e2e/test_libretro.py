"""`cartc build --libretro`, in a front end that checks what libretro.h demands."""
import random
import re
import struct

from support import BUILD
from support.cartridges import bundled_games
from support.cores import HEADER, TYPIST, StateCase, needs_header, retro
from support.embedding import PROGRAMS, EmbeddingCase
from support.protocol import command

# Saves its four pads, its mouse and NETPLAY, after a count that goes on from the saved one.
REGISTERS = """(module
  (import "env" "memory" (memory 1 1))
  (import "env" "diskr" (func $read (param i32 i32) (result i32)))
  (import "env" "diskw" (func $write (param i32 i32) (result i32)))
  (func (export "start")
    (i32.store8 (i32.const 0x15) (i32.const 0))
    (drop (call $read (i32.const 0x15) (i32.const 1))))
  (func (export "update")
    (i32.store8 (i32.const 0x15) (i32.add (i32.load8_u (i32.const 0x15)) (i32.const 1)))
    (drop (call $write (i32.const 0x15) (i32.const 12)))))"""
# Each frame adds 1 MiB that cannot be compressed.
GLUTTON = """(module
  (import "env" "getInput" (func $input (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func (export "update")
    (drop (call $random (i32.shl (memory.grow (i32.const 16)) (i32.const 16))
                        (i32.const 0x100000)))))"""
# Fills its 2 MiB with noise, and saves it all.
HOARDER = """(module
  (import "host" "save" (func $save (param i32 i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (memory (export "memory") 32 32)
  (global (export "width") (export "height") i32 (i32.const 1))
  (global (export "chars") (export "fg") (export "bg") i32 (i32.const 0))
  (func (export "input") (param i32 i32))
  (func (export "initialise") (param i32 i32 i32)
    (drop (call $random (i32.const 0) (i32.const 0x200000)))
    (call $save (i32.const 0) (i32.const 0x200000))))"""


def pad(button, value=1, port=0):
    return f"hold {port} {retro('DEVICE_JOYPAD')} {retro('DEVICE_ID_JOYPAD_' + button)} {value} "


def key(name, value=1):
    return f"hold 0 {retro('DEVICE_KEYBOARD')} {retro('K_' + name)} {value} "


def point(x, y):
    """From 0 to 1 across the screen."""
    return "".join(f"hold 0 {retro('DEVICE_POINTER')} {retro('DEVICE_ID_POINTER_' + axis)} "
                   f"{round((2 * along - 1) * 0x7fff)} " for axis, along in (("X", x), ("Y", y)))


@needs_header
class Contract(EmbeddingCase, StateCase):
    def load_core(self, *argv):
        self.core = self.build_library(*argv, form="--libretro", name="game_libretro")
        self.front_end = self.compile(PROGRAMS / "front_end.c", "-I", HEADER.parent, self.core)

    def drive(self, commands):
        """Returns the lines that follow the core's name."""
        result = self.call(*self.front_end, *commands.split())
        self.assertEqual(result.stderr, "")
        return result.stdout.splitlines()[1:]

    def test_it_exports_the_interface_and_nothing_else(self):
        self.load_core(PROGRAMS / "hazards.wat", "--title", '../A "b"\nc')
        declared = re.findall(r"^RETRO_API .*?(retro_\w+)\(", HEADER.read_text(), re.M)
        self.assertEqual(self.exports(self.core), set(declared))
        self.assertEqual(self.call(*self.front_end).stdout, "name: _._A _b__c\n")
        lines = self.read_text("game_libretro.info").splitlines()
        self.assertIn('supports_no_game = "true"', lines)
        for line in lines:
            self.assertRegex(line, r'^\w+ = "[^"]*"$')

    def test_every_console_with_a_screen_plays_the_same_after_a_load(self):
        for game in bundled_games():
            if game.name == "outbreak":
                result = self.cartc("build", *game.build_arguments, "--libretro", status=2)
                self.assertIn("needs a screen", result.stderr)
                continue
            with self.subTest(game.name):
                self.load_core(*game.build_arguments)
                play = pad("B") + pad("START") + "run 20 " + pad("START", 0) + pad("LEFT")
                again = pad("B", 0) + pad("DOWN") + "run 9 " + pad("B") + pad("DOWN", 0) + "run 20 "
                # Each load of the core has another seed, which the state must replace.
                lines = self.drive(f"{play} run 9 save a {again} save b "
                                   f"reload load a {again} save c")
                runs = [line.split() for line in lines if line.startswith("ran")]
                self.assertEqual(runs[2:4], runs[4:])
                self.assertEqual(self.read("b"), self.read("c"))
                self.assertNotEqual(self.read("a"), self.read("b"))
                is_heard = any(int(run[3]) for run in runs)
                self.assertEqual(is_heard, game.name in ("owlets", "stardrift"))

    def test_pads_the_mouse_and_the_saved_game(self):
        self.load_core(self.write("cart.wat", REGISTERS))
        right_click = f"hold 0 {retro('DEVICE_MOUSE')} {retro('DEVICE_ID_MOUSE_RIGHT')} 1 "
        self.drive("run 1 write-ram idle save one " + pad("B") + pad("A", port=1)
                   + pad("UP", port=2) + pad("RIGHT", port=3) + point(0.253, 1) + right_click
                   + "run 4 write-ram held load one write-ram undone")
        layout = "<IB4B2hBBB"
        self.assertEqual(struct.unpack_from(layout, self.read("idle")),
                         (12, 1, 0, 0, 0, 0, 32767, 32767, 0, 0, 0))
        self.assertEqual(struct.unpack_from(layout, self.read("held")),
                         (12, 5, 1, 2, 64, 32, 40, 159, 2, 0, 0))
        self.assertEqual(self.read("undone"), self.read("idle"))
        self.drive("save early read-ram held run 2 reset run 1 write-ram later")
        self.assertEqual(self.read("later")[4], 8)
        self.write("damaged", b"\xff" * 1028)
        self.drive("read-ram damaged run 1 write-ram fresh")
        self.assertEqual(self.read("fresh")[4], 1)

    def test_the_grid_takes_keys_and_changes_size(self):
        cart = self.write("cart.wat", TYPIST)
        self.load_core(cart)
        lines = self.drive(
            point(0.75, 0.3) + key("LSHIFT") + key("PERIOD") + key("F5") + "run 5 "
            + key("LSHIFT", 0) + key("PERIOD", 0) + key("F5", 0) + pad("UP") + "run 28 "
            + pad("UP", 0) + "save typed " + key("w") + "run 1 " + key("n") + "run 1")
        self.assertEqual([line.split()[1] for line in lines if line.startswith("ran")],
                         ["80x48", "80x48", "160x48", "40x48"])
        [response] = self.ask_state(self.build(cart), self.read("typed"),
                                    command("peek", address=254, length=13))
        self.assertEqual(response["bytes"], [7, 1, 116, 1, 190, 1, 38, 0, 38, 0, 38, 0, 0])

    def test_a_trap_can_be_rewound_or_reset(self):
        self.load_core(PROGRAMS / "hazards.wat")
        lines = self.drive(f"run 1 save before {pad('B')} run 3 save after {pad('B', 0)} "
                           f"{pad('UP')} run 1 load before run 1 load after run 1 reset run 1")
        self.assertEqual([line[:12] for line in lines if not line.startswith("ran")],
                         ["saved", "log 3: the g", "message: the", "saved", "loaded", "log 1: said",
                          "log 3: the g", "message: the", "loaded", "log 1: said"])

    def test_a_damaged_or_foreign_state_changes_nothing(self):
        self.load_core(self.write("cart.wat", REGISTERS))
        self.drive("save foreign")
        self.load_core(BUILD / "owlets.wasm")
        self.drive("run 5 save good")
        good = self.read("good")
        end = len(good.rstrip(b"\0"))
        generator = random.Random(1)
        damaged = [good[:size] for size in (0, 3, 41, end - 1)] + [bytes(len(good))]
        for place in generator.sample(range(42, end), 40):
            damaged.append(good[:place] + bytes([good[place] ^ 0x10]) + good[place + 1:])
        loads = "".join(f"load {self.write(f'bad{i}', state).name} "
                        for i, state in enumerate(damaged))
        lines = self.drive(f"load good {loads} load foreign save same")
        self.assertEqual(lines.count("not loaded"), len(damaged) + 1)
        self.assertIn("another cart", "".join(lines))
        self.assertEqual(self.read("same"), good)

    def test_states_keep_their_size_while_memory_grows(self):
        cart = self.write("cart.wat", GLUTTON)
        self.load_core(cart)
        lines = self.drive("run 2 save a run 1 save b run 1 save c")
        self.assertEqual([line[:21] for line in lines if not line.startswith(("ran", "log"))],
                         ["saved", "message: the game has", "not saved", "not saved"])
        self.load_core(cart, "--max-memory", "8256K")
        self.assertIn("loaded", self.drive("run 8 save a load a"))

    def test_states_have_room_for_the_saved_game(self):
        self.load_core(self.write("cart.wat", HOARDER))
        self.assertEqual(self.drive("run 1 save a load a")[1:], ["saved", "loaded"])
