"""Telling the sentences that a user typed from the issues, logs and code that they pasted."""

import re
from typing import NamedTuple

_LONGEST_TYPED = 1200  # characters of prose; a longer message was mostly pasted or generated
_LONGEST_EDGE = 300  # characters of a paragraph that was typed before or after a paste
_READ = 20_000  # characters at each end of a message; no more of it can have been typed

_FENCE = re.compile(r"\s*(?:```|~~~)")
_DOCUMENT = re.compile(
    r"""^\ {0,3}(?:\#{1,6}\ \S|\*\*[^*\n]{3,40}\*\*:?\ *$|[-=]{3,}\ *$|</?[a-z][\w-]*>\ *$)
    | ^\ *(?:title|description|summary|subject|from|problem.statement|requirements):
    | steps\ to\ reproduce | (?:expected|actual)\ (?:behaviou?r|result)
    | \Ayou\ are\ (?:an?|the)\b | traceback\ \(most
    | [│┃╭⎿]  # copied from a terminal
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# What comes after one of these is somebody else's words.
_INTRODUCTION = re.compile(
    r"""\b(?:says?|said|wrote|writes|reads|states|told\ me|following|translate|rewrite|proofread
    |summari[sz]e|here\ is|here's)\b[^:.!?\n]{0,40}:(?:\s|$)
    | \b(?:issue|ticket|report|logs?|output|error|warning|message|e-?mail|comments?|feedback|review
    |text|prompt|spec|docs?|readme|snippet)(?:\ \S+)?:(?:\s|$)
    | \b(?:issue|ticket|bug|code|file|this)\b[^:.!?\n]{0,40}:\ *\n""",
    re.IGNORECASE | re.VERBOSE,
)
_SPEAKS_FOR_ITSELF = re.compile(
    r"\b(?:(?:I|we)(?:'ve| have)? (?:said|told|to say)|rules?|remember)\b", re.IGNORECASE
)
_NOT_PROSE = re.compile(
    r"""^(?:\t|\ {2,}+(?![-*•]\ |\d\.\ ))  # indented
    | ^\s*(?:[>$#%|@<{}\[+]|//|/\*|--|"{3}|\d+[-:/]\d|[A-Z]{4,8}\b[:\]\ ].*\d|\w+Error\b)
    | ^\s*(?:def|class|const|let|var|import|return|func|fn)\ .*[=(:;]
    | [{};]\s*$ | \ =\ | =>""",
    re.VERBOSE,
)
_CODE_SPAN = re.compile(r"`[^`\n]*`")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_BLOCK_END = re.compile(r"\n(?![ \t]*[a-z`(])")  # a line that starts in lower case goes on
# Quotations and code spans are matched whole, so that no sentence starts or ends inside one.
_SENTENCE = re.compile(
    r"""(?:`[^`]*`|"[^"]*"|“[^“”]*”|\b(?:e\.g|i\.e|vs)\.|[^.!?]|[.!?](?=[^\s.!?]))+[.!?]*"""
)


class Typed(NamedTuple):
    """The sentences of a message that are the user's own."""

    sentences: list[str]
    beside_a_paste: list[str]  # these may be the user's, or the start or end of what was pasted


def split(message: str) -> Typed:
    """Return a message's own sentences, without code, logs, quotations and documents."""
    if len(message) > 2 * _READ:
        return Typed([], _edges(f"{message[:_READ]}\n{message[-_READ:]}"))
    text = _without_fences(message.replace("’", "'"))
    if len(text) > _LONGEST_TYPED or _DOCUMENT.search(text):
        return Typed([], _edges(text))
    for found in _INTRODUCTION.finditer(text):
        start = max(text.rfind(mark, 0, found.start()) for mark in ("\n", ". ", "! ", "? ")) + 1
        if not _SPEAKS_FOR_ITSELF.search(text, start, found.end()):
            return Typed(_sentences(text[:start]), _edges(text[start:]))
    lines = text.splitlines()
    if sum(map(_is_not_prose, lines)) > 1:  # the prose among such lines came with them
        return Typed(_sentences(lines[0]), _edges(text))
    return Typed(_sentences(text), [])


def of_markdown(text: str) -> list[str]:
    """Return every sentence of a fact or an instruction file, whose lines may be wrapped."""
    blocks = _BLOCK_END.split(text)
    return [found for block in blocks for found in _SENTENCE.findall(" ".join(block.split()))]


def _edges(text: str) -> list[str]:
    """Return the sentences of the first and last paragraphs, if they are short and set apart."""
    paragraphs = re.split(r"\n[ \t\r]*\n", text.strip())
    edges = (paragraphs[0], paragraphs[-1]) if len(paragraphs) > 1 else ()
    short = (edge for edge in edges if len(edge) <= _LONGEST_EDGE and "\n" not in edge.strip())
    return [sentence for edge in short for sentence in _sentences(edge)]


def _without_fences(text: str) -> str:
    kept, is_inside = [], False
    for line in text.splitlines():
        is_fence = bool(_FENCE.match(line)) and line.count("```") < 2
        is_inside ^= is_fence
        kept.append("" if is_inside or is_fence else line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept))


def _is_not_prose(line: str) -> bool:
    return bool(line.strip() and _NOT_PROSE.search(_CODE_SPAN.sub("code", line)))


def _sentences(text: str) -> list[str]:
    lines = (_BULLET.sub("", line) for line in text.splitlines() if not _is_not_prose(line))
    return [found.strip() for line in lines for found in _SENTENCE.findall(line) if found.strip()]
