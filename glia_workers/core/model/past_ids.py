"""Telling someone who gave the id of a past hit, where a fact's is needed, what is wrong."""

import re

from glia_workers.core.model.conversation import ID_PREFIX

_COMMIT = re.compile(r"[0-9a-f]{12}|[0-9a-f]{40}|[0-9a-f]{64}")  # as a hit gives it, or whole
_ONLY_A_RECORD = "The past is a record, which can be shown but not judged or changed"


def mistaken(id: str) -> str | None:
    """Return why an id that no fact has is of no use, if it has the shape of a past hit's.

    No store is asked, so this tells nothing to a caller who may not see conversations.
    """
    if id.startswith(ID_PREFIX):
        listing = "`glia list --kind conversation` shows those that are kept"
        return f"{id!r} is a conversation's id, not a fact's. {_ONLY_A_RECORD}; {listing}"
    if _COMMIT.fullmatch(id):
        return f"{id!r} looks like a commit's id, not a fact's. {_ONLY_A_RECORD}"
    return None
