"""build-tools/check-order, which the linter runs."""
import sys

from support import PROJECT, Case


class Order(Case):
    def check(self, files, status):
        for name, included in files.items():
            self.write(name, f'#include "{included}"\n' if included else "")
        script = PROJECT / "build-tools" / "check-order"
        return self.call(sys.executable, script, self.folder, status=status).stderr

    def test_earlier_folders_may_be_included(self):
        self.check({"runtime/base/text.h": None, "compiler/wasm/read.h": "base/text.h",
                    "compiler/pipeline.c": "wasm/read.h"}, 0)

    def test_each_fault_is_named(self):
        report = self.check({
            "runtime/player/run.h": None, "runtime/base/log.c": "player/run.h",
            "compiler/native/link.h": "player/run.h", "compiler/game/design.c": "../native/link.h",
            "runtime/consoles/a/a.h": None, "runtime/consoles/b/b.c": "consoles/a/a.h",
            "compiler/stray.c": None}, 1)
        self.assertEqual(report.splitlines(), [
            "compiler/game/design.c:1: includes compiler/native/link.h, but compiler/native comes "
            "after compiler/game",
            "compiler/native/link.h:1: includes runtime/player/run.h, but the compiler does not "
            "use runtime/player",
            "compiler/stray.c: its folder has no place in the order; see build-tools/check-order",
            "runtime/base/log.c:1: includes runtime/player/run.h, but runtime/player comes after "
            "runtime/base",
            "runtime/consoles/b/b.c:1: includes runtime/consoles/a/a.h, but only a console itself "
            "uses its folder"])
