"""The container, against an independent decoder, committed files and bad ones."""
import random
import shutil

from support import PROJECT, container
from support.tally import HIGHER_TONE, SCRIPT, TallyCase

VERSION_1 = PROJECT / "tests/files/version1"


class FileFormat(TallyCase):
    def make_each_kind(self):
        self.record("a.replay", "--seed", 7, "--save-state", "a.snapshot", "--data-dir", ".")
        shutil.copy(self.folder / "tally/game.save", self.folder / "a.save")

    def test_an_independent_decoder_reads_each_kind(self):
        self.make_each_kind()
        files = {}
        for kind in ["replay", "snapshot", "save"]:
            header, files[kind] = container.decode(self.read(f"a.{kind}"))
            self.assertEqual([header[key] for key in ("format", "version", "kind", "console")],
                             ["cartc", 1 if kind == "save" else 2, kind, "wasm4"])
            self.assertEqual(header["cart"].hex(), self.inspect(f"a.{kind}")["cart"])
            self.assertEqual(files[kind].pop(), ("end", {}))

        self.assertEqual(files["save"], [("save", {"data": b"\5\0\0\0"})])

        (_, snapshot), (_, page) = files["snapshot"]
        self.assertEqual((snapshot["seed"], snapshot["frame"], snapshot["pages"]), (7, 300, 1))
        self.assertEqual(container.decompress(page["data"])[0x2000], 5)

        self.assertEqual(files["replay"][0], ("start", {"seed": 7, "behaviour": 1}))
        batches = [payload for name, payload in files["replay"] if name == "frames"]
        inputs = [each for batch in batches for each in container.inputs(batch["input"])]
        self.assertEqual([i for i, each in enumerate(inputs) if each[0]], [10, 11, 12, 200, 201])
        self.assertEqual(inputs[299][4:8], bytes([80, 0, 90, 0]))
        self.assertEqual(sum(len(batch["hashes"]) for batch in batches), 4 * 300)

    def test_inspect_lists_what_happened(self):
        self.record(script="5 a\n6\n130 b", status=3)
        found = self.inspect("a.replay")
        self.assertEqual((found["title"], found["frames"]), ("Tally", 131))
        self.assertEqual([(event["frame"], event.get("tokens", event["type"]))
                          for event in found["events"]],
                         [(0, "start"), (0, "checkpoint"), (0, ""), (5, "a"), (5, "save"), (6, ""),
                          (120, "checkpoint"), (130, "b"), (130, "trap")])

    def test_unknown_keys_and_chunks_are_skipped(self):
        self.make_each_kind()
        later = {"later": [1.5, {"x": None}, -3], 9: b""}
        for name, option in [("a.replay", "--verify"), ("a.snapshot", "--load-state")]:
            header, chunks = container.decode(self.read(name))
            chunks = [chunk for kind, payload in chunks
                      for chunk in [("thumbnail", later), (kind, {**later, **payload})]]
            self.write("later", container.encode({**later, **header}, chunks))
            self.play(option, "later", "--frames", 300)
            self.assertEqual(self.inspect("later"), self.inspect(name))

    def test_the_files_of_version_1_still_open(self):
        self.assertIn("verified 300 frames",
                      self.play("--verify", VERSION_1 / "tally.replay").stdout)
        self.assertEqual(self.play("--verify", VERSION_1 / "tally.replay").stderr, "")

        self.play("--load-state", VERSION_1 / "tally.snapshot", "--frames", 280,
                  "--save-state", "resumed", script=SCRIPT)
        self.play("--frames", 300, "--save-state", "whole", "--behaviour", 0, script=SCRIPT)
        self.assertEqual(self.read("resumed"), self.read("whole"))

        self.write("tally/game.save", (VERSION_1 / "tally.save").read_bytes())
        self.play("--data-dir", ".", "--frames", 0, "--export-disk", "disk")
        self.assertEqual(self.read("disk"), b"\5\0\0\0")

    def test_what_comes_of_an_old_file_keeps_its_behaviour(self):
        self.record("resumed.replay", "--load-state", VERSION_1 / "tally.snapshot",
                    "--save-state", "resumed.snapshot")
        self.write("updated.replay", (VERSION_1 / "tally.replay").read_bytes())
        self.cartc("test", "-O0", self.cart(HIGHER_TONE, "new"), "updated.replay", "--update")
        self.record("new.replay", "--save-state", "new.snapshot")
        for name, version, behaviour in [("resumed.replay", 2, 0), ("resumed.snapshot", 1, 0),
                                         ("updated.replay", 2, 0), ("new.replay", 2, 1),
                                         ("new.snapshot", 2, 1)]:
            found = self.inspect(name)
            self.assertEqual((found["version"], found["behaviour"]), (version, behaviour), name)
        self.assertIn("--frames 300 --behaviour 0",
                      self.cartc("inspect", "--script", "updated.replay").stdout)

    def test_a_bad_file_gets_status_2_and_its_cause(self):
        self.make_each_kind()
        good = self.read("a.replay")
        header, chunks = container.decode(good)
        start = container.encode(header, chunks[:2])
        for contents, cause in [
            (b"", "the file is empty"),
            (self.read("tally.wasm"), "it is not a replay, snapshot or saved game"),
            (random.Random(1).randbytes(5000), "it is not a replay"),
            (good[:20], "cut short"),
            (good[:-200] + bytes([good[-200] ^ 1]) + good[-199:], "fails its checksum"),
            (good + b"\0", "more after its end"),
            (container.encode({"format": "cartc", "version": 3}, []), "version 3, newer than"),
            (container.encode(header, [("start", {"seed": 0, "behaviour": 2}), *chunks[1:]]),
             "made under behaviour 2, newer than the 1 that this release knows"),
            (container.encode(header, chunks[:3] + chunks[4:]), "frames are missing"),
            (container.encode(header, chunks[1:]), "'boot' is out of place"),
            (start + b"\x83\x64note\xd8\x18\x5b" + b"\x7f" * 8, "larger than the limit of 64 MiB"),
        ]:
            with self.subTest(cause):
                self.write("bad", contents)
                self.assertIn(cause, self.play("--verify", "bad", status=2).stderr)
                result = self.cartc("inspect", "bad", status=2)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")
        self.write("bad", container.encode({**header, "console": "grid"}, chunks))
        for options, cause in [(["--verify", "bad"], "it is for the grid console"),
                               (["--verify", "a.save"], "it is a saved game, not a replay"),
                               (["--load-state", "a.replay"], "it is a replay, not a snapshot"),
                               (["--verify", "/proc/self/mem"], "the file cannot be read"),
                               (["--verify", "."], "it is a folder")]:
            self.assertIn(cause, self.play(*options, status=2).stderr)
