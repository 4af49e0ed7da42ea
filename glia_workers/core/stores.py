"""The stores that one project reads and writes, and the backups of its facts."""

import os
import shlex
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.conversations import ConversationBackups
from glia_workers.core.backup.shelf import BEFORE_MIGRATION, Shelf
from glia_workers.core.errors import AmbiguousIdError, GliaError, InputError, UnknownFactError
from glia_workers.core.model import past_ids
from glia_workers.core.model.fact import Draft, Fact
from glia_workers.core.project.paths import SCOPES, STATE_FOLDER, Project, require_scope, scope_flag
from glia_workers.core.project.team_settings import FOLDERS
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.store.conversations.store import ConversationStore
from glia_workers.core.store.embeddings.vectors import Vectors
from glia_workers.core.store.facts.records import Version
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.system import files

if TYPE_CHECKING:
    from glia_workers.core.store.deliveries import DeliveryLog

_COMPARED_EVENTS = 10  # of a hidden store's latest, which are looked for in the visible one
_SHORTEST_START = 4  # characters of an id that can stand for all of it
_LISTED_IDS = 10  # of those that start alike, in a message


class Stores:
    """One project's code index, embeddings, and a fact store and backup shelf for each scope."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.index = Index(project.index)
        self.commits = CommitIndex(project.commits)
        self.vectors = Vectors(project.vectors)
        self.conversations = ConversationStore(project.conversations)
        self.conversation_backups = ConversationBackups(
            self.conversations, project.conversation_backups
        )
        self.shelves = {scope: Shelf(project.backups(scope), scope) for scope in SCOPES}
        self.facts = {
            scope: FactStore(
                project.store(scope), scope, partial(shelf.take, reason=BEFORE_MIGRATION)
            )
            for scope, shelf in self.shelves.items()
        }
        self._delivery_logs: dict[Path, DeliveryLog] = {}
        # The file stats at the last look for a store with hidden facts, and the one that it found.
        self._hidden: tuple[object, Path | None] = (None, None)
        if project.team:
            from glia_workers.core.team import store

            self.facts["project"] = store.TeamStore(project, self.shelves["project"])

    @property
    def deliveries(self) -> "DeliveryLog":
        """The delivery log, whose place changes when the project gets a memory."""
        from glia_workers.core.store.deliveries import DeliveryLog  # a recall need not load it

        path = self.project.deliveries
        return self._delivery_logs.get(path) or self._delivery_logs.setdefault(
            path, DeliveryLog(path)
        )

    def existing_facts(self) -> list[FactStore]:
        """Return the fact stores that have been created."""
        return [store for store in self.facts.values() if store.exists()]

    def set_heartbeat(self, beat: Callable[[], object]) -> None:
        """Have `beat` called during downloads, which can outlast the silence allowed a process."""
        self.facts["project"].heartbeat = beat

    def is_offline(self) -> bool:
        """Return whether the team's server is out of reach, so that its jobs must wait."""
        return not self.facts["project"].is_reachable()

    def require_reachable(self, scopes: Iterable[str]) -> None:
        """Raise unless these stores are current, for a change that must not wait in the queue."""
        for scope in set(scopes):
            try:
                self.facts[scope].require_current()
            except GliaError as error:
                raise type(error)(f"nothing was changed: {error}") from error

    def activity(self) -> list[tuple[int, int]]:
        """Return a value that changes whenever any store is written to, without opening one."""
        return _file_stats(*map(self.project.store, SCOPES), self.index.path, self.vectors.path)

    def locate(
        self, id: str, scope: str | None, *, live: bool = True, whole_id: bool = False
    ) -> Version:
        """Find a fact in one scope, or else in the project and then globally.

        Unless `whole_id` is set, the start of an id will do if no fact has it as its whole id. A
        live fact is preferred. Raise InputError if there is none, or if it was forgotten and
        `live` is set.
        """
        id = id.encode(errors="replace").decode()
        exact: list[Version] = []
        longer: list[Version] = []
        for store in self.existing_facts():
            if scope is None or require_scope(scope) == store.scope:
                with store.read() as snapshot:
                    if version := snapshot.version(id):
                        exact.append(version)
                    elif not whole_id and len(id) >= _SHORTEST_START:
                        longer += snapshot.starting_with(id, 200, live=live)
        best = max(exact or _meant_by(id, longer), key=lambda version: version.live, default=None)
        if best is None:
            unknown = f"there is no fact {id!r}; `glia list` shows their ids"
            raise UnknownFactError(past_ids.mistaken(id) or unknown)
        if live and not best.live:
            raise InputError(f"the fact {id!r} was forgotten; see `glia history` and `glia undo`")
        return best

    def writable_facts(self, scope: str) -> FactStore:
        """Return a scope's fact store, and create it if it is missing."""
        store = self.facts[scope]
        if not store.exists():
            if lost := self._unnoted_loss(scope):
                # The new store must not make everyone forget that there was an old one.
                self.shelves[scope].note_lost(lost)
            with files.reporting(f"create {store.path}"):
                if scope == "global":
                    files.make_private_folder(self.project.home)
        store.create()
        return store

    def lost(self, scope: str) -> list[Backup]:
        """Return the last backup of each store that was deleted and not restored, newest first."""
        unnoted, noted = self._unnoted_loss(scope), self.shelves[scope].lost()
        return list(dict.fromkeys([unnoted, *noted])) if unnoted else noted

    def lost_notes(self) -> list[str]:
        """Return a note for the user on each lost store, which says how to restore it."""
        notes = []
        for scope, shelf in self.shelves.items():
            for lost in self.lost(scope):
                marker = shelf.lost_marker(lost)
                afresh = f" (or delete {marker} to go on without them)" if marker.exists() else ""
                what = f"the {scope} facts were deleted"
                if self.facts[scope].is_shared:
                    what = "the server lacks changes that this machine had seen"
                notes.append(
                    f"{what}, but a backup of {lost.created_at[:10]} has {lost.facts:,}; "
                    f"run `glia restore {shlex.quote(lost.path)}{scope_flag(scope)}`{afresh}"
                )
        return notes

    def lost_conversations_note(self) -> str | None:
        """Return a note for the user if the conversation store was deleted and has a backup."""
        if not ((lost := self.conversation_backups.lost()) and lost.facts):
            return None
        return (
            f"the conversations were deleted, but a backup of {lost.created_at[:10]} has "
            f"{lost.facts:,}; run `glia restore latest --conversations`, or erase them with "
            "`glia forget --kind conversation --all`"
        )

    def hidden_notes(self) -> list[str]:
        """Return a note for the user if facts are hidden because team mode is on, or is off."""
        state, mine = self.project.owner / STATE_FOLDER, self.facts["project"]
        folders = [state] if mine.is_shared else files.named(state, FOLDERS)
        others = [folder / "store.db" for folder in folders if (folder / "store.db").exists()]
        if not others:
            return []
        if self._hidden[0] != (now := _file_stats(mine.path, *others)):
            hidden = (path for path in others if _has_unseen_facts(path, mine))
            self._hidden = now, next(hidden, None)
        if not (path := self._hidden[1]):
            return []
        if mine.is_shared:
            return [f"{path} has facts that the server lacks; see `glia team --help`"]
        advice = f"set it, or delete {path.parent} to leave the team"
        return [f"GLIA_DATABASE_URL is not set, so the team's facts are hidden; {advice}"]

    def find_backup(self, name: str | os.PathLike[str], scope: str) -> Path:
        """Return a backup's path, given a path, the name of one on a shelf, or `latest`."""
        if name != "latest":
            path = Path(name).expanduser()
            shelves = (*self.shelves.values(), self.conversation_backups.shelf)
            places = (path, *(shelf.folder / path for shelf in shelves))
            return next((place for place in places if place.exists()), path)
        found = next(iter(self.lost(scope)), None) or self.shelves[scope].latest()
        if found is None and scope == "project":  # a project may have had only conversations
            found = self.conversation_backups.lost()
        if found is None:
            raise InputError(
                f"there is no backup in {self.shelves[scope].folder}; `glia backup` makes one"
            )
        return Path(found.path)

    def _unnoted_loss(self, scope: str) -> Backup | None:
        """Return the last backup of a store that is missing, if that backup has any facts."""
        if self.facts[scope].exists() or self.facts[scope].is_shared:  # a replica is no loss
            return None
        latest = self.shelves[scope].latest(intact=True)
        # Another process may have just made both the store and its first backup.
        return latest if latest and latest.facts and not self.facts[scope].exists() else None

    def close(self) -> None:
        self.index.close()
        self.commits.close()
        self.vectors.close()
        self.conversations.close()
        for log in self._delivery_logs.values():
            log.close()
        for store in self.facts.values():
            store.close()


