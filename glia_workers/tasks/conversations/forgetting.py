"""Forgetting conversations for good."""

from collections.abc import Sequence

from glia_workers.core.errors import InputError
from glia_workers.core.recall.past.conversations import pages
from glia_workers.tasks.conversations import reading_in
from glia_workers.tasks.facts.amend import Forgotten
from glia_workers.tasks.jobs import conversations
from glia_workers.tasks.pipeline.pipeline import Pipeline


def forget(pipeline: Pipeline, names: Sequence[str], *, every: bool) -> Forgotten:
    """Erase these conversations, or all. The result lists the clients' files that still have them.

    Raise InputError, and forget nothing, if a name is no conversation's.
    """
    stores = pipeline.stores
    if stores.conversation_backups.lost() or pipeline.project.queue.exists():
        pipeline.initialise()
        stores.conversation_backups.bring_back()
        reading_in.finish_queued(pipeline)  # or what is queued would arrive afterwards
    found = dict.fromkeys(names, "")
    sources: list[str] = []
    if stores.conversations.exists():
        with stores.conversations.read() as snapshot:
            for name in names:
                if conversation := pages.locate(snapshot, name):
                    found[name] = conversation.id
            found |= {each.id: each.id for each in (snapshot.conversations() if every else ())}
            sources = snapshot.sources_of(found.values())
    if unknown := [name for name, id in found.items() if not id]:
        listing = "`glia list --kind conversation` shows their ids"
        raise InputError(f"there is no conversation {unknown[0]!r}; {listing}")
    if ids := list(dict.fromkeys(found.values())):
        pipeline.initialise()
        pipeline.queue.put([job := conversations.forget_job(ids)], hold=True)
        if error := pipeline.queue.run([job]):
            raise error
    return Forgotten(ids, sources)
