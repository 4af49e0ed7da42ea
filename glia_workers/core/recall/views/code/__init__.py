"""What `show` gives for a file or a definition."""
