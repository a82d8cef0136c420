"""Everything that scores words: grammars and the other back ends."""
