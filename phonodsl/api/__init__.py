"""The public functions that join the layers. `phonodsl/__init__.py` lists them all."""
