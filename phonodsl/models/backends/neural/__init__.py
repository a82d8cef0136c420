"""The back ends that need PyTorch. Nothing outside this folder imports it."""
