"""Cutting code into tokens and comments without a parser, in time that is linear in its length."""

import re
from collections.abc import Callable, Iterator

_BLOCK_STRING = r"""\"\"\".*?\"\"\"|'''.*?'''"""
_REST = r"\n[ \t]*|\w+|\S"
# The lexers. Group 1 is a token. It is empty for a comment or a line continuation.
_HASH_LEXER = re.compile(rf"#[^\n]*|\\\n|({_BLOCK_STRING}|{_REST})", re.DOTALL)
_SPACED_HASH_LEXER = re.compile(rf"(?<!\S)#[^\n]*|\\\n|({_BLOCK_STRING}|{_REST})", re.DOTALL)
_SLASH_LEXER = re.compile(rf"//[^\n]*|({_BLOCK_STRING}|`[^`]*+`|/\*|{_REST})", re.DOTALL)
_MARKUP_LEXER = re.compile(rf"(?<!\S)//[^\n]*|({_BLOCK_STRING}|`[^`]*+`|/\*|{_REST})", re.DOTALL)
_HCL_LEXER = re.compile(rf"(?<!\S)(?:#|//)[^\n]*|(/\*|{_REST})")
_SQL_LEXER = re.compile(rf"--[^\n]*|(/\*|{_REST})")
_LONG_BRACKETS = r"\[=*+\[.*?(?:\]=*+\]|\Z)"
_LUA_LEXER = re.compile(rf"--(?:{_LONG_BRACKETS}|[^\n]*)|({_LONG_BRACKETS}|{_REST})", re.DOTALL)
# The suffixes that release 0.1.0 had a lexer for. It took the others' comments for code.
_FIRST_SUFFIXES = {
    _HASH_LEXER: ".py .pyi .pyw .rb .rake .gemspec .toml",
    _SPACED_HASH_LEXER: ".sh .yaml .yml",  # where `$#` and `page#part` start no comment
    _SLASH_LEXER: ".js .jsx .mjs .cjs .ts .mts .cts .tsx .java .go .rs .cs .php .kt .kts .swift"
    " .c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .cu .cuh",
}
_LATER_SUFFIXES = {
    _HASH_LEXER: ".ipynb",
    _SPACED_HASH_LEXER: ".bash .zsh .ksh .bats .ex .exs",
    _SLASH_LEXER: ".scala .sc .sbt .dart .m .mm",
    _MARKUP_LEXER: ".vue .svelte .astro .html .htm",  # where an address may stand without quotes
    _HCL_LEXER: ".tf .hcl .tofu",
    _SQL_LEXER: ".sql",
    _LUA_LEXER: ".lua",
}
_BY_SUFFIX = {
    suffix: lexer
    for lexer, suffixes in (*_FIRST_SUFFIXES.items(), *_LATER_SUFFIXES.items())
    for suffix in suffixes.split()
}
FIRST_SUFFIXES = frozenset(" ".join(_FIRST_SUFFIXES.values()).split())
# What follows each opener of a string or comment. Group 1 is its closer, if it has one.
_BODIES = {
    '"': re.compile(r'(?:\\.|[^"\\\n])*+(")?', re.DOTALL),
    "'": re.compile(r"(?:\\.|[^'\\\n])*+(')?", re.DOTALL),
    "/*": re.compile(r".*?(?:(\*/)|\Z)", re.DOTALL),
}


def for_suffix(suffix: str) -> re.Pattern[str] | None:
    """Return the lexer for a file suffix, or None if its comment syntax is unknown."""
    return _BY_SUFFIX.get(suffix)


def has_type_arguments(suffix: str) -> bool:
    """Return whether a language may put a list of types between `<` and `>`."""
    return _BY_SUFFIX.get(suffix) in (_SLASH_LEXER, _MARKUP_LEXER)


def pieces(
    lexer: re.Pattern[str], text: str, skip: Callable[[int], int | None] = lambda start: None
) -> Iterator[tuple[int, int, bool]]:
    """Yield the start and end of each token or comment, and whether it is a token.

    A line continuation counts as a comment. An opener that is never closed is punctuation.
    `skip` may give the end of a token that starts at a position, in place of the lexer's piece.
    """
    # If one opener finds no closer, then neither would those like it that its search passed.
    unclosed_until = dict.fromkeys(_BODIES, 0)
    end = 0
    while found := lexer.search(text, end):
        (start, end), token = found.span(), found[1]
        is_token = token is not None
        if whole := skip(start):
            end, is_token = whole, True
        elif token in _BODIES:
            body = _BODIES[token].match(text, end) if start >= unclosed_until[token] else None
            if body and body[1]:
                end, is_token = body.end(), token != "/*"
            else:
                end = start + 1
                if body:
                    unclosed_until[token] = body.end()
        yield start, end, is_token
