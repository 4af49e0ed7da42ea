"""The search index, which both stores keep in the same way."""
