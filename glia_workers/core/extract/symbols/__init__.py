"""Reading a parsed file's definitions, imports and references, by family of languages."""
