"""Starting, tracking and stopping our own processes."""
