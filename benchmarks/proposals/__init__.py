"""How well standing instructions are told from everything else that users type."""
