"""Scoring the glyphs that match a query."""
