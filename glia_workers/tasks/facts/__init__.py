"""Turning a change to a fact into jobs."""
