"""The fact store: facts, their history, and how they have been used."""
