"""Statistics, caveats, figures and the pages, all computed from stored results."""
