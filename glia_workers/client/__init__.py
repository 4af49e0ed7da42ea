"""`Memory`, and the thin front ends over it."""
