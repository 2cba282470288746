"""What the tests of libretro cores share."""
import re
import struct
import unittest

from support import BUILD
from support.protocol import ServedCase

HEADER = BUILD / "libretro/libretro.h"
needs_header = unittest.skipUnless(HEADER.exists(), "libretro.h is absent: install retroarch-dev")
STATE_HEADER_SIZE = 42
# Lists each key and its modifiers from address 256 on. The key W makes the screen wider, and N
# narrower.
TYPIST = """(module
  (memory (export "memory") 1)
  (global $width (export "width") (mut i32) (i32.const 10))
  (global (export "height") i32 (i32.const 4))
  (global (export "chars") i32 (i32.const 4096))
  (global (export "fg") i32 (i32.const 4096))
  (global (export "bg") i32 (i32.const 4096))
  (global $next (mut i32) (i32.const 256))
  (func (export "initialise") (param i32 i32 i32))
  (func (export "hover") (param $x i32) (param $y i32)
    (i32.store8 (i32.const 254) (local.get $x)) (i32.store8 (i32.const 255) (local.get $y)))
  (func (export "input") (param $key i32) (param $modifiers i32)
    (if (i32.eq (local.get $key) (i32.const 87)) (then (global.set $width (i32.const 20))))
    (if (i32.eq (local.get $key) (i32.const 78)) (then (global.set $width (i32.const 5))))
    (i32.store8 (global.get $next) (local.get $key))
    (i32.store8 offset=1 (global.get $next) (local.get $modifiers))
    (global.set $next (i32.add (global.get $next) (i32.const 2)))))"""


def retro(name):
    """A number from libretro.h."""
    return int(re.search(rf"\bRETRO_?{name}\s+(?:= )?(\d+)", HEADER.read_text())[1])


class StateCase(ServedCase):
    def ask_state(self, game, state, *requests):
        """Puts requests to the executable, once it has loaded the snapshot in a core's state."""
        size, = struct.unpack_from("<I", state)
        self.write("inner.snapshot", state[STATE_HEADER_SIZE:][:size])
        return self.serve(game, requests, "--load-state", "inner.snapshot")
