"""Reads conversations in, and forgets them."""
