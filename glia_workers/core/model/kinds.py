"""The kinds of hit that a recall can return."""

PAST_KINDS = ("commit", "conversation")  # records of what happened, which may no longer hold
KINDS = ("fact", "code", *PAST_KINDS)
