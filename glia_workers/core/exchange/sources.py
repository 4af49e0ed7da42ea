"""Reading what `glia import` is given: a file, a folder of notes, or bytes."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.exchange.importers import formats, notes, original_glia
from glia_workers.core.exchange.importers.document import Document
from glia_workers.core.extract.transcripts import finding, lines, reading
from glia_workers.core.extract.transcripts.reading import Transcript
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft
from glia_workers.core.project.paths import DATABASE_NAMES, STATE_FOLDER
from glia_workers.core.text.redaction import is_secret_file

_SKIPPED_FOLDERS = (".git", STATE_FOLDER, "node_modules", ".venv")


class Found(NamedTuple):
    """The transcripts under a path, and what else is there."""

    transcripts: list[Transcript]
    notes: list[Path]
    private_notes: int  # how many more belong to a transcript, and so must not become facts


def read_path(path: Path, root: Path | None) -> list[Draft]:
    """Return the facts in a file or a folder. A note inside `root` is named relative to it."""
    if os.path.isdir(path):  # noqa: PTH112, since Path.is_dir raises if it is denied access
        return _read_folder(path, root)
    if path.name in DATABASE_NAMES:  # opening one would drop this process's locks on it
        raise InputError(f"{path} is a live database; use `glia export` in its project")
    data = fact_file.read_bytes(path)
    if data.startswith(b"SQLite format 3\0"):
        return [draft(fact) for fact in original_glia.learned(path)]
    document = _document(data, path, root)
    if _holds_credentials(path) and not document.is_json:
        raise InputError(f"{path} looks like a file of credentials, so it is not imported")
    return formats.parse(document)


def transcripts_at(path: Path) -> Found:
    """Return the transcripts in a file or a folder, and the notes that lie beside them."""
    if not os.path.isdir(path):  # noqa: PTH112
        return Found(finding.among([path.resolve()], by_ending=False), [], 0)
    with _reading_folder():
        paths = list(_files(path.resolve()))
    transcripts = finding.among(paths, by_ending=True)
    names = {_without_endings(Path(each.path)) for each in transcripts}
    every = sorted(filter(_is_note, paths))
    own = [note for note in every if not _is_of_a_transcript(note, names)]
    return Found(transcripts, own, len(every) - len(own))


def read_notes(folder: Path, paths: Sequence[Path], root: Path | None) -> list[Draft]:
    """Return the facts in these notes of a folder."""
    with _reading_folder():
        size = sum(path.stat().st_size for path in paths)
    limits.require_within(str(folder), size, limits.NOTES_BYTES, "bytes of notes")
    documents = (_document(fact_file.read_bytes(path), path, root) for path in paths)
    return [fact for document in documents for fact in formats.parse(document)]


def read_bytes(data: bytes) -> list[Draft]:
    """Return the facts in the contents of a file whose name is not known."""
    if reading.format_of_lines(lines.in_lines(io.BytesIO(data))):
        raise InputError("the input is a transcript, which is read from its file; give its path")
    return formats.parse(Document(fact_file.text_of(data, "the input"), "the input"))


def _read_folder(folder: Path, root: Path | None) -> list[Draft]:
    """Return the facts in all the notes under a folder."""
    with _reading_folder():
        paths = sorted(filter(_is_note, _files(folder)))
    if not paths:
        endings = ", ".join(notes.SUFFIXES)
        raise InputError(
            f"{folder} has no notes ({endings}) or transcripts; import any other file by its name"
        )
    return read_notes(folder, paths, root)


@contextmanager
def _reading_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error


def _is_of_a_transcript(note: Path, transcripts: set[Path]) -> bool:
    """Return whether a note holds a conversation's words or tool output, going by its place.

    That is so if it, or a folder that it is in, is named as a transcript beside it is. The tool
    Entire also quotes the user in a `context.md` beside each `full.jsonl`.
    """
    places = {_without_endings(note), *note.parents}
    if note.name == "context.md":
        places.add(note.with_name("full"))
    return not places.isdisjoint(transcripts)


def _without_endings(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(".zst") or path.name).with_suffix("")


def _files(folder: Path) -> Iterator[Path]:
    """Yield the regular files under a folder. No link is followed."""
    pending, seen = [folder], 0
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                if (seen := seen + 1) > limits.FOLDER_ENTRIES:
                    limit = f"the limit of {limits.FOLDER_ENTRIES:,} files and folders"
                    raise InputError(f"{folder} is over {limit}; import a folder inside it")
                if entry.is_file(follow_symlinks=False):
                    yield Path(entry.path)
                elif entry.is_dir(follow_symlinks=False) and entry.name not in _SKIPPED_FOLDERS:
                    pending.append(Path(entry.path))


def _is_note(path: Path) -> bool:
    is_sidecar = path.name.startswith("._")  # macOS keeps a file's attributes in these
    return path.suffix.lower() in notes.SUFFIXES and not (is_sidecar or _holds_credentials(path))


def _holds_credentials(path: Path) -> bool:
    """Return whether a file is named as credentials are, with or without its last ending."""
    return is_secret_file(path.name) or is_secret_file(path.stem)


def _document(data: bytes, path: Path, root: Path | None) -> Document:
    origin = _origin(path, root) if path.is_file() else None  # a pipe's name means nothing later
    return Document(fact_file.text_of(data, str(path)), str(path), path, origin)


def _origin(path: Path, root: Path | None) -> str:
    """Name a file in the same way from whichever folder it is imported."""
    path, home = path.resolve(), Path.home().resolve()
    if root and path.is_relative_to(root):
        path = path.relative_to(root)
    elif path.is_relative_to(home):
        path = "~" / path.relative_to(home)
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
