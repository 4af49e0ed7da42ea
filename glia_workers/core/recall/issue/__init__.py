"""Finds the code that a pasted issue is about: first the files, then the definitions in them."""
