"""Building for Windows, and running the result under Wine."""
import contextlib
import fcntl
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, Case

WINDOWS = "x86_64-windows-gnu"
FOR_WINDOWS = {"gcc": "x86_64-w64-mingw32-gcc", "--cc=gcc": "--cc=x86_64-w64-mingw32-gcc"}
HOME = BUILD / "wine"
PREFIX = HOME / "prefix"

# Without Mono and Gecko, Wine has nothing to download. The other two would add to the user's menus,
# and put up a dialog after a crash.
SETTINGS = {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}

needs_wine = unittest.skipUnless(
    (BUILD / "lib/cartc" / WINDOWS).exists() and shutil.which("wine"),
    "there is no runtime for Windows, or no Wine: build-tools/setup --windows")


def hold_lock(name):
    """Tests run in parallel. The lock lasts until the result is closed."""
    HOME.mkdir(exist_ok=True)
    lock = open(HOME / f"{name}.lock", "w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def start_server(env):
    """One server stays for all the tests, until it has been idle for a while. Wine's services keep
    the streams of the first program that it runs, so that one has none of a test's pipes."""
    env = {name: value for name, value in env.items() if name != "DISPLAY"}
    quietly = {"env": {**env, "HOME": str(HOME)}, "stdin": subprocess.DEVNULL, "timeout": 300,
               "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with hold_lock("server"):
        PREFIX.mkdir(exist_ok=True)
        was_running = subprocess.run(["wineserver", "-p30"], **quietly).returncode
        if not was_running:
            subprocess.run(["wine", "cmd", "/c", "exit"], check=True, **quietly)


def has_desktop():
    """It outlasts its last program by a moment, and would draw the next on the wrong display."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (b"explorer.exe" in (process / "cmdline").read_bytes()
                    and f"={PREFIX}\0".encode() in (process / "environ").read_bytes()):
                return True
    return False


def application_data():
    """What %APPDATA% names."""
    [folder] = PREFIX.glob("drive_c/users/*/AppData/Roaming")
    return folder


def borrowing(*names):
    """Keeps only these of the tests that a class inherits."""
    def narrow(case):
        inherited = {name for name in dir(case) if name.startswith("test")} - set(vars(case))
        assert inherited >= set(names), f"there is no {set(names) - inherited}"
        for name in inherited - set(names):
            setattr(case, name, None)
        return case
    return narrow


@needs_wine
class WineCase(Case):
    """`build` makes NAME.exe, and returns a script NAME that runs it. So a class that has this one
    before its other base runs that one's tests on the build for Windows."""

    def setUp(self):
        super().setUp()
        self.use_wine()

    def use_wine(self):
        self.env.update(SETTINGS)
        start_server(self.env)

    def build_for_linux(self, *argv, name="game"):
        return super().build(*argv, name=name)

    def build(self, *argv, name="game"):
        argv = [FOR_WINDOWS.get(word, word) for word in argv]
        super().build(*argv, "--target", WINDOWS, name=f"{name}.exe")
        self.use_wine()  # a long build may outlast the server, and another base may set up first
        return self.write_program(name, 'exec wine "$0.exe" "$@"')
