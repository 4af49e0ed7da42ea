"""Backups of the facts: the file format, taking and keeping them, restoring and repairing."""
