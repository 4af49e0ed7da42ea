"""The fault harness: break a running `glia up` in every way we can, then audit it."""
