"""Reporting on a memory, and repairing it."""
