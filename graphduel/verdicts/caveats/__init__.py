"""Reasons to doubt a verdict, each computed from the run by one small rule."""
