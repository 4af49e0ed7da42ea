"""Tying a fact to the code that it speaks of, and doubting it when that code changes."""
