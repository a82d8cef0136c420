"""The command line: a thin layer over the Python API.

A command imports what it needs lazily, so that `--help` loads nothing heavy.
"""
