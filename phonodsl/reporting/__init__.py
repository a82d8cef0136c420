"""A comparison for a reader: its summary, figures and report."""
