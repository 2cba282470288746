#!/usr/bin/python3 -B
"""Runs the named test classes. CTest is told of a skip only if no case ran.

Each case that was skipped gets a line in the file that CARTC_SKIPPED names, if it names one.
"""
import os
import sys
import unittest

SKIPPED = 77


class Result(unittest.TextTestResult):
    has_passed_any = False

    def addSuccess(self, test):
        super().addSuccess(test)
        self.has_passed_any = True


class Runner(unittest.TextTestRunner):
    resultclass = Result


result = unittest.main(module=None, exit=False, verbosity=2, testRunner=Runner).result
with open(os.environ.get("CARTC_SKIPPED", os.devnull), "a") as skipped:
    skipped.writelines(f"{test.id()}: {reason}\n" for test, reason in result.skipped)
if not result.wasSuccessful() or not (result.has_passed_any or result.skipped):
    sys.exit(1)
sys.exit(0 if result.has_passed_any else SKIPPED)
