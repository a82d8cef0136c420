"""`init`: from a raw word list to a grammar with segments, features and classes."""
