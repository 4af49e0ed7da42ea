"""The brain folder, `brain-facts/`: a file for each shared fact, so that plain merges succeed.

A fact's file has a name that depends on its id alone, and is never removed, even when the fact is
deleted. Git therefore finds no rename, and branches that change different facts share no change.
"""

import hashlib
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.system import file_stat, files, git

_MARKER = "LAYOUT.txt"  # its presence chooses this layout
# These texts never change, so that two branches which add them merge.
_FIXED_FILES = {
    ".gitignore": b"# A rule like *secret* must not hide a fact.\n!*.ndjson\n!LAYOUT.txt\n",
    _MARKER: b"While this file exists, `glia snapshot` keeps the project's shared facts here.\n"
    b"`glia snapshot --layout file` moves them to brain.ndjson.\n",
}
_SUFFIX = ".ndjson"  # formatters would rewrite a file that ends in .json
_OUR_NAME = re.compile(r"[a-z0-9-]+-[0-9a-f]{16}\.ndjson")
_CONFLICT_MARKER = re.compile(rb"([<|=>])\1{6}")
_SMALL = 256  # the most files that a recall, or a turn of the watcher, looks at


def file_name(id: str) -> str:
    """Return the name of a fact's file: the start of its id, for people, and a hash of all of it.

    The name is short, in lower-case ASCII, and never one that Windows reserves.
    """
    readable = "-".join(re.findall("[a-z0-9]+", id.lower()))[:32].rstrip("-")
    return f"{readable or 'fact'}-{hashlib.sha256(id.encode()).hexdigest()[:16]}{_SUFFIX}"


def is_chosen(folder: Path) -> bool:
    """Return whether the checkout says that snapshots go to the folder."""
    return os.path.lexists(folder / _MARKER)


def is_large(folder: Path) -> bool:
    """Return whether the folder has too many files to look at each on every recall."""
    return len(_first_entries(folder)) > _SMALL


def stat_of(folder: Path) -> str:
    """Return a text that changes when the folder does, or "" if it is missing.

    Git and most editors replace a file, which changes the stat of the folder itself. That is all
    that is checked of a large folder, so there this misses a file that is rewritten in place.
    """
    try:
        stats = [file_stat.of(folder.lstat())]
    except OSError:
        return ""
    if len(entries := _first_entries(folder)) <= _SMALL:
        with suppress(OSError):  # a file has gone, and the folder's stat will show that
            stats += sorted(file_stat.of(entry.stat(follow_symlinks=False)) for entry in entries)
    return hashlib.sha256(" ".join(stats).encode()).hexdigest()


def read(folder: Path) -> dict[str, bytes]:
    """Return the bytes of each file of facts by its name. Other files are not ours."""
    if folder.is_symlink():
        raise InputError(f"{folder} is a link, and must be a folder")
    if not folder.is_dir():
        return {}
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if _holds_facts(entry.name)]
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    found, size = {}, 0
    for entry in sorted(entries, key=lambda entry: entry.name):
        if not entry.is_file(follow_symlinks=False):
            raise InputError(f"{entry.path} is not a regular file")
        found[entry.name] = fact_file.read_bytes(folder / entry.name)
        size += len(found[entry.name])
        limits.require_within(str(folder), size, limits.IMPORT_BYTES, "bytes")
    return found


def sides(data: bytes) -> list[bytes]:
    """Return a file as each side of a git conflict has it, or else just the file.

    The other side's rows are left empty, so that an error names the right line.
    """
    if b"<<<<<<<" not in data:
        return [data]
    ours, theirs, section = [], [], b">"  # a section is named by the marker that opens it
    for row in data.split(b"\n"):
        if marker := _CONFLICT_MARKER.match(row):
            section, row = marker[1], b""
        ours.append(row if section in b"><" else b"")
        theirs.append(row if section in b">=" else b"")
    return [b"\n".join(ours), b"\n".join(theirs)] if section == b">" else [data]


def strays(present: Collection[str], wanted: Collection[str]) -> list[str]:
    """Return the files that someone named by hand, whose facts belong in files of their own."""
    return [name for name in present if name not in wanted and not _OUR_NAME.fullmatch(name)]


def on_other_branches(folder: Path, wanted: Mapping[str, bytes]) -> set[str]:
    """Return the names of the files that another branch, and not this one, has committed."""
    if not wanted:
        return set()
    others = ("--branches", "--remotes", "--not", "HEAD")
    options = ("--objects", "--no-object-names", "--full-history", "--missing=print")
    listed = git.run(folder.parent, "rev-list", *options, *others, "--", folder.name) or ""
    objects = set(listed.replace("?", "").split())  # the mark of one that a partial clone lacks
    return {name for name, data in wanted.items() if not objects.isdisjoint(_blob_ids(data))}


def write(folder: Path, changes: Mapping[str, bytes], through: Path) -> None:
    """Write these files, each whole or not at all, and choose this layout.

    They are not synced, which would take minutes for a large folder. The store has their facts.
    """
    folder.mkdir(exist_ok=True)
    fixed = {} if is_chosen(folder) else _FIXED_FILES
    with files.scratch(through) as draft:
        draft.unlink()  # created again, so that it gets the user's usual mode
        for name, data in {**changes, **fixed}.items():
            draft.write_bytes(data)
            files.replace(draft, folder / name)


def remove(folder: Path, names: Collection[str]) -> None:
    """Leave this layout: remove these files, and the folder unless it holds others."""
    if is_chosen(folder) or names:
        fixed = list(_FIXED_FILES) if is_chosen(folder) else []
        for name in (*fixed, *names):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()


def _first_entries(folder: Path) -> list[os.DirEntry[str]]:
    """Return all the entries of a small folder, or enough to show that it is large."""
    with suppress(OSError), os.scandir(folder) as listing:
        return list(islice(listing, _SMALL + 1))
    return []


def _holds_facts(name: str) -> bool:
    # Editors and macOS leave hidden files that end as the original does.
    return name.endswith(_SUFFIX) and not name.startswith(".")


def _blob_ids(data: bytes) -> tuple[str, str]:
    """Return the ids that git gives a file with these bytes, under each of its hash functions."""
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest(), hashlib.sha256(blob).hexdigest()
