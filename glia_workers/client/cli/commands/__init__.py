"""The commands, grouped by subject. `client/cli/__init__.py` lists them."""
