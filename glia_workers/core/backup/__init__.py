"""Backups of the facts: the file format, taking and keeping them, and restoring."""
