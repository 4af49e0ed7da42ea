"""The upgrade trial: install release 0.1.0, use it, and upgrade to this checkout."""
