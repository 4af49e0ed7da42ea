"""Learning many facts at once, with the same result as learning them one by one."""

from collections.abc import Sequence

from glia_workers.core.cognition.claims import extraction
from glia_workers.core.model.glyph_builder import generated_id
from glia_workers.core.mutations import facts
from glia_workers.core.mutations.learn import Learn
from glia_workers.core.store.facts import bulk
from glia_workers.core.store.facts.bulk import Creations, NewFact
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.system.garbage import not_collecting

_FEWEST = 64  # fewer new facts are better put into the regions that have room
_OTHERS_AT_ONCE = 200  # mutations in one commit, if each must be written by itself


@not_collecting()
def apply(store: FactStore, learns: Sequence[Learn]) -> None:
    """Give each learn its effect exactly once. Imported facts that are new are created together."""
    if len(learns) >= _FEWEST:
        with store.read() as snapshot:
            new = _new_facts(snapshot, learns)
            creations = Creations(snapshot, new) if len(new) >= _FEWEST else None
        if creations:
            with store.writing() as snapshot:
                creations.write(snapshot)
            with store.read_offline() as snapshot:
                done = bulk.applied(snapshot.connection, (learn.job for learn in learns))
            learns = [learn for learn in learns if learn.job not in done]
    for start in range(0, len(learns), _OTHERS_AT_ONCE):
        facts.apply(store, learns[start : start + _OTHERS_AT_ONCE])


def _new_facts(snapshot: FactSnapshot, learns: Sequence[Learn]) -> list[NewFact]:
    """Return the imported facts that can be created ahead of the other learns.

    The store has never had their ids and, for those that came without one, their texts. And no
    earlier learn is for the same id, or could be for the same text.
    """
    connection = snapshot.connection
    likenesses = [learn.draft.likeness for learn in learns]
    ids = [x.draft.id or generated_id(like) for x, like in zip(learns, likenesses, strict=True)]
    nameless = (like for x, like in zip(learns, likenesses, strict=True) if not x.draft.id)
    said, taken = bulk.known_likenesses(connection, nameless), bulk.known_ids(connection, ids)
    done = bulk.applied(connection, (learn.job for learn in learns))
    new: list[NewFact] = []
    put_off: set[str] = set()  # the likenesses of the learns that are left for afterwards
    for learn, id, likeness in zip(learns, ids, likenesses, strict=True):
        is_known = id in taken or likeness in (put_off if learn.draft.id else said)
        if is_known or learn.job in done or not learn.imported or learn.if_revision is not None:
            put_off.add(likeness)
        else:
            fact = learn.draft.as_fact(id)
            new.append(NewFact(learn.job, learn.stamp, fact, likeness, extraction.claims(fact)))
        taken.add(id)
        said.add(likeness)
    return new
