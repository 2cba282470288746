"""The means that build-tools/bench prints, from made-up timings. Nothing is timed here."""
import contextlib
import io
import sys
import unittest

from support import PROJECT

sys.path.insert(0, str(PROJECT / "build-tools" / "benchmarks"))
import kernels  # noqa: E402
import wasm4  # noqa: E402
from harness import Bench  # noqa: E402


def printed(function, timings):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        function(Bench, timings)
    return output.getvalue()


def printed_rows(function, timings):
    rows = ([cell.strip() for cell in line.split("|")[1:-1]]
            for line in printed(function, timings).splitlines() if line.startswith("|"))
    return {row[0]: row[1:] for row in rows}


class Means(unittest.TestCase):
    def test_the_tuned_kernel_is_in_no_mean_and_host_calls_in_none_of_v8s(self):
        def seconds(v8, cartc):
            return {"native": 1, "gcc": 1, "clang": 1, "V8": v8, "Wasmer": v8, "Stock wasm2c": 8,
                    "cartc": cartc, "--profile": cartc, "--fuel": cartc}

        times = {"grid": seconds(12, 4), "grid_tuned": seconds(50, 9), "host_calls": seconds(70, 1)}
        for line in ("time against native: 2.00 ", "speed against Stock wasm2c: 4.00 ",
                     "speed against V8: 3.00 "):
            self.assertIn(line, printed(kernels.print_targets, times))
        table = printed_rows(kernels.print_table, times)
        self.assertEqual(table["Geometric mean"][3:7], ["12.00", "12.00", "8.00", "2.00"])
        self.assertEqual(table["host_calls"][3:7], ["(70.00)", "(70.00)", "8.00", "1.00"])
        self.assertEqual(table["grid_tuned"][3:7], ["(50.00)", "(50.00)", "(8.00)", "(9.00)"])

    def test_the_heaviest_carts_are_the_slowest_under_cartc(self):
        speeds = {f"light{number}": {"cartc": 3200, "Peer": 25} for number in range(15)}
        speeds |= {f"heavy{number}": {"cartc": 200, "Peer": 400} for number in range(15)}
        rows = printed_rows(wasm4.print_speeds, speeds)
        self.assertEqual(rows["Geometric mean of all 30"], ["800", "100", "8.00"])
        self.assertEqual(rows["Geometric mean of the 15 heaviest"], ["200", "400", "0.50"])
        self.assertEqual(sum(name.startswith("Slower under cartc: heavy") for name in rows), 15)
