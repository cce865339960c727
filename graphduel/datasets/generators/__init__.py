"""Random graphs with known labels, drawn in time linear in their edges."""
