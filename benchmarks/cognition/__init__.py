"""Each mechanism of `core/cognition`, on and off."""
