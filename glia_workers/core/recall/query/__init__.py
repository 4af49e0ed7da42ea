"""Parsing a query and its filters."""
