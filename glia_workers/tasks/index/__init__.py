"""Finding the files that need indexing."""
