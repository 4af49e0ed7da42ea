"""Putting glia into coding agents' configuration, and taking it out again."""
