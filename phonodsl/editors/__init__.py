"""Grammars in other programs: highlighting for Pygments and TextMate, and a notebook magic."""
