"""Deterministic changes, prepared from a snapshot without any lock."""
