"""How build-tools/setup chooses, patches and caches sources, against a mirror in a folder."""
import hashlib
import io
import tarfile

from support import PROJECT, Case, needs_programs
from support.shipping import LIBRARY_HOME, NATIVE, needs_built_libraries

PATCH = "--- a/toy.c\n+++ b/toy.c\n@@ -1 +1 @@\n-int faulty;\n+int mended;\n"
SCRIPT = """set -euo pipefail
source build-tools/shell/build.sh
source build-tools/shell/libraries.sh
scratch=$(mktemp -d -p "$HERE")
mkdir -p "$scratch/source-lists/sources"
echo "deb-src [trusted=yes] copy:$HERE/mirror ./" >"$scratch/source-lists/sources/toy.list"
private_apt "$scratch/source-lists" apt-get update
prepare_glibc() { :; }
libraries=(toy other)
build_toy() { unpack_source toy; compile libtoy.a toy.c; record COPYING LICENSE; }
build_other() { echo "%s" >"$result/note"; }
prepare_target "$(uname -m)-linux-gnu"
echo "failed: ${failed[*]}"
"""


def tar_of(files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as contents:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            contents.addfile(member, io.BytesIO(text.encode()))
    return archive.getvalue()


@needs_programs("apt-get", "patch", f"{NATIVE}-gcc")
class Sources(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "home").mkdir()
        self.env.update(HERE=str(self.folder), CARTC_LIBRARY_HOME=str(self.folder / "home"))
        self.toy = self.folder / "home" / NATIVE / "toy"
        index = ""
        for version in "1.9", "1.10", "1.11":
            files = {f"toy_{version}.orig.tar.gz":
                     tar_of({"toy/toy.c": "int faulty;\n", "toy/LICENSE": f"Terms of {version}"}),
                     f"toy_{version}-1.debian.tar.gz":
                     tar_of({"debian/patches/series": "# Security\nmend",
                             "debian/patches/mend": PATCH})}
            index += f"Package: toy\nBinary: toy\nVersion: {version}-1\nDirectory: .\n"
            index += "Checksums-Sha256:\n"
            for name, contents in files.items():
                self.write(f"mirror/{name}", contents)
                index += f" {hashlib.sha256(contents).hexdigest()} {len(contents)} {name}\n"
            index += "\n"
        self.write("mirror/Sources", index)

    def lose(self, pattern):
        for path in self.folder.glob(f"mirror/{pattern}"):
            path.unlink()

    def set_up(self, note="first"):
        return self.call("bash", "-c", SCRIPT % note, cwd=PROJECT)

    def assert_built(self, version, symbol):
        self.assertEqual((self.toy / "version.txt").read_text(), f"{version}\n")
        self.assertEqual((self.toy / "licence.txt").read_text(), f"Terms of {version[:4]}")
        self.assertIn(symbol, self.call("nm", self.toy / "lib/libtoy.a").stdout)

    def test_takes_the_newest_that_comes_with_its_patches(self):
        self.lose("toy_1.11-1.debian*")
        self.set_up()
        self.assert_built("1.10-1, with Debian's patches", "mended")

    def test_failing_that_takes_the_newest_that_comes_at_all(self):
        self.lose("*.debian*")
        self.set_up()
        self.assert_built("1.11, as its authors released it", "faulty")

    def test_passes_over_a_file_that_is_not_as_listed(self):
        self.write("mirror/toy_1.11.orig.tar.gz", tar_of({"toy/toy.c": "int other;\n"}))
        self.set_up()
        self.assert_built("1.10-1, with Debian's patches", "mended")

    def test_a_library_with_no_source_is_named_and_the_rest_are_built(self):
        self.lose("*.orig*")
        result = self.set_up()
        self.assertIn("The mirror has no source of toy", result.stderr)
        self.assertTrue(result.stdout.endswith(f"Building other for {NATIVE}\nfailed: toy\n"))
        self.assertFalse(self.toy.exists())

    def test_builds_again_only_what_has_changed(self):
        self.assertIn(f"Building toy for {NATIVE}\n", self.set_up().stdout)
        self.assertEqual(self.set_up().stdout, "failed: \n")
        self.assertEqual(self.set_up("second").stdout, f"Building other for {NATIVE}\nfailed: \n")


class Fallback(Case):
    def test_with_nothing_built_the_systems_libraries_are_used(self):
        said = self.call("cmake", "-S", PROJECT, "-B", "build", "-DCARTC_RUNTIME_ONLY=ON",
                         f"-DCARTC_LIBRARY_HOME={self.folder}/nothing").stdout
        self.assertIn("has not built libcbor, so games will use /usr/", said)
        runtime = self.folder / "build/lib/cartc" / NATIVE
        self.assertTrue(list(runtime.glob("window/libSDL2*.so.*")))
        self.assertIn("Pavel Kalvoda", (runtime / "licences/libcbor.txt").read_text())
        self.assertFalse((runtime / "glibc").exists())


@needs_built_libraries
class Built(Case):
    def test_every_library_can_go_into_a_shared_one(self):
        archives = sorted((LIBRARY_HOME / NATIVE).glob("*/lib/lib*.a"))
        archives = [path for path in archives if (path.parents[1] / "licence.txt").exists()]
        if not archives:
            self.skipTest("build-tools/setup has built no library")
        self.call("cc", "-shared", "-Wl,-z,text,--whole-archive", *archives,
                  "-Wl,--no-whole-archive", "-o", "all.so")
