"""The command line: a thin layer over the Python API.

A command imports what it needs inside its function, so that `--help` loads nothing heavy.
"""
