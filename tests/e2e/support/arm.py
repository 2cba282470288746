"""Building for Arm, and running the result here."""
import platform
import shutil
import unittest

from support import BUILD

ARM = "aarch64-linux-gnu"
QEMU = ["qemu-aarch64", "-L", f"/usr/{ARM}"]

needs_arm = unittest.skipUnless(
    platform.machine() == "x86_64" and (BUILD / "lib/cartc" / ARM).exists()
    and shutil.which(QEMU[0]), "there is no runtime or emulator for Arm: build-tools/setup --arm")
