"""Exact navigation: resolving references to definitions, when someone asks."""
