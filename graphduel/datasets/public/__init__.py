"""Public graphs: their catalogue, their download and their file formats."""
