"""Telling whether a fact is about work on a branch, and whether this checkout has that work."""
