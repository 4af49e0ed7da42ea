"""Decoding and redacting text, and parsing dates."""
