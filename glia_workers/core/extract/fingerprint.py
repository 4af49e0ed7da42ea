"""What is left of code when its formatting and comments are taken away.

This is lexical, so that a reader can use it without a parser. It errs towards calling code changed.
"""

import hashlib
import re
from keyword import iskeyword
from pathlib import PurePosixPath

from glia_workers.core.extract.languages import BY_SUFFIX

_SPACED_HASH = {".sh", ".yaml", ".yml"}  # where `$#` and `page#part` start no comment
_HASH_COMMENTS = {".py", ".pyi", ".pyw", ".rb", ".rake", ".gemspec", ".toml", *_SPACED_HASH}
_INDENTED = {".py", ".pyi", ".pyw", ".yaml", ".yml"}
_STRING = r"""\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_REST = r"\n[ \t]*|\w+|\S"
# The lexers. Group 1 is a token. It is empty for a comment or a line continuation.
_HASH_LEXER = re.compile(rf"#[^\n]*|\\\n|({_STRING}|{_REST})", re.DOTALL)
_SPACED_HASH_LEXER = re.compile(rf"(?<!\S)#[^\n]*|\\\n|({_STRING}|{_REST})", re.DOTALL)
_SLASH_LEXER = re.compile(rf"//[^\n]*|/\*.*?\*/|({_STRING}|`[^`]*+`|{_REST})", re.DOTALL)
# Formatters put parentheses around a whole expression when they wrap it.
_BEFORE_A_WHOLE = {"=", ">", "assert", "elif", "if", "import", "in", "return", "while", "yield"}
_AFTER_A_WHOLE = {"\n", ":", ";", "}"}


def tokens(path: str, text: str) -> list[str]:
    """Return the tokens of code, without its comments and whatever a formatter may change."""
    suffix = PurePosixPath(path).suffix.lower()
    if not (lexer := _lexer(suffix)):
        return re.findall(r"\w+|\S", text)
    found = [token for token in lexer.findall(f"\n{text}\n") if token]
    if suffix.startswith(".py"):
        _mark_single_tuples(found)
    found = _without_layout(_mark_wrapping(found), indented=suffix in _INDENTED)
    while found and found[-1] in ("}", "end", "\t<"):  # chunks leave out a last line like this
        found.pop()
    return found


def digest(found: list[str]) -> str:
    """Hash tokens into a fingerprint."""
    return hashlib.sha256("\0".join(found).encode()).hexdigest()[:12]


def without_words(path: str, text: str) -> str:
    """Return the same lines with comments removed and strings emptied.

    The later lines of a string are indented deeply, so that they read as part of its statement.
    """

    def blanked(found: re.Match[str]) -> str:
        breaks = found[0].count("\n")
        if found[1] is None:
            return found[0] if found[0] == "\\\n" else "\n" * breaks
        is_string = found[0][0] in "'\"`"
        return "''" + f"\n{' ' * 200}''" * breaks if is_string else found[0]

    lexer = _lexer(PurePosixPath(path).suffix.lower())
    return lexer.sub(blanked, text) if lexer else text


def _lexer(suffix: str) -> re.Pattern[str] | None:
    """Return the lexer for a file suffix, or None if its comment syntax is unknown."""
    if suffix in _HASH_COMMENTS:
        return _SPACED_HASH_LEXER if suffix in _SPACED_HASH else _HASH_LEXER
    return _SLASH_LEXER if suffix in BY_SUFFIX else None


def _mark_single_tuples(found: list[str]) -> None:
    """Change the comma of `(1,)` and `m[1,]` to `,)`, so that it is not dropped as layout."""
    opened: list[tuple[bool, list[int]]] = []  # whether a comma would make a tuple, and the commas
    before = "="
    for at, token in enumerate(found):
        if token in ("(", "[", "{"):
            is_applied = before in (")", "]") or (before.isidentifier() and not iskeyword(before))
            opened.append((token == ("[" if is_applied else "(") and before != "import", []))
        elif token == "," and opened:
            opened[-1][1].append(at)
        elif token in (")", "]", "}") and opened:
            makes_tuple, commas = opened.pop()
            if makes_tuple and before == "," and len(commas) == 1:
                found[commas[0]] = ",)"
        before = before if token[0] == "\n" else token


def _mark_wrapping(found: list[str]) -> list[str]:
    """Prefix a tab to the parentheses that a formatter may add, for `_without_layout` to drop."""
    opened: list[int] = []
    dropped = set()
    for at, token in enumerate(found):
        if token == "(":
            opened.append(at)
        elif token == ")" and opened:
            start, after = opened.pop(), found[at + 1 : at + 3]
            is_whole = found[start - 1] in _BEFORE_A_WHOLE and after[0][0] in _AFTER_A_WHOLE
            is_one_parameter = at == start + 2 and after == ["=", ">"]  # (x) => …
            if (is_whole and at > start + 1) or is_one_parameter:
                dropped |= {start, at}
    return [token if at not in dropped else f"\t{token}" for at, token in enumerate(found)]


def _without_layout(found: list[str], *, indented: bool) -> list[str]:
    """Drop line ends, trailing commas, semicolons and marked parentheses, and unify quotes.

    With `indented`, a change of indentation has meaning and is kept as a mark.
    """
    kept: list[str] = []
    levels: list[int] = []
    depth = 0
    for token, following in zip(found, [*found[1:], "\n"], strict=True):
        bracket = token.lstrip("\t")
        depth += (bracket in ("(", "[", "{")) - (bracket in (")", "]", "}"))
        if bracket in (")", "]", "}") and kept[-1:] == [","]:
            kept.pop()
        if token[0] == "\n":
            if indented and depth <= 0 and following[0] != "\n":
                kept += _indent_marks(levels, len(token.expandtabs()))
        elif len(token) > 1 and token[0] in "'\"":
            is_block = token[:3] in ('"""', "'''") and len(token) >= 6
            inner = " ".join(token[3:-3].split()) if is_block else token[1:-1]
            kept.append('"' + re.sub(r"\\(['\"])", r"\1", inner))
        elif token != ";" and token[0] != "\t":
            kept.append(token)
    return kept


def _indent_marks(levels: list[int], width: int) -> list[str]:
    """Return the marks for a line's change of indentation, and update the open `levels`.

    The marks do not depend on how wide an indent is.
    """
    steps = []
    while len(levels) > 1 and width < levels[-1]:
        levels.pop()
        steps.append("\t<")
    if not levels or width > levels[-1]:
        levels.append(width)
        steps.append("\t>")
    return steps
