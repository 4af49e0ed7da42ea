"""Holds a checkout's commits."""
