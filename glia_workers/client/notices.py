"""What anyone should be told about the state of a memory before they use it."""

from contextlib import suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.exchange import brain
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.stores import Stores

_OLD_INDEX = "an earlier release made this index; run `glia scan` to add commits and callers"
_SERVER_UPGRADED = (
    "the team's server now has this release's format; "
    "teammates cannot share facts through it until they upgrade glia too"
)


def notices(stores: Stores, *, writing: bool) -> list[Note]:
    """Say which facts are missing and, unless the caller is about to write, if a scan is needed."""
    project, store = stores.project, stores.facts["project"]
    if fault := store.first_fault():
        from glia_workers.tasks.admin import status  # a recall otherwise needs nothing of `tasks`

        missing = "The project's facts are those that this machine last saw"
        with store.read_offline() as snapshot:
            if not snapshot.stamp:
                missing = "The project's facts are missing, as this machine has no copy of them"
        if waiting := status.undelivered(project):
            missing += f", without the changes that wait in its queue ({waiting:,})"
        texts = [f"{fault}. {missing}"]
    else:
        texts = stores.hidden_notes()
    notes = [Note(text, NoteCode.FACTS_MISSING) for text in texts + stores.lost_notes()]
    if lost := stores.lost_conversations_note():
        notes.append(Note(lost))
    if store.has_upgraded_server:
        notes.append(Note(_SERVER_UPGRADED))
    if writing:
        return notes
    if not notes and not stores.index.exists() and not store.exists():
        then = (
            f" and load {brain.location(project).name}"
            if brain.exists(project)
            else ", or `glia learn`"
        )
        text = f"{project.root} has no memory yet; run `glia scan` to index it{then}"
        return [Note(text, NoteCode.SCAN_NEEDED)]
    if brain.exists(project) and not brain.is_merged(project, store.epoch()):
        name = brain.location(project).name
        notes.append(Note(f"{name} is not merged yet; run `glia scan`", NoteCode.SCAN_NEEDED))
    elif _has_old_index(stores):
        notes.append(Note(_OLD_INDEX, NoteCode.SCAN_NEEDED))
    return notes


def _has_old_index(stores: Stores) -> bool:
    """Return whether release 0.1.0 made the index, and nothing has written to it since."""
    with suppress(GliaError):  # whatever reads it next reports that
        if stores.index.exists():
            with stores.index.read() as index:
                return not index.has_symbols
    return False
