"""Suites, planning, workers, the store, the gate and the command line."""
