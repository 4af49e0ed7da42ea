"""Team mode: a project's facts on a PostgreSQL server, and a replica of them on each machine."""
