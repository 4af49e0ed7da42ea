"""Opening, migrating and copying SQLite databases."""
