"""Statistics, duels and caveats, as numbers. The reports put them into words."""
