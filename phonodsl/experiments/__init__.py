"""Many models, corpora, seeds and folds from one file, and the papers' experiments."""
