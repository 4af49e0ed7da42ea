"""Facts and code in SQLite: schema, commits, reading, checks and backups."""
