"""Reading a Markdown note, such as an agent's memory or an editor's rule: a fact per section."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.exchange.importers import front_matter
from glia_workers.core.exchange.importers.document import CONFLICT_MARKER, JSON_LINE, Document
from glia_workers.core.model import rules
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.glyph_builder import generated_id
from glia_workers.core.model.validation import draft

if TYPE_CHECKING:
    from markdown_it.token import Token

SUFFIXES = (".md", ".mdc", ".markdown")
_COMMENTED_WITH_HASH = (".py", ".rb", ".sh", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf")
_SIGN = re.compile(r"\A\s*+---[ \t]*$|^#{1,6}[ \t]|^===+[ \t]*$", re.MULTILINE)
_GLOB_FIELDS = ("paths", "globs", "applyto")  # of Claude Code, Cursor and Copilot
_DATE_FIELDS = ("date", "created", "createdat")
_INDEX_ENTRY = re.compile(r"\s*+(?:[-*+]|\d+\.)\s++\[[^\]]*+\]\([^):]*\.md\)")


@dataclass(frozen=True, slots=True)
class _Section:
    """The text between one heading and the next."""

    line: int
    title: str  # of the whole note, if the section is under it
    headings: tuple[str, ...]  # from below the title down to the section's own
    text: str


def recognises(document: Document) -> bool:
    """Go by a note's name, or else by a heading or front matter with no JSON outside of code."""
    if document.is_json or document.suffix in _COMMENTED_WITH_HASH:
        return False
    if document.suffix in SUFFIXES:
        return True
    if not has_structure(document):
        return False
    prose = (token.content for token in _tokens(document, document.text) if token.type == "inline")
    return not any(JSON_LINE.search(text) for text in prose)


def has_structure(document: Document) -> bool:
    """Return whether a text has what looks like front matter or a heading."""
    return bool(_SIGN.search(document.text))


def facts(document: Document) -> list[Draft]:
    """Return a fact for each section that has text, or none for an index of other notes."""
    lines = document.text.lstrip("\ufeff").rstrip("\x1a\n").split("\n")
    with document.at_line(1):
        fields, start = front_matter.split(lines)
        name = front_matter.text(fields.get("title") or fields.get("name", ""))
        limits.require_within("the note's name", len(name), limits.LABEL_CHARACTERS)
    lines[:start] = [""] * start
    if not fields and _is_index(document, lines):
        return []
    description = front_matter.text(fields.get("description", ""))
    description = "\n".join(filter(None, [description, *_succession(fields)]))
    labels = _labels(fields) | {"source": document.origin}
    sections = list(_sections(document, lines))
    written = [section for section in sections if section.text]
    if not written and (description or len(sections) > 1):  # the heading is all that it says
        written = sections[-1:]
    found: list[Draft] = []
    seen = Counter[tuple[str, ...]]()
    for section in written:
        trail = dict.fromkeys(filter(None, [name, section.title, *section.headings]))
        parts = [" > ".join(trail), "" if found else description, section.text]
        # The id leaves out the text and the title, so that editing them updates the same fact.
        seen[section.headings] += 1
        identity = json.dumps([document.origin, section.headings, seen[section.headings]])
        id = generated_id(identity) if document.origin else None
        if content := "\n\n".join(filter(None, parts)):
            with document.at_line(section.line):
                found.append(draft({"content": content, "id": id, **labels}))
    return found


def _labels(fields: dict[str, str]) -> dict[str, object]:
    """Return what the front matter says of all the note's facts."""
    globs = [glob for key in _GLOB_FIELDS for glob in front_matter.items(fields.get(key, ""))]
    tags = [tag for key in ("tags", "type") for tag in front_matter.items(fields.get(key, ""))]
    dates = (front_matter.text(fields[key]) for key in _DATE_FIELDS if fields.get(key))
    return {
        "about": rules.about(globs),
        "tags": [*tags, rules.TAG] if globs else tags,
        "at": next(dates, None),
    }


def _succession(fields: dict[str, str]) -> Iterator[str]:
    """Yield, as lines of text, what the front matter says of a decision record's being replaced."""
    status = front_matter.text(fields.get("status", ""))
    if re.search("super[sc]eded|replaced", status, re.IGNORECASE):
        yield f"Status: {status}"
    for key, words in (("supersededby", "superseded by"), ("supersedes", "supersedes")):
        if named := front_matter.items(fields.get(key, "")):
            yield f"Status: {words} {' and '.join(named)}"


def _is_index(document: Document, lines: list[str]) -> bool:
    """Return whether a note only lists other notes, or is a MEMORY.md that lists any."""
    entries = [line for line in lines if line.strip() and not line.startswith("#")]
    if document.path and document.path.name.lower() == "memory.md":
        return any(".md" in entry and entry.lstrip()[0] in "-*+|[" for entry in entries)
    return bool(entries) and all(map(_INDEX_ENTRY.match, entries))


def _sections(document: Document, lines: list[str]) -> Iterator[_Section]:
    """Yield the text before the first heading, and then the section of each heading."""
    tokens = _tokens(document, "\n".join(lines))
    above: dict[int, str] = {}  # the headings that the text is under, by their level
    title, start, is_first = "", 0, True
    for position, token in enumerate(tokens):
        if token.type == "inline" and token.map and CONFLICT_MARKER in token.content:
            _refuse_conflict(document, lines, range(*token.map))
        if token.type != "heading_open" or token.level > 0 or not token.map:
            continue
        level, heading = int(token.tag[1:]), " ".join(tokens[position + 1].content.split())
        if len(heading) > limits.LABEL_CHARACTERS:  # too long to repeat in each fact below it
            continue
        yield _Section(start + 1, title, tuple(above.values()), _text(lines[start : token.map[0]]))
        above = {each: text for each, text in above.items() if each < level}
        if level == 1:
            title = heading if is_first else ""
        if level > 1 or not is_first:
            above[level] = heading
        start, is_first = token.map[1], False
    yield _Section(start + 1, title, tuple(above.values()), _text(lines[start:]))


def _refuse_conflict(document: Document, lines: list[str], numbers: range) -> None:
    """Raise InputError if one of these lines starts a git conflict."""
    for number in numbers:
        if lines[number].startswith(CONFLICT_MARKER):
            with document.at_line(number + 1):
                raise InputError("a git conflict marker; resolve the merge first")


def _text(lines: list[str]) -> str:
    """Join a section's lines. Blank lines and horizontal rules alone are no text."""
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    return text if text.strip("-*_ \n") else ""


def _tokens(document: Document, text: str) -> list["Token"]:
    """Parse the blocks of a note."""
    from markdown_it import MarkdownIt  # slow to import, and most imports have no Markdown

    limits.require_within(document.name, len(text.encode()), limits.NOTES_BYTES, "bytes")
    return MarkdownIt().disable("inline").parse(text)
