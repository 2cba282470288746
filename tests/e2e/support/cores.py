"""What the tests of libretro cores share."""
import re
import struct
import unittest

from support import BUILD
from support.protocol import ServedCase

HEADER = BUILD / "libretro/libretro.h"
needs_header = unittest.skipUnless(HEADER.exists(), "libretro.h is absent: install retroarch-dev")
STATE_HEADER_SIZE = 42


def retro(name):
    """A number from libretro.h."""
    return int(re.search(rf"\bRETRO_?{name}\s+(?:= )?(\d+)", HEADER.read_text())[1])


class StateCase(ServedCase):
    def ask_state(self, game, state, *requests):
        """Puts requests to the executable, once it has loaded the snapshot in a core's state."""
        size, = struct.unpack_from("<I", state)
        self.write("inner.snapshot", state[STATE_HEADER_SIZE:][:size])
        return self.serve(game, requests, "--load-state", "inner.snapshot")
