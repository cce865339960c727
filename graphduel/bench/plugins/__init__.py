"""Users' code: loading it, shipping it to workers, starting it and checking it."""
