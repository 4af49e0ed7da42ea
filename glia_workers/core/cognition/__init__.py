"""Pure functions by which a memory learns from use, notices contradictions and ages."""
