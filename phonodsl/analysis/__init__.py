"""Questions about a grammar and a corpus: faults, tableaux, audits, rivals, parts of words."""
