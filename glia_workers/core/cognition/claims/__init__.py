"""From English sentences to claims, by conservative rules: a false alarm is worse than a miss."""
