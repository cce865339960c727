"""Users' code: finding it, loading it, sending it to workers, and knowing when it has changed."""
