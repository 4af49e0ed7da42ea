"""Talking to the optional language model."""
