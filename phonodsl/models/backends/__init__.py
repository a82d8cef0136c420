"""What the models in `kinds/` are built from."""
