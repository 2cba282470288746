"""Building pages, and playing them under Node or in Chromium."""
import shutil
import subprocess
import unittest

from support import BUILD, PROJECT, Case

HEADLESS = BUILD / "lib/cartc/web/page/headless.js"
CHROMIUM = shutil.which("chromium")
HAS_NODE = bool(shutil.which("node"))

needs_web = unittest.skipUnless(
    HEADLESS.exists() and HAS_NODE, "there is no runtime for the web: build-tools/setup --web")
needs_browser = unittest.skipUnless(
    CHROMIUM and HAS_NODE and not subprocess.run(
        ["node", "-e", "require.resolve('playwright-core')"], capture_output=True).returncode,
    "there is no chromium on PATH, or no playwright-core on NODE_PATH")


class WebCase(Case):
    def page(self, *argv, name="game"):
        return self.build(*argv, "--target", "web", name=f"{name}.html")

    def verify_in_node(self, page, replay, status=0):
        result = self.call("node", HEADLESS, page, "--verify", replay, status=status)
        return result.stdout + result.stderr

    def visit(self, scenario, *argv):
        """Runs a scenario of tests/web/visit.js, and returns the lines that it prints."""
        return self.call("node", PROJECT / "tests/web/visit.js", scenario, *argv, timeout=550,
                         env={**self.env, "CARTC_CHROMIUM": CHROMIUM}).stdout.splitlines()
