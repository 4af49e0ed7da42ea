"""A chunk of code as ties read it: without its comments, as words, terms and literal values.

This uses a few regular expressions and no lexer, since a learn reads dozens of chunks. A mistake
matters little, because it is made alike before and after a change.
"""

import re
from functools import cached_property
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import clearable_lru
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.annotate.ties import literals

_KEPT = 2048  # readings, so that a warm process reads a much-used helper once
_HASH_COMMENT = r"(?<!\S)#(?!\s*(?:define|include|if)|\[)[^\n]*"
_BLOCK = "(?:" + "|".join(rf"{quotes}.*?(?:{quotes}|\Z)" for quotes in ('"""', "'''")) + ")"
# Group 1 is kept. It is a long string that does not start its line, and so is no docstring.
_PYTHON_COMMENT = re.compile(rf"{_HASH_COMMENT}|^[ \t]*r?{_BLOCK}|({_BLOCK})", re.S | re.M)
_ANY_COMMENT = re.compile(rf"{_HASH_COMMENT}|(?<!\S)(?://|-- )[^\n]*|(?<!\S)/\*.*?(?:\*/|\Z)", re.S)
_FUNCTION = re.compile(r"\b(?:def|function|func|fn|fun)\b|=>|\) \{")
_LOCAL = re.compile(r"^[ \t]++(?:(?:const|let|var|val)(?: mut)? )?([a-z]\w*+) :?= ", re.M)
_STRING = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|`[^`\n]*+`""")
_HYPHENATED = re.compile(r"[\w-]++")


class Piece(NamedTuple):
    """One chunk, with its file."""

    path: str
    role: int
    symbol: str
    content: str

    @property
    def reading(self) -> "Reading":
        """What the chunk says."""
        return _reading(self.content, self.path.endswith((".py", ".pyi")), self.role)


class Reading:
    """What one chunk says. Each part is worked out when it is first asked for."""

    def __init__(self, content: str, is_python: bool, role: int) -> None:
        self._content, self._role = content, role
        comment, kept = (_PYTHON_COMMENT, r"\1") if is_python else (_ANY_COMMENT, "")
        self.code = content if role == Role.DOCS else comment.sub(kept, content)

    @cached_property
    def words(self) -> dict[str, None]:
        """The distinct words of the code, as written and in order."""
        return dict.fromkeys(tokens.words(self.code))

    @cached_property
    def terms(self) -> set[str]:
        """The terms of the code."""
        return {term for word in self.words for term in tokens.word_terms(word)}

    @cached_property
    def lasting_terms(self) -> set[str]:
        """The terms of the code, except its local variables', which anyone may rename."""
        code = self.code
        local = set(_LOCAL.findall(code)) if _FUNCTION.search(code) else set()
        local = {name for name in local if not any(f"{mark}{name}" in code for mark in ".'\"")}
        return {
            term for word in self.words if word not in local for term in tokens.word_terms(word)
        }

    @cached_property
    def acting_terms(self) -> set[str]:
        """The terms of the code, except those of its messages and help texts."""
        return set(tokens.terms(_STRING.sub(lambda s: s[0] * (s[0].count(" ") < 2), self.code)))

    @cached_property
    def all_terms(self) -> set[str]:
        """The terms of the code and of its comments."""
        return {
            term for word in set(tokens.words(self._content)) for term in tokens.word_terms(word)
        }

    @cached_property
    def values(self) -> list[tuple[str, str]]:
        """Each literal, with the name that it is given to, passed to or compared with."""
        read = literals.in_settings if self._role == Role.CONFIG else literals.in_code
        return read(self.code)

    def has(self, name: str) -> bool:
        """Return whether the code has a name, or a flag with hyphens, as a whole word."""
        if "-" not in name:
            return name in self.words
        return name in self.code and name in _HYPHENATED.findall(self.code)


@clearable_lru(_KEPT)
def _reading(content: str, is_python: bool, role: int) -> Reading:
    return Reading(content, is_python, role)
