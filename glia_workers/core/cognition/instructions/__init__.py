"""Finding the standing instructions in what a user typed, and telling when two say the same."""
