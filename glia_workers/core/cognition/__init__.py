"""How a memory learns from use, notices contradictions and ages. Pure functions, all of it."""
