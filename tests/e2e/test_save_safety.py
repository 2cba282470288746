"""Whatever happens during a save, the old one or the new one is left."""
import fcntl
import itertools
import os
import random
import signal
import subprocess
import time
import unittest

from support import CARTC, Case, needs_programs

DISK_SIZE = 1024
# Each frame loads the disk, and saves it filled with its first byte plus one.
COUNTER = f"""(module
  (import "env" "memory" (memory 1 1))
  (import "env" "diskr" (func $diskr (param i32 i32) (result i32)))
  (import "env" "diskw" (func $diskw (param i32 i32) (result i32)))
  (func (export "update")
    (drop (call $diskr (i32.const 8000) (i32.const {DISK_SIZE})))
    (memory.fill (i32.const 8000) (i32.add (i32.load8_u (i32.const 8000)) (i32.const 1))
                 (i32.const {DISK_SIZE}))
    (drop (call $diskw (i32.const 8000) (i32.const {DISK_SIZE})))))"""
PLAY = ["./game", "--headless", "--data-dir", "saves"]


def can_mount():
    return not subprocess.run("unshare -rm mount -t tmpfs none /tmp", shell=True,
                              capture_output=True).returncode


class SavingCase(Case):
    def setUp(self):
        super().setUp()
        self.build_wat(COUNTER, "--console", "wasm4", "--id", "counter")
        self.call(*PLAY, "--frames", 1)
        self.assertEqual(self.saved_count(), 1)

    def saved_count(self):
        result = self.call(*PLAY, "--frames", 0, "--export-disk", "disk")
        self.assertEqual(result.stderr, "")
        disk = self.read("disk")
        self.assertEqual(disk, disk[:1] * DISK_SIZE)
        return disk[0]

    def save_with_fault(self, system_call, fault):
        return self.strace("-e", f"trace={system_call}", "-e", f"inject={system_call}:{fault}",
                           *PLAY, "--frames", 1, status=None)


@needs_programs("strace")
class Killed(SavingCase):
    def test_before_each_system_call_that_changes_a_file(self):
        changes = []
        for system_call in "write", "fsync", "close", "/^rename":
            for number in itertools.count(1):
                before = self.saved_count()
                result = self.save_with_fault(system_call, f"signal=KILL:when={number}")
                if result.returncode != -signal.SIGKILL:
                    self.assertEqual(result.returncode, 0, result.stderr)
                    self.assertGreater(number, 1, f"a save never calls {system_call}")
                    break
                changes.append(self.saved_count() - before)
        self.assertEqual(set(changes), {0, 1})

    def test_what_it_leaves_is_removed_when_the_game_next_starts(self):
        self.save_with_fault("/^rename", "signal=KILL")
        [draft] = self.folder.glob("saves/counter/.draft-*")
        self.assertEqual(self.saved_count(), 1)
        self.assertEqual(os.listdir(draft.parent), ["game.save"])

    def test_any_writer_clears_its_folder_of_all_drafts_but_those_being_written(self):
        self.write("out/.draft-notes", "the user's")
        live = self.enterContext(self.write("out/.draft-1-0", "").open())
        fcntl.flock(live, fcntl.LOCK_EX)
        cart = self.write("other.wat", '(module (func (export "update")))')
        for argv in ([*PLAY, "--frames", 0, "--save-state", "out/file"],
                     [CARTC, "build", "-O0", "--console", "vectron", cart, "-o", "out/file"]):
            self.call(*argv)  # which fills the cache, so that later runs are all alike
            for number in itertools.count(1):
                self.strace("-e", "trace=/^rename", "-e",
                            f"inject=/^rename:signal=KILL:when={number}", *argv,
                            status=-signal.SIGKILL)
                if len(list(self.folder.glob("out/.draft-*"))) == 3:
                    break
            self.call(*argv)
            self.assertEqual(sorted(os.listdir(self.folder / "out")),
                             [".draft-1-0", ".draft-notes", "file"])

    def test_at_random_moments(self):
        moments = random.Random(9)
        for _ in range(30):
            before = self.saved_count()
            game = subprocess.Popen([*PLAY, "--frames", "1"], cwd=self.folder, env=self.env)
            time.sleep(moments.uniform(0, 0.006))
            game.kill()
            game.wait()
            self.assertIn(self.saved_count() - before, (0, 1))


class Replaced(SavingCase):
    def test_a_private_file_stays_private(self):
        save = self.folder / "saves/counter/game.save"
        save.chmod(0o600)
        self.call(*PLAY, "--frames", 1)
        self.assertEqual((self.saved_count(), save.stat().st_mode & 0o777), (2, 0o600))


class FullDisk(SavingCase):
    @needs_programs("strace")
    def test_reported_at_any_step(self):
        for system_call in "write", "fsync", "/^rename":
            with self.subTest(system_call):
                result = self.save_with_fault(system_call, "error=ENOSPC:when=1")
                count = self.saved_count()
                self.assertIn((result.returncode, count), [(4, 1), (0, 2)], result.stderr)
                self.assertIn("No space left", result.stderr)
                self.assertEqual([path.name for path in self.folder.glob("saves/counter/*")],
                                 ["game.save"])
                self.call(*PLAY, "--frames", 0, "--import-disk",
                          self.write("one", b"\1" * DISK_SIZE))

    @unittest.skipUnless(can_mount(), "this user cannot mount a small file system")
    def test_on_a_file_system_with_no_room(self):
        script = f"""set -e
            mv saves kept && mkdir saves && mount -t tmpfs -o size=64k none saves
            cp -r kept/counter saves && rm -r kept
            cat /dev/zero >saves/filler || true
            {" ".join(PLAY)} --frames 1 || echo "status $?"
            cp -r saves kept"""
        result = self.call("unshare", "-rm", "sh", "-c", script)
        self.assertEqual(result.stdout, "status 4\n")
        self.assertRegex(result.stderr, "could not be saved.*No space left")
        (self.folder / "kept").replace(self.folder / "saves")
        self.assertEqual(self.saved_count(), 1)
