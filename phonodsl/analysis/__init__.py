"""Questions about a grammar: its faults, its tableaux, its fit to a corpus, and its rivals."""
