"""The steps that methods of both families are built from."""
