"""Real coding agents, run end to end against a scripted model on loopback."""
