"""The models other than grammars, one kind a module."""
