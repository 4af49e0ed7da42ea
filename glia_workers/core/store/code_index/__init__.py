"""The code index: one checkout's files, cut into chunks."""
