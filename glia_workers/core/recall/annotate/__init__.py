"""Marking hits as stale, conflicting or out of date, when they are read."""
