"""Graphs and datasets: the catalogue, generators and readers of files."""
