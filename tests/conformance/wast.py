"""Turns a .wast file into modules and a list of commands, in the form that wast2json gives them."""
import json
import re
import struct
import subprocess
from pathlib import Path

FEATURES = ["--enable-tail-call", "--enable-exceptions", "--enable-multi-memory"]
TOKEN = re.compile(r';;[^\n]*|\(;.*?;\)|"(?:\\.|[^"\\])*"|[()]|[^\s()";]+', re.DOTALL)


def assemble(paths):
    """Writes a .wasm file beside each .wat file."""
    subprocess.run(["node", Path(__file__).with_name("assemble.js"), *paths], check=True)


class Form(list):
    """What is between two parentheses, with its `text` and `line`."""


def parse(text):
    forms, starts = [Form()], []
    for token in TOKEN.finditer(text):
        if token[0] == "(":
            forms.append(Form())
            starts.append(token.start())
        elif token[0] == ")":
            form, start = forms.pop(), starts.pop()
            form.text, form.line = text[start:token.end()], text.count("\n", 0, start) + 1
            forms[-1].append(form)
        elif not token[0].startswith((";;", "(;")):
            forms[-1].append(token[0])
    return forms[0]


def value_of(form):
    kind, _, rest = form[0].partition(".")
    if kind == "ref" and len(form) == 1:
        return {"type": "kind", "value": rest}
    if kind == "ref":
        return {"type": "ref", "value": "null" if rest == "null" else form[1]}
    word = form[1].replace("_", "")
    if kind[0] == "i":
        return {"type": kind, "value": str(int(word, 16 if "x" in word else 10))}
    number = float.fromhex(word) if "x" in word else float(word)
    bits = struct.pack("<f" if kind == "f32" else "<d", number)
    return {"type": kind, "value": str(int.from_bytes(bits, "little"))}


def name_in(form):
    return next((word for word in form[1:3] if isinstance(word, str) and word[0] == "$"), None)


def action_of(form):
    at = 2 if name_in(form) else 1
    return {"module": name_in(form), "field": form[at][1:-1],
            "args": [value_of(argument) for argument in form[at + 1:]]}


def module_of(form, folder):
    if "quote" in form:
        return {"module_type": "text"}
    (folder / f"{form.line}.wat").write_text(form.text)
    return {"name": name_in(form), "filename": f"{form.line}.wasm"}


def command_of(form, folder):
    kind = form[0]
    if kind == "module":
        return {"type": kind, **module_of(form, folder)}
    if kind == "register":
        return {"type": kind, "as": form[1][1:-1], "name": name_in(form)}
    if kind == "invoke":
        return {"type": "action", "action": action_of(form)}
    if kind == "assert_return":
        return {"type": kind, "action": action_of(form[1]),
                "expected": [value_of(result) for result in form[2:]]}
    text = {"text": form[2][1:-1]} if len(form) > 2 else {}
    if form[1][0] != "module":
        return {"type": kind, "action": action_of(form[1]), **text}
    kind = "assert_uninstantiable" if kind == "assert_trap" else kind
    return {"type": kind, **module_of(form[1], folder), **text}


def convert(path, folder):
    """The commands. wast2json reads all but the newest features, and alone reads the oldest."""
    if not subprocess.run(["wast2json", "--no-check", *FEATURES, path.resolve(), "-o", "all.json"],
                          cwd=folder, stderr=subprocess.DEVNULL).returncode:
        return json.loads((folder / "all.json").read_text())["commands"]
    commands = [{"line": form.line, **command_of(form, folder)} for form in parse(path.read_text())]
    assemble(folder.glob("*.wat"))
    return commands
