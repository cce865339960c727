"""Numba loops for the steps that no library does fast, each behind a plain function."""
