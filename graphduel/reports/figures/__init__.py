"""The figures. Drawing libraries are imported inside the functions that draw, which often need not run."""
