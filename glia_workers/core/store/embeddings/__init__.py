"""The vectors that the optional embedding model makes."""
