"""The networks, which need PyTorch."""
