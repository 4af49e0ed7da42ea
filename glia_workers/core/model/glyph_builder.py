"""Building the glyph of a fact or a chunk. `doctor --deep` rebuilds them to check the stores."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.hdm.memo import memo
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import LAYERS, Fact, split_anchor
from glia_workers.core.model.glyph import Entry, Field, Glyph
from glia_workers.core.model.ties import sure_places, ties_of
from glia_workers.core.text import times

_AGENT = re.compile(r"agent-mcp-[0-9a-f]{8,}")  # the session of an MCP agent's lasting facts
_GENERATED_ID = re.compile("f-[0-9a-f]{12}")
_QUESTION_MARK = re.compile(r"[?？](?![\w=])")
PINNED = f"{Field.LABEL}!"  # the term of a pinned fact
ASKS = f"{Field.LABEL}?"  # the term of a fact with a question in it


def fact_glyph(fact: Fact, first_stamp: int) -> Glyph:
    """Build a fact's glyph. `first_stamp` orders the fact, and dates it if it has no `at`."""
    return fact_glyphs([(fact, first_stamp)])[0]


def fact_glyphs(facts: Sequence[tuple[Fact, int]]) -> list[Glyph]:
    """Build the glyph of each fact, which is given with its first stamp."""
    bodies = [Counter(tokens.terms(f"{fact.content} {fact.outcome or ''}")) for fact, _ in facts]
    glyphs = []
    for (fact, stamp), body, vector in zip(facts, bodies, encoding.encode_all(bodies), strict=True):
        links = tuple([Relationship(fact.id, "links", target) for target in fact.links])
        entry = _fact_entry(fact, stamp, body)
        glyphs.append(Glyph(fact.id, fact.content, vector, entry, links=links))
    return glyphs


def _fact_entry(fact: Fact, first_stamp: int, body: Counter[str]) -> Entry:
    """Build a fact's entry in the search index. `body` counts the terms of its text."""
    terms = dict(body)
    chosen_id = "" if _is_generated(fact.id) else fact.id
    names = [chosen_id, fact.source or "", fact.about or "", *fact.tags]
    _add(terms, Field.NAME, tokens.terms(" ".join(names)))
    marks = [*label_terms(fact.tags, fact.author), link_term(fact.id, Field.DEFINES)]
    marks += map(link_term, fact.links)
    if fact.pinned:
        marks.append(PINNED)
    if fact.about:
        marks.append(anchor_term(*split_anchor(fact.about)))
    if fact.ties:
        marks += tie_terms(fact.content, fact.ties)
    if fact.author:
        marks += [speaker_term(fact.author), speaker_term(fact.author.split()[0])]
    if _QUESTION_MARK.search(fact.content):
        marks.append(ASKS)
    terms.update(dict.fromkeys(marks, 1))
    return Entry(
        terms,
        length=body.total(),
        role=LAYERS.index(fact.layer),
        session=0 if _is_an_agents_note(fact) else session_key(fact.session),
        order=first_stamp,
        at=times.seconds(fact.at) if fact.at else first_stamp // 1_000_000,
        expires=(times.seconds(fact.expires) or 1) if fact.expires else 0,
    )


def chunk_glyphs(
    path: str, role: int, chunks: Sequence[Chunk], relationships: Sequence[Relationship]
) -> list[Glyph]:
    """Build a glyph for each chunk of one file."""
    mentions: dict[str, set[str]] = {}
    for source, _, target in relationships:
        mentions.setdefault(source, set()).add(exact_name(target))
    in_path: dict[str, int] = {}
    _add(in_path, Field.PATH, tokens.terms(path))
    glyphs = []
    bodies = [Counter(tokens.terms(chunk.content)) for chunk in chunks]
    for chunk, body, vector in zip(chunks, bodies, encoding.encode_all(bodies), strict=True):
        terms = {**body, **in_path}
        _add(terms, Field.NAME, tokens.terms(chunk.symbol))
        if chunk.symbol:
            _add(terms, Field.DEFINES, [exact_name(chunk.symbol.rsplit(".", 1)[-1])])
        _add(terms, Field.MENTIONS, sorted(mentions.get(chunk.id, ())))
        entry = Entry(terms, body.total(), role)
        glyphs.append(Glyph(chunk.id, chunk.content, vector, entry, chunk.symbol, chunk.lines))
    return glyphs


@memo(1 << 14)
def exact_name(name: str) -> str:
    """Return a definition's name, or the last part of a module's path, as one term."""
    return "_".join(tokens.fold(name.rsplit("/", 1)[-1]).split())


def label_terms(tags: Iterable[str], author: str | None) -> list[str]:
    """Return the terms that tag and author filters look up. Hashing makes any text one term."""
    labels = [f"tag {tag}" for tag in tags] + ([f"author {author}"] if author else [])
    return list(map(_label_term, labels))


@memo(1 << 10)
def _label_term(label: str) -> str:
    return Field.LABEL + _hash(label.casefold()).hex()


def speaker_term(name: str) -> str:
    """Return the term of the facts whose author has this name, or this first name."""
    return Field.LABEL + _hash(f"speaker {tokens.fold(name)}").hex()


def anchor_term(path: str, symbol: str) -> str:
    """Return the term of the facts about a file or a definition.

    A definition's term leaves out the path, so that it holds when the definition moves.
    """
    name = symbol.rsplit(".", 1)[-1]
    return Field.LABEL + _hash(f"name {name}" if name else f"file {path}").hex()


def tie_terms(content: str, stored: Sequence[str]) -> list[str]:
    """Return the terms of the places that a fact's ties are sure of, and of all their files."""
    ties = ties_of(content, stored)
    terms = [anchor_term(place.path, place.symbol) for place in sure_places(ties)]
    return terms + [tied_file_term(path) for tie in ties for path in (*tie.files, *tie.paths)]


def tied_file_term(path: str) -> str:
    """Return the term of the facts that depend on a file, or that name this file or folder."""
    return Field.LABEL + _hash(f"tied {path}").hex()


def link_term(id: str, field: Field = Field.MENTIONS) -> str:
    """Return the term of the facts that link to an id or, with DEFINES, of the fact that has it."""
    return field + _hash(id).hex()


def _is_an_agents_note(fact: Fact) -> bool:
    """Return whether a fact's session only tells who wrote it, and so makes no conversation."""
    return fact.layer != "working" and bool(_AGENT.fullmatch(fact.session or ""))


def session_key(session: str | None) -> int:
    """Return a session's name hashed to a 64-bit integer, or 0 for no session."""
    return int.from_bytes(_hash(session), signed=True) if session else 0


def generated_id(likeness: str, attempt: int = 0) -> str:
    """Derive an id for a fact that was given none. Raise `attempt` if the id is taken."""
    return "f-" + _hash(f"{likeness} {attempt}")[:6].hex()


def _is_generated(id: str) -> bool:
    return bool(_GENERATED_ID.fullmatch(id))


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()[:8]


def _add(terms: dict[str, int], field: Field, found: Iterable[str]) -> None:
    """Add terms to `terms` with the field's prefix, each counted once."""
    prefix = field.value
    for term in found:
        terms[prefix + term] = 1
