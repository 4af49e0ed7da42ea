"""The lines that shared facts are written as, which are the same in both layouts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.model import lineage
from glia_workers.core.model.glyph_builder import generated_id
from glia_workers.core.model.lineage import Line
from glia_workers.core.model.validation import draft


def render(lines: Iterable[Line]) -> bytes:
    """Return the bytes of a file that holds these lines, sorted by id.

    Nothing in them depends on the machine or on how the facts were used.
    """
    rows = []
    for line in sorted(lines, key=lambda line: line.id):
        record = line.record or {"deleted": True}
        row = {"id": line.id, "content": record.get("content"), **dict(sorted(record.items()))}
        row |= {"version": line.version, "ancestors": line.ancestors}
        rows.append(fact_file.line({key: value for key, value in row.items() if value}))
    return "".join(rows).encode()


def parse(data: bytes, name: str) -> list[Line]:
    """Return every line of a file, or raise an InputError that names the first bad one."""
    return [line for line in fact_file.read(data, name, _parse_line) if line]


def latest(lines: Sequence[Line]) -> list[Line]:
    """Return the lines that no other line descends from.

    An id can occur more than once, because git's union merge keeps the lines of both sides.
    """
    # The id must match too: a line copied to make a new fact names the original as its ancestor.
    outdated = {(line.id, version) for line in lines for version in line.ancestors}
    by_version = {(line.id, line.version): line for line in lines}
    return [line for key, line in by_version.items() if key not in outdated]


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
