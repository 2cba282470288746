#!/usr/bin/python3 -B
"""Runs the named test classes; the exit status tells CTest if any case was skipped."""
import sys
import unittest

SKIPPED = 77

result = unittest.main(module=None, exit=False, verbosity=2).result
if not result.wasSuccessful() or not (result.testsRun or result.skipped):
    sys.exit(1)
sys.exit(SKIPPED if result.skipped else 0)
