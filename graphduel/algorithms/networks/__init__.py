"""The PyTorch side of the neural methods, imported only by a run that trains one."""
