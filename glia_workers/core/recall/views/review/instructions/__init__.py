"""Checking instruction files for what the repository once had. `lines` is the outline."""
