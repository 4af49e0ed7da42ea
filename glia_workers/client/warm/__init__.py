"""The private channel over which hooks and commands reach a warm process."""
