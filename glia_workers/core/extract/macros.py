"""Hiding the macros that stand around declarations in C, C++ and Objective-C.

A grammar cannot run the preprocessor, so it takes the first word of `EXPORT class Buoy {` for a
type, and the rest for a function named `class`. Macros are told by their capitals and their place.
"""

import re

_ARGUMENTS = rb"\((?:[^()]|\((?:[^()]|\([^()]{0,200}+\)){0,200}+\)){0,400}+\)"
_MACRO = rb"(?:_{0,2}[A-Z][A-Z0-9_]++\b(?:" + _ARGUMENTS + rb")?+)"
_COMMENT = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rb"(?:\s++|//[^\n]*+|/\*(?s:.{0,2000}?)\*/){0,200}+"
# Group 1 is one of Qt's labels and group 2 a macro. The rest is text in which neither counts.
_FOUND = re.compile(
    _COMMENT
    + rb"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'|\#(?:\\\n|[^\n])*+"""
    + rb"|\b(?:((?:signals|Q_SIGNALS):(?!:)|(?:slots|Q_SLOTS)(?=:\s))|("
    + _MACRO
    + rb")(?=\s|\Z))|\w++"
)
_SPECIFIER = rb"(?:static|inline|extern|virtual|explicit|friend|constexpr|typedef)"
_NO_TYPE = rb"(?:const|volatile|struct|class|enum|union|return|new|else|" + _SPECIFIER + rb")"
_MORE_MACROS = rb"(?:\s++" + _MACRO + rb"){0,40}"
# Where a macro can stand: how its line reads up to it, and what follows it.
_PLACES = [
    (re.compile(before), re.compile(after))
    for before, after in (
        (  # before a declaration that has its own type, or after the last declaration
            rb"\s*+(?:(?:" + _SPECIFIER + rb'|"C"|/\* *\*/|template ?<.*>|\w+:)\s++)*+',
            _MORE_MACROS
            + _GAP
            + rb"(?:[#}@~]|\Z|(?:namespace|template|public|private|protected|signals)\b"
            + rb"|(?!operator\b)(?:::)?[A-Za-z_][\w:]*+(?:<[^;(){}]{0,200}>[\w:]*+)?[\s*&]++\w)",
        ),
        (  # class API Name {
            rb".*\b(?:class|struct)(?:\s++/\* *\*/)*+\s++",
            _MORE_MACROS + rb"\s++(?!final\b)\w++\s*+(?:[:{]|final\b)",
        ),
        (  # int API name(
            rb"[\w\s:<>,*&]*?\b(?!" + _NO_TYPE + rb"\b)\w++[\s>*&]++",
            rb"\s++(?!operator\b)[\w:]++\(",
        ),
        (  # void name() NOEXCEPT {
            rb".*\)(?:\s++(?:const|noexcept|override|final|/\* *\*/))*+\s++",
            _MORE_MACROS + rb"\s*+\{",
        ),
    )
]
_LONGEST_START = 200  # bytes of a line before a macro
_NOT_A_LINE_END = re.compile(rb"[^\n]")


def hidden(source: bytes) -> bytes:
    """Return the source with those macros turned into comments, and every other byte in place.

    As a comment, a macro on the line above a definition stays in the definition's chunk.
    """
    result = bytearray(source)
    for found in _FOUND.finditer(source):
        if not found.lastindex:
            continue
        start, end = found.span()
        if found[1] or _is_around_a_declaration(result, start, end):
            blank = _NOT_A_LINE_END.sub(b" ", found[0])
            fits = blank.startswith(b"  ") and blank[2:].endswith(b"  ")
            result[start:end] = b"/*" + blank[2:-2] + b"*/" if fits else blank
    return bytes(result)


def _is_around_a_declaration(source: bytearray, start: int, end: int) -> bool:
    line = source[max(start - _LONGEST_START, 0) : start].rpartition(b"\n")[2]
    return any(after.match(source, end) and before.fullmatch(line) for before, after in _PLACES)
