"""From a query to hits, read-only."""
