"""What the neural methods are built from. Only these modules import PyTorch."""
