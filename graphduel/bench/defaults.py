"""Defaults that the command line and the Python API share. It imports nothing, so that help stays instant."""

OUT = "results"
SUITE = "quick"
TIMEOUT_SECONDS = 1800.0
TOLERANCE = 0.01
EXPORTED_LINKS = 1000
