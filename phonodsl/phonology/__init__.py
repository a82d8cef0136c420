"""The objects of the field, as immutable plain data."""
