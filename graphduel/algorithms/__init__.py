"""The decorators that declare an algorithm, and the built-in methods."""
