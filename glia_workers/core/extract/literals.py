"""The literals of JavaScript and Ruby that may hold what looks like a comment or a quote.

Those are regular expressions, templates, heredocs, percent literals and strings with code in them.
Each is read as one token, in time that is linear in the length of the code.
"""

import re
from collections import deque

from glia_workers.core.extract import lexer

_RUBY = frozenset({".rb", ".rake", ".gemspec"})
SUFFIXES = _RUBY | {".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx"}

_LONGEST_REGEX = 1000  # characters; it bounds the search for a closing slash
_REGEX = re.compile(r"/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\[\n])++/")
# After any other token, such as a name or a closing bracket, a slash divides.
_BEFORE_A_VALUE = re.compile(
    r"[(\[{,;:=!&|?+*%<>~^-]|and|await|case|do|else|elsif|if|in|not|of|or|return|then|typeof|unless"
    r"|until|when|while|yield"
)
_HEREDOC = re.compile(r"<<([~-]?)(?:(['\"`])([^\n'\"`]{1,100})\2|([A-Za-z_]\w*))")
_PERCENT = re.compile(r"%[qQwWiIrsx]?([(\[{<|/!])")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_MARKS = re.compile(r"\\.|[$#]\{|[^\w\s]", re.DOTALL)


def tokens(suffix: str, text: str) -> list[str]:
    """Return the tokens of code in a language of `SUFFIXES`, with each literal as one token."""
    pattern = lexer.for_suffix(suffix)
    assert pattern
    reader = _Ruby(text) if suffix in _RUBY else _Script(text)
    for start, end, is_token in lexer.pieces(pattern, text, reader.end_of_literal):
        if is_token:
            reader.add(text[start:end])
    return reader.found


class _Script:
    """Finds JavaScript's literals, going by the tokens before them."""

    interpolation = "${"

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: list[str] = []
        self._last = ";"  # the last token that is no line end
        self._is_balanced = True  # until a literal has no end, after which none is looked for

    def add(self, token: str) -> None:
        """Record the next token."""
        self.found.append(token)
        if token[0] != "\n":
            self._last = token

    def end_of_literal(self, start: int) -> int | None:
        """Return the end of the literal that starts at a position, if one does."""
        text = self.text
        if text[start] == "`":
            return self._closed(start + 1, "`")
        if text[start] != "/":
            return None
        if text.startswith("://", start - 1) and text[start - 2].isalpha():  # an address in JSX
            return start + 2
        is_tag = self._last == "<" or (text.startswith("/>", start) and self._last not in "(,=:")
        return self._regex(start) if self._expects_value and not is_tag else None

    @property
    def _expects_value(self) -> bool:
        return bool(_BEFORE_A_VALUE.fullmatch(self._last))

    def _regex(self, start: int) -> int | None:
        found = _REGEX.match(self.text, start, start + _LONGEST_REGEX)
        return found.end() if found else None

    def _closed(self, start: int, opener: str) -> int | None:
        """Return the end of a literal whose body starts here, with any code that is in it."""
        opened = [opener]  # and then each interpolation, and each bracket or literal in that
        for mark in _MARKS.finditer(self.text, start) if self._is_balanced else ():
            found, inside = mark[0], opened[-1]
            if inside == self.interpolation:
                if found == "}":
                    opened.pop()
                elif found in ('"', "'", "`"):
                    opened.append(found)
                elif found.endswith("{"):
                    opened.append(self.interpolation)
            elif found == _CLOSERS.get(inside, inside):
                opened.pop()
            elif found == inside or (found == self.interpolation and self._holds_code(inside)):
                opened.append(found)
            if not opened:
                return mark.end()
        self._is_balanced = False
        return None

    def _holds_code(self, opener: str) -> bool:
        return opener == "`"


class _Ruby(_Script):
    """Finds Ruby's literals. A heredoc's body is one token, which starts at the end of its line."""

    interpolation = "#{"

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._heredocs: deque[str] = deque()  # the names of those whose bodies are still to come
        self._is_body = False

    def add(self, token: str) -> None:
        # A formatter may indent a heredoc, or wrap it in a method that is.
        super().add(f"<<{' '.join(token.split())}" if self._is_body else token)
        self._is_body = False

    def end_of_literal(self, start: int) -> int | None:
        text, first = self.text, self.text[start]
        if first == "\n" and self._heredocs:
            self._is_body = True
            end = re.compile(rf"\n[ \t]*{re.escape(self._heredocs.popleft())}(?=\n)")
            return found.end() if (found := end.search(text, start)) else len(text)
        if first == "<" and (found := _HEREDOC.match(text, start)):
            name = found[3] or found[4]
            if found[1] or found[2] or (name.isupper() and not text[start - 1].isalnum()):
                self._heredocs.append(name)
                return found.end()
        if first in '"`' and text[start - 1] not in "$?":
            return self._closed(start + 1, first)
        # An argument without parentheses, as in `split /,/`, has a space before it and none after.
        is_argument = text[start - 1] in " \n" and text[start + 1 : start + 2] not in " ="
        if first not in "/%" or not (self._expects_value or is_argument):
            return None
        if first == "/":
            return self._regex(start)
        return (
            self._closed(found.end(), found[1]) if (found := _PERCENT.match(text, start)) else None
        )

    def _holds_code(self, opener: str) -> bool:
        return opener != "'"
