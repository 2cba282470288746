"""One Vectron cart that does many things, so that many tests can share a build."""
import re

from support import Case

BUTTONS = "a b start select up down left right".split()

# AssemblyScript's trace is the shortest way to print a number.
TRACE = '(import "env" "trace" (func $trace (param i32 i32 f64 f64 f64 f64 f64)))'
SAY = """(func $say (param i32)
  (call $trace (i32.const 0) (i32.const 1) (f64.convert_i32_s (local.get 0))
               (f64.const 0) (f64.const 0) (f64.const 0) (f64.const 0)))"""


def numbers_said(result):
    return [int(number) for number in re.findall(r"^ (-?\d+)$", result.stderr, re.MULTILINE)]


class ScenesCase(Case):
    """Each of `scenes` is the body of a function of that name. The buttons choose which runs."""

    imports = definitions = ""
    scenes = {}

    def source(self):
        functions = "\n".join(f"(func ${name} {body})" for name, body in self.scenes.items())
        return f"""(module {TRACE} (import "env" "getInput" (func $buttons (result i32)))
          {self.imports}
          (table $scenes funcref (elem $idle {" ".join(f"${name}" for name in self.scenes)}))
          (func $idle) {SAY} {self.definitions}
          {functions}
          (func (export "update") (call_indirect $scenes (call $buttons))))"""

    def make(self, *options, name="game"):
        self.game = self.build_wat(self.source(), "--console=vectron", *options, name=name)

    def script(self, *names):
        """Frames 0 and 1 are idle; then each scene has a frame."""
        numbers = [list(self.scenes).index(name) + 1 for name in names]
        return self.write("scenes.input", "".join(
            f"{frame} {' '.join(name for i, name in enumerate(BUTTONS) if number >> i & 1)}\n"
            for frame, number in enumerate(numbers, 2)))

    def play(self, *names, options=(), status=0):
        return self.call(self.game, "--headless", "--input", self.script(*names), *options,
                         status=status)

    def said(self, *names, options=()):
        return numbers_said(self.play(*names, options=options))

    def assert_trap(self, scene, kind, function=None):
        message = self.play(scene, status=3).stderr.splitlines()[-2]
        self.assertRegex(message, rf"\bframe 2\b.*{kind}.* in function {function or scene}$")
