"""What a learn adds to the caller's words: the time, the git state and the code.

All are fixed here, before the job is queued, so that applying it is deterministic.
"""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Draft, Fact
from glia_workers.core.mutations.learn import target
from glia_workers.core.system import git
from glia_workers.core.text import times
from glia_workers.tasks.facts import anchors, branch_work, ties
from glia_workers.tasks.pipeline.pipeline import Pipeline

_WORKING_LIFE = "24h"  # how long a working fact lasts by default


def with_provenance(
    pipeline: Pipeline, fact: Draft, scope: str, about: str | None, expires: times.Moment | None
) -> Draft:
    """Return a draft with its git state, time, expiry, anchors, ties and work filled in.

    Raise InputError if a working fact would overwrite a lasting one, or another session's.
    """
    old = pipeline.stores.facts[scope].peek(fact.id) if fact.id else None
    found: dict[str, Any] = git.head(pipeline.project.root) if scope == "project" else {}
    layer = fact.layer or (old.layer if old else None)
    was_working = old is not None and old.layer == "working"
    is_other_session = old is not None and fact.session not in (None, "", old.session)
    if old and layer == "working" and (not was_working or is_other_session):
        whose = "another session's" if was_working else "a lasting"
        raise InputError(f"{old.id!r} is {whose} fact; give the working fact another id")
    if layer == "episodic" and fact.at is None and old is None:
        found["at"] = datetime.now(UTC).isoformat()  # the same thing again is another episode
    if expires == "never" or (expires is None and was_working and layer != "working"):
        found["expires"] = ""
    elif expires or layer == "working":
        found["expires"] = times.deadline(expires or _WORKING_LIFE)
    if about:
        found |= anchors.resolve(pipeline, about, scope)
    elif about == "":
        found |= {"about": "", "anchors": []}
    elif old:  # whoever says it again means the code as it is now
        found |= anchors.current_anchor(pipeline, old)
    stated = replace(fact, **found)
    if scope != "project" or (old and old.about and not old.anchors and about is None):
        return stated  # a rule is about its globs, and no code can make it doubtful
    place = stated.about if stated.about is not None else old and old.about
    again = old or pipeline.stores.facts[scope].peek(target(stated))
    tied = replace(stated, ties=ties.tie_now(pipeline, fact.content, place or None, again) or None)
    return replace(tied, work=branch_work.entries(pipeline.stores, tied, old))


def of_confirmation(pipeline: Pipeline, fact: Fact) -> dict[str, Any]:
    """Return the `about`, `anchors` and `ties` of a fact that someone says still holds."""
    found = anchors.current_anchor(pipeline, fact)
    if fact.scope == "project":
        about = found.get("about", fact.about)
        found["ties"] = ties.tie_now(pipeline, fact.content, about, fact) or None
    return found
