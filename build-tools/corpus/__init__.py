"""The commands NAME-corpus, which compare real programs with what their original consoles showed.

runner.py is the command line that they share, and each has a module here for its own table.
"""
