"""From what a call asks for to the runs that answer it."""
