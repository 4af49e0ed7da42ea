"""Finds commits and conversations, which are the project's past."""
