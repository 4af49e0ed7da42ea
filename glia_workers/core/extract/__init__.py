"""Which files belong to a project, and the chunks and relationships in each."""
