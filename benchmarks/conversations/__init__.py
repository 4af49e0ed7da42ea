"""Finding, and reading in, real conversations."""
