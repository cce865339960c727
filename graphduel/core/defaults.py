"""Defaults that the command line and the Python API share. It imports nothing, so that help stays instant."""

OUT = "results"
SUITE = "quick"
TIMEOUT_SECONDS = 1800.0
TOLERANCE = 0.01
EXPORTED_LINKS = 1000
MARGIN = 0.01
AUTO = "auto"
"""In place of a number of seeds: as many as the verdicts need."""
