"""The values that everything else passes around: facts, chunks and glyphs."""
