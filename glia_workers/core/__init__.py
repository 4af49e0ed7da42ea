"""The memory itself: no queue, no watcher, no front end."""
