"""Finding a project, its state on disk, and its settings."""
