"""From a whole issue to the files and functions that its fix changed."""
