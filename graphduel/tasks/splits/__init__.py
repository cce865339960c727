"""Who is held out. Algorithms never import this."""
