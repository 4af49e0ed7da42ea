"""The long-running processes: the watcher, the workers and their supervisor."""
