"""Runs the planned jobs in worker processes, within their limits."""
