"""Optional: a sentence-embedding model, so that recall knows what words mean."""
