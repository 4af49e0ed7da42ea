"""`.glia/inbox/`: a file dropped there becomes learn jobs, and is removed once they are durable."""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from glia_workers.core.errors import InputError, RefusedError
from glia_workers.core.exchange import fact_file
from glia_workers.core.exchange.importers import formats
from glia_workers.core.exchange.importers.document import JSON_SUFFIXES, Document
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft
from glia_workers.core.system import files
from glia_workers.core.text.redaction import is_secret_file
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.queue.job import Job

SETTLE_SECONDS = 1.0  # a file written to more recently than this may not be complete
_UNFINISHED = (".tmp", ".part", ".crdownload", ".swp", "~")  # endings of files still in use


class Inbox:
    """The folder whose files are learned as facts and then removed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._bad: dict[Path, str] = {}  # so that a watcher reads a bad file only once

    def collect(self, submit: Callable[[Sequence[Job]], None]) -> bool:
        """Queue each complete, valid file. Return whether any may still be being written."""
        settling = False
        bad, self._bad = self._bad, {}
        for path, status in self._files():
            identity = _identity(path, status)
            if bad.get(path) == identity:
                self._bad[path] = identity
            elif 0 <= time.time() - status.st_mtime < SETTLE_SECONDS:
                settling = True
            else:
                try:
                    _take(path, identity, submit)
                except (InputError, RefusedError):
                    self._bad[path] = identity
        return settling

    def problems(self) -> dict[str, str]:
        """Map the name of each file that cannot be learned to a reason that starts with it."""
        found = {}
        for path, _ in self._files():
            name = _name(path)
            try:
                _drafts(path)
            except InputError as error:
                if os.path.lexists(path):
                    is_named = str(error).startswith((f"{name} ", f"{name},", f"{name}:"))
                    found[name] = str(error) if is_named else f"{name}: {error}"
        return found

    def _files(self) -> list[tuple[Path, os.stat_result]]:
        """List the files oldest first, so that the later of two about one fact wins."""
        found = []
        with suppress(FileNotFoundError, NotADirectoryError):
            for path in self._folder.iterdir():
                if not path.name.startswith(".") and not path.name.endswith(_UNFINISHED):
                    with suppress(FileNotFoundError):
                        found.append((path, path.lstat()))
        return sorted(found, key=lambda file: (file[1].st_mtime_ns, file[0]))


def _take(path: Path, identity: str, submit: Callable[[Sequence[Job]], None]) -> None:
    """Queue a file's facts, and remove the file unless it has changed in the meantime."""
    # UUIDs come from the file, so taking it again after a crash adds nothing.
    jobs = []
    for number, fact in enumerate(_drafts(path)):
        job = learn_job(fact, "project", imported=path.suffix.lower() in JSON_SUFFIXES)
        uuid = hashlib.sha256(f"{identity} {number} {fact!r}".encode()).hexdigest()[:32]
        jobs.append(replace(job, uuid=uuid))
    submit(jobs)
    with files.reporting(f"remove {path}"), suppress(FileNotFoundError):
        if _identity(path, path.lstat()) == identity:
            _remove(path)


def _remove(path: Path) -> None:
    """Delete a file. One that Windows keeps, since a program has it open, is taken again later."""
    if sys.platform == "win32":
        with suppress(PermissionError):
            path.chmod(0o600)  # a read-only file cannot be deleted there
            path.unlink()
    else:
        path.unlink()


def _drafts(path: Path) -> list[Draft]:
    """Read a file's facts: several from JSON, or one from any other text."""
    name = _name(path)
    if not os.path.lexists(path) or not stat.S_ISREG(path.lstat().st_mode):
        raise InputError(f"{name} is not a regular file")
    if is_secret_file(name):
        raise InputError(f"{name} holds keys or credentials, and is never read")
    data = fact_file.read_bytes(path)
    if not data.strip():
        raise InputError(f"{name} is empty")
    if path.suffix.lower() in JSON_SUFFIXES:
        return formats.parse(Document(fact_file.text_of(data, name), name, path))
    return [draft({"content": fact_file.text_of(data, name).strip(), "source": name})]


def _name(path: Path) -> str:
    """Return a file's name as valid Unicode, in which a byte that is no text is spelt out."""
    return os.fsencode(path.name).decode(errors="backslashreplace")


def _identity(path: Path, info: os.stat_result) -> str:
    """Return a text that changes whenever the file is written to or replaced."""
    return f"{_name(path)} {info.st_ino} {info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}"
