"""The brain file, `brain.ndjson`: the project's facts in a form that git can diff and merge."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.model import lineage
from glia_workers.core.model.glyph_builder import generated_id
from glia_workers.core.model.lineage import Line
from glia_workers.core.model.validation import draft
from glia_workers.core.project.paths import Project
from glia_workers.core.system import file_stat


def render(lines: Iterable[Line]) -> bytes:
    """Return the brain file's bytes, sorted by id.

    Nothing in them depends on the machine or on how the facts were used.
    """
    rows = []
    for line in sorted(lines, key=lambda line: line.id):
        record = line.record or {"deleted": True}
        row = {"id": line.id, "content": record.get("content"), **dict(sorted(record.items()))}
        row |= {"version": line.version, "ancestors": line.ancestors}
        rows.append(fact_file.line({key: value for key, value in row.items() if value}))
    return "".join(rows).encode()


def read(project: Project) -> bytes | None:
    """Return the brain file's bytes, or None if there is no such file."""
    path = project.brain_file
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file():
        raise InputError(f"{path} is not a regular file")
    return fact_file.read_bytes(path)


def parse(data: bytes, name: str) -> list[Line]:
    """Return the lines that no other line descends from.

    An id can occur more than once, because git's union merge keeps the lines of both sides.
    """
    lines = [line for line in fact_file.read(data, name, _parse_line) if line]
    # The id must match too: a line copied to make a new fact names the original as its ancestor.
    outdated = {(line.id, version) for line in lines for version in line.ancestors}
    latest = {line.version: line for line in lines if (line.id, line.version) not in outdated}
    return list(latest.values())


def problem(project: Project) -> str | None:
    """Return why the brain file cannot be merged, or None if it can."""
    try:
        parse(read(project) or b"", project.brain_file.name)
    except InputError as error:
        return f"{error}; none of it is merged until that is mended"
    return None


def is_merged(project: Project, epoch: str) -> bool:
    """Return whether the brain file's present contents are in the store of this epoch."""
    if not os.path.lexists(project.brain_file):
        return True
    with suppress(OSError, ValueError, InputError):
        noted_epoch, stat, digest = json.loads(project.merged_brain_note.read_text())
        return bool(noted_epoch == epoch) and (
            stat == stat_of(project) or digest == _digest(read(project) or b"")
        )
    return False


def note_merged(project: Project, epoch: str, stat: str, data: bytes) -> None:
    """Record that these bytes of the brain file are in the store of this epoch."""
    with suppress(OSError):  # merging again is harmless
        project.merged_brain_note.touch(mode=0o600)
        project.merged_brain_note.write_text(json.dumps([epoch, stat, _digest(data)]))


def stat_of(project: Project) -> str:
    """Return the brain file's file stat, or "" if it is missing.

    Call this before reading the file, so that a change during the read is noticed later.
    """
    try:
        return file_stat.of(project.brain_file.lstat())
    except OSError:
        return ""


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _parse_line(fields: dict[str, object]) -> Line | None:
    """Convert one object of the brain file. Return None for a fact that is never shared."""
    if "glia_format" in fields:  # a later release marks with this key a line that we would damage
        raise InputError("a newer release wrote it; upgrade glia-workers")
    stated, ancestors = fields.get("version"), fields.get("ancestors") or []
    if not isinstance(ancestors, list) or not all(isinstance(a, str) for a in ancestors):
        raise InputError('"ancestors" must be a list of versions')
    if fields.get("deleted") is True:
        id, record = draft({"id": fields.get("id"), "content": "-"}).id, None
        if id is None:
            raise InputError('a deletion needs an "id"')
    else:
        given = draft(fields, is_merged=True)
        id = given.id or generated_id(given.likeness)
        fact = replace(given, id=id).as_fact()
        if not fact.is_shared:
            return None
        record = lineage.shared(fact.record())
    line = Line(id, record, tuple(sorted(set(ancestors))))
    if isinstance(stated, str) and stated != line.version:  # edited by hand
        return replace(line, ancestors=tuple(sorted({*ancestors, stated})), by_hand=True)
    return replace(line, by_hand=stated is None)
