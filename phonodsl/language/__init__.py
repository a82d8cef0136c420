"""The `.phon` language: text in, `Specification` out, and edits that keep the author's layout.

One file for each pass. `parser` reads text into a `syntax` tree; `includes` adds the declarations
of other files; `inventories` builds the segments and features; `scope` looks names up; `terms` and
`expansion` turn patterns into plain regular expressions; `reader` runs them all.
"""
