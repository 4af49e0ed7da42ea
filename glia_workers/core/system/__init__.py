"""Calls to the file system and to git."""
