"""Cutting code into tokens and comments without a parser, in time that is linear in its length."""

import re
from collections.abc import Iterator

from glia_workers.core.extract.languages import BY_SUFFIX

_SPACED_HASH = {".sh", ".yaml", ".yml"}  # where `$#` and `page#part` start no comment
_HASH_COMMENTS = {".py", ".pyi", ".pyw", ".rb", ".rake", ".gemspec", ".toml", *_SPACED_HASH}
_BLOCK_STRING = r"""\"\"\".*?\"\"\"|'''.*?'''"""
_REST = r"\n[ \t]*|\w+|\S"
# The lexers. Group 1 is a token. It is empty for a comment or a line continuation.
_HASH_LEXER = re.compile(rf"#[^\n]*|\\\n|({_BLOCK_STRING}|{_REST})", re.DOTALL)
_SPACED_HASH_LEXER = re.compile(rf"(?<!\S)#[^\n]*|\\\n|({_BLOCK_STRING}|{_REST})", re.DOTALL)
_SLASH_LEXER = re.compile(rf"//[^\n]*|({_BLOCK_STRING}|`[^`]*+`|/\*|{_REST})", re.DOTALL)
# What follows each opener of a string or comment. Group 1 is its closer, if it has one.
_BODIES = {
    '"': re.compile(r'(?:\\.|[^"\\\n])*+(")?', re.DOTALL),
    "'": re.compile(r"(?:\\.|[^'\\\n])*+(')?", re.DOTALL),
    "/*": re.compile(r".*?(?:(\*/)|\Z)", re.DOTALL),
}


def for_suffix(suffix: str) -> re.Pattern[str] | None:
    """Return the lexer for a file suffix, or None if its comment syntax is unknown."""
    if suffix in _HASH_COMMENTS:
        return _SPACED_HASH_LEXER if suffix in _SPACED_HASH else _HASH_LEXER
    return _SLASH_LEXER if suffix in BY_SUFFIX else None


def pieces(lexer: re.Pattern[str], text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield the start and end of each token or comment, and whether it is a token.

    A line continuation counts as a comment. An opener that is never closed is punctuation.
    """
    # If one opener finds no closer, then neither would those like it that its search passed.
    unclosed_until = dict.fromkeys(_BODIES, 0)
    end = 0
    while found := lexer.search(text, end):
        (start, end), token = found.span(), found[1]
        is_token = token is not None
        if token in _BODIES:
            body = _BODIES[token].match(text, end) if start >= unclosed_until[token] else None
            if body and body[1]:
                end, is_token = body.end(), token != "/*"
            else:
                end = start + 1
                if body:
                    unclosed_until[token] = body.end()
        yield start, end, is_token
