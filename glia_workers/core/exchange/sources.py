"""Reading what `glia import` is given: a file, a folder of notes, or bytes."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.exchange.importers import formats, notes, original_glia
from glia_workers.core.exchange.importers.document import Document
from glia_workers.core.extract.transcripts import finding, reading
from glia_workers.core.extract.transcripts.reading import Transcript
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft
from glia_workers.core.project.paths import DATABASE_NAMES, STATE_FOLDER
from glia_workers.core.text.redaction import is_secret_file

_SKIPPED_FOLDERS = (".git", STATE_FOLDER, "node_modules", ".venv")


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


def transcripts_at(path: Path) -> tuple[list[Transcript], int]:
    """Return the transcripts in a file or a folder, and how many notes lie beside them."""
    if not os.path.isdir(path):  # noqa: PTH112
        return finding.among([path.resolve()], by_ending=False), 0
    try:
        paths = list(_files(path.resolve()))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    return finding.among(paths, by_ending=True), sum(map(_is_note, paths))


def read_bytes(data: bytes) -> list[Draft]:
    """Return the facts in the contents of a file whose name is not known."""
    if reading.format_of_lines(io.BytesIO(data)):
        raise InputError("the input is a transcript, which is read from its file; give its path")
    return formats.parse(Document(fact_file.text_of(data, "the input"), "the input"))


def _read_folder(folder: Path, root: Path | None) -> list[Draft]:
    """Return the facts in all the notes under a folder."""
    try:
        paths = sorted(filter(_is_note, _files(folder)))
        size = sum(path.stat().st_size for path in paths)
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    if not paths:
        endings = ", ".join(notes.SUFFIXES)
        raise InputError(f"{folder} has no notes ({endings}); import any other file by its name")
    limits.require_within(str(folder), size, limits.NOTES_BYTES, "bytes of notes")
    documents = (_document(fact_file.read_bytes(path), path, root) for path in paths)
    return [fact for document in documents for fact in formats.parse(document)]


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
