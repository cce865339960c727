"""Formats that list nodes and edges. Each reader gives a `Listing`."""
