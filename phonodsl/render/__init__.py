"""Tables and pages as a reader sees them: plain text, LaTeX, Markdown and HTML."""
