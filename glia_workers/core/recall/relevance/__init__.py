"""Judging whether a fact is relevant to a prompt at all, on one scale for every store."""
