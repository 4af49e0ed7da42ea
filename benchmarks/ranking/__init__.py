"""Ranking quality, beside FTS5 and bm25s."""
