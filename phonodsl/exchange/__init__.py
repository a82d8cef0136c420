"""Grammars from other programs, and for other programs and for papers."""
