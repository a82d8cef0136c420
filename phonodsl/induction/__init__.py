"""Learning constraints from a word list."""
