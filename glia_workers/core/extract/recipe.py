"""The version of the way in which files are read into the index."""

# Raise it when the same bytes would give other chunks or symbols, so that scans read them again.
RECIPE = 2