def _meant_by(start: str, longer: list[Version]) -> list[Version]:
    """Return those of the facts that the start of an id stands for, or raise if it is ambiguous.

    `note-1` does not stand for `note-12`: whoever typed it meant a whole number.
    """
    rests = {version.fact.id: version.fact.id.removeprefix(start) for version in longer}
    ids = [
        id
        for id, rest in rests.items()
        if not (start[-1].isdigit() and rest.isdigit() and len(rest) <= 3)
    ]
    if len(ids) > 1:
        listed = ", ".join(map(repr, ids[:_LISTED_IDS])) + (", …" if ids[_LISTED_IDS:] else "")
        raise AmbiguousIdError(f"several facts have an id that starts with {start!r}: {listed}")
    return [version for version in longer if version.fact.id in ids]


def _file_stats(*databases: Path) -> list[tuple[int, int]]:
    """Return the time of last change and the size of each database and WAL that exists."""
    found = []
    for database, suffix in product(databases, ("", "-wal")):
        with suppress(OSError):
            stat = Path(f"{database}{suffix}").stat()
            found.append((stat.st_mtime_ns, stat.st_size))
    return found


def _has_unseen_facts(path: Path, mine: FactStore) -> bool:
    """Return whether the store at a path has recent facts that `mine` has never had.

    They are compared by text, because they may have come over by a move or by an import.
    """
    with suppress(GliaError):
        with closing(FactStore(path)) as other, other.read() as snapshot:
            latest = snapshot.latest(_COMPARED_EVENTS)
        if not latest or not mine.exists():
            return bool(latest)
        with mine.read_offline() as snapshot:
            return not all(_has_seen(snapshot, fact) for fact in latest)
    return False


def _has_seen(snapshot: FactSnapshot, fact: Fact) -> bool:
    """Return whether a store has had this fact's text, under its id or under another."""
    said = (event.fact.content for event in snapshot.history(fact.id) if event.fact)
    return fact.content in said or bool(snapshot.with_likeness(Draft(**fact.record()).likeness))


class BackupStores(Stores):
    """A verified private copy of one backup, in place of all the live stores."""

    def __init__(self, project: Project, name: str | os.PathLike[str], scope: str | None) -> None:
        from tempfile import TemporaryDirectory

        path = Stores(project).find_backup(name, scope or "project")
        self._folder = TemporaryDirectory(prefix="glia-backup-")
        root = Path(self._folder.name)
        private = Project(root, root, root)
        super().__init__(private)
        try:
            with files.reporting(f"unpack {path} in {root}"):
                private.make_folders()
                self.backup = archive.unpack(path, root / "unpacked")
                is_of_facts = self.backup.scope != archive.CONVERSATIONS
                place = private.store(self.backup.scope) if is_of_facts else private.conversations
                (root / "unpacked").rename(place)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        super().close()
        self._folder.cleanup()
