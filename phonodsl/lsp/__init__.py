"""The language server. `server` speaks the protocol, and each other file answers one question."""
