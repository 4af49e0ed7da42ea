"""Facts and code in SQLite: schema, commits, reading and checks."""
