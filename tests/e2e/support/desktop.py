"""A private X server, on which tests press real keys and look at real pixels."""
import ctypes.util
import subprocess

from PIL import ImageGrab

from support import SANITIZED, Case, needs_programs

PATIENCE = 30
needs_desktop = needs_programs("Xvfb", "xdotool")


class ClientMessage(ctypes.Structure):
    _fields_ = [("type", ctypes.c_int), ("serial", ctypes.c_ulong), ("send_event", ctypes.c_int),
                ("display", ctypes.c_void_p), ("window", ctypes.c_ulong),
                ("message_type", ctypes.c_ulong), ("format", ctypes.c_int),
                ("data", ctypes.c_ulong * 17)]


def keep_libraries_loaded(env):
    """SDL unloads these at the end, and a sanitizer would take their globals for leaks."""
    if SANITIZED:
        libraries = [ctypes.util.find_library(name) for name in ("dbus-1", "X11", "Xext")]
        env["LD_PRELOAD"] = " ".join(filter(None, libraries))
        env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"


class DesktopCase(Case):
    """`launch` starts a game, and the other methods act on its window."""

    screen = "720x540"

    def setUp(self):
        super().setUp()
        keep_libraries_loaded(self.env)
        self.start_desktop()

    def start_desktop(self):
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{self.screen}x24", "-nolisten", "tcp",
             "-noreset", "-extension", "GLX"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.env.update(DISPLAY=":" + server.stdout.readline().strip(), SDL_VIDEODRIVER="x11",
                        SDL_AUDIODRIVER="dummy", SDL_RENDER_DRIVER="software",
                        SDL_FRAMEBUFFER_ACCELERATION="0", XMODIFIERS="@im=none",
                        DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:")

    def xdotool(self, *argv):
        return self.call("xdotool", *argv, timeout=PATIENCE).stdout.strip()

    def find_window(self):
        if self.game.poll() is not None:
            self.fail(f"the game ended with {self.game.returncode}: {self.game.stderr.read()}")
        return self.call("xdotool", "search", "--onlyvisible", "--pid", self.game.pid,
                         status=None).stdout.split()

    def launch(self, *argv):
        self.game = self.spawn(*argv)
        self.window = self.wait_for(self.find_window, "the window")[0]
        self.xdotool("windowfocus", "--sync", self.window)
        self.measure()

    def measure(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        self.box = (place["X"], place["Y"],
                    place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])

    def resize(self, width, height):
        self.xdotool("windowmove", self.window, 0, 0, "windowsize", self.window, width, height)
        self.box = (0, 0, width, height)

    def picture(self):
        return ImageGrab.grab(self.box, xdisplay=self.env["DISPLAY"])

    def press_close_button(self):
        """Sends what a window manager would."""
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.env["DISPLAY"].encode()))
        message = ClientMessage(type=33, window=int(self.window), format=32,
                                message_type=xlib.XInternAtom(display, b"WM_PROTOCOLS", 0))
        message.data[0] = xlib.XInternAtom(display, b"WM_DELETE_WINDOW", 0)
        xlib.XSendEvent(display, ctypes.c_ulong(message.window), 0, ctypes.c_long(0),
                        ctypes.byref(message))
        xlib.XCloseDisplay(display)

    def close(self, status=0):
        """Closes the window, and returns the game's standard error."""
        self.press_close_button()
        errors = self.game.communicate(timeout=PATIENCE)[1]
        self.assertEqual(self.game.returncode, status, errors)
        return errors
