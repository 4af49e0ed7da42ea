"""What is built from hits or facts: contexts, lists, pages and answers."""
