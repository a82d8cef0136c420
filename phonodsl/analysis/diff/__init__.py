"""How two grammars differ."""
