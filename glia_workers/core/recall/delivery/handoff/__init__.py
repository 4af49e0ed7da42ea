"""The hand-off: where the last conversation on this branch stopped. `outline` is the way in."""
