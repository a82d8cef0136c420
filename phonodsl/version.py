"""The release number, which fitted grammars and saved models record."""

VERSION = "0.2.0"
