"""Exact violation counts, normalisers, expectations and weights."""
