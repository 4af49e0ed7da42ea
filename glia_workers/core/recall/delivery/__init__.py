"""Choosing the facts that an agent is given unasked."""
