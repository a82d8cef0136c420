"""The grammars and data sets that can be asked for by name."""
