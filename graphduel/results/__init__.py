"""What a run leaves: typed records, the store that holds them, and its migrations."""
