"""The Python package, its pages and its example."""
import importlib.util
import os
import re
import shutil
import sys
import unittest

from support import BUILD, CARTC, PROJECT, Case
from support.embedding import PROGRAMS, in_other_programs

PACKAGE = PROJECT / "runtime/embed/python"
WITH_GYMNASIUM = os.environ.get("CARTC_GYMNASIUM_PYTHON")
EXAMPLES = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(), re.S)


@in_other_programs
class PythonCase(Case):
    def setUp(self):
        super().setUp()
        self.env.update(PYTHONPATH=str(PACKAGE), CARTC=str(CARTC), PYTHONDONTWRITEBYTECODE="1")


@unittest.skipUnless(importlib.util.find_spec("numpy"), "NumPy is not installed")
class WithNumPy(PythonCase):
    def test_games(self):
        self.call(sys.executable, PROGRAMS / "python_cases.py", "Games")

    def test_the_game_in_the_docs(self):
        shutil.copy(BUILD / "outbreak.wasm", self.folder)
        self.assertIn(" is next", self.call(sys.executable, "-c", EXAMPLES[1]).stdout)


@unittest.skipUnless(WITH_GYMNASIUM, "CARTC_GYMNASIUM_PYTHON is not set")
class WithGymnasium(PythonCase):
    def test_environments(self):
        self.call(WITH_GYMNASIUM, PROGRAMS / "python_cases.py", "Environments")

    def test_a_batch_that_failed_or_is_left_open_ends_quietly(self):
        self.write("open.py", f"""import cartc, contextlib, os
with contextlib.suppress(cartc.Error):
    cartc.VectorEnv("absent.wasm", 2)
os.kept = cartc.VectorEnv({str(BUILD / "owlets.wasm")!r}, 2, threads=2, build_options=["-O0"])
os.kept.reset()""")
        self.assertEqual(self.call(WITH_GYMNASIUM, "open.py").stderr, "")

    def test_the_example_learns_and_leaves_a_replay(self):
        self.cartc("new", "coins", "--console", "wasm4")
        said = self.call(WITH_GYMNASIUM, PROJECT / "docs/examples/learn.py", "coins").stdout
        at_random, learnt = map(float, re.findall(r"([\d.]+) coins", said))
        self.assertLess(at_random, 1)
        self.assertGreater(learnt, 10)
        self.write("learnt.checks", "at end: score > 10")
        self.call(WITH_GYMNASIUM, "-c", EXAMPLES[0])
        result = self.cartc("test", "coins/coins.wasm", "learnt.replay", "episode.replay")
        self.assertIn("2 passed", result.stdout)

    def test_pip_installs_it_from_its_folder(self):
        shutil.copytree(PACKAGE, self.folder / "source")
        self.call(WITH_GYMNASIUM, "-m", "pip", "install", "--no-index", "--no-build-isolation",
                  "--no-deps", "--disable-pip-version-check", "--target", "site", "./source")
        [metadata] = self.folder.glob("site/cartc-*.dist-info/METADATA")
        self.assertEqual(re.findall(r"^Requires-Dist: ([^;\n]*)$", metadata.read_text(), re.M),
                         ["numpy"])
        version = self.cartc("--version").stdout.split()[1]
        self.assertIn(f"Version: {version}\n", metadata.read_text())
        env = {**self.env, "PYTHONPATH": "site", "CARTC": "", "PATH": f"{BUILD}:{self.env['PATH']}"}
        script = f"import cartc; print(cartc.Env({str(BUILD / 'owlets.wasm')!r}).reset()[0].shape)"
        self.assertEqual(self.call(WITH_GYMNASIUM, "-c", script, env=env).stdout, "(160, 160, 3)\n")
