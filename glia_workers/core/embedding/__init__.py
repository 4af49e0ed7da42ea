"""An optional sentence-embedding model, which lets recall match by meaning."""
