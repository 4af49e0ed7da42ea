"""Storing jobs, leasing them, and recording how each ended."""
