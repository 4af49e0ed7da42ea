"""What is left of code when its formatting and comments are taken away.

This is lexical, so that a reader can use it without a parser. It errs towards calling code changed.

Facts store fingerprints, and teammates on release 0.1.0 compare them, so `tokens` never changes.
Where it misreads code, a fact also stores a *correction*: `OLD~NEW`, the hash of what `tokens`
gives and that of what `exact_tokens` gives. The new hash then decides.
"""

import hashlib
import re
from collections.abc import Sequence
from keyword import iskeyword
from pathlib import PurePosixPath

from glia_workers.core.extract import lexer, literals, sniffing

_INDENTED = {".py", ".pyi", ".pyw", ".ipynb", ".yaml", ".yml"}
# Formatters put parentheses around a whole expression when they wrap it.
_BEFORE_A_WHOLE = {"=", ">", "assert", "elif", "if", "import", "in", "return", "while", "yield"}
_AFTER_A_WHOLE = {"\n", ":", ";", "}"}


def lexed_as(path: str, text: str, *, by_first_release: bool = False) -> str:
    """Return a file name whose suffix picks the lexer for a file, to give to the functions below.

    With `by_first_release`, that is the lexer which release 0.1.0 took its fingerprints with.
    """
    if by_first_release:
        return path if PurePosixPath(path).suffix.lower() in lexer.FIRST_SUFFIXES else "text"
    return f"code{sniffing.suffix_of(path, text)}"


def tokens(path: str, text: str) -> list[str]:
    """Return the tokens of code, without its comments and whatever a formatter may change."""
    suffix = PurePosixPath(path).suffix.lower()
    if not (pattern := lexer.for_suffix(suffix)):
        return re.findall(r"\w+|\S", text)
    text = f"\n{text}\n"
    pieces = lexer.pieces(pattern, text)
    return _normalised(suffix, [text[start:end] for start, end, is_token in pieces if is_token])


def exact_tokens(path: str, text: str, found: list[str]) -> list[str]:
    """Return the tokens of code as they should be, given what `tokens` has found in it."""
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in literals.SUFFIXES:
        found = _normalised(suffix, literals.tokens(suffix, f"\n{text}\n"))
    if not lexer.has_type_arguments(suffix):
        return found
    # A formatter ends the type arguments that it wraps with a comma.
    return [a for a, b in zip(found, [*found[1:], ""], strict=False) if (a, b) != (",", ">")]


def correction(path: str, text: str, found: list[str]) -> str:
    """Return the correction of the fingerprint of these tokens, or "" if they are right."""
    exact = exact_tokens(path, text, found)
    return "" if exact == found else f"{digest(found)}~{digest(exact)}"


def is_among(taken: str, stored: Sequence[str]) -> bool:
    """Return whether a hash, or a correction, is of the same code as any stored one."""
    old, _, new = taken.partition("~")
    corrections = [each.partition("~") for each in stored if "~" in each]
    uncorrected = set(stored).difference(each for each, _, _ in corrections)
    exact = uncorrected.union(each for _, _, each in corrections)
    return (new or old) in exact or old in uncorrected


def _normalised(suffix: str, found: list[str]) -> list[str]:
    """Return tokens without what a formatter may change."""
    if suffix.startswith((".py", ".ipynb")):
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
    if not (pattern := lexer.for_suffix(PurePosixPath(path).suffix.lower())):
        return text
    kept, copied = [], 0
    for start, end, is_token in lexer.pieces(pattern, text):
        is_string = is_token and text[start] in "'\"`"
        if is_string or not (is_token or text[start] == "\\"):
            breaks = text.count("\n", start, end)
            blank = "''" + f"\n{' ' * 200}''" * breaks if is_string else "\n" * breaks
            kept += [text[copied:start], blank]
            copied = end
    return "".join([*kept, text[copied:]])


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
            start, after = opened.pop(), found[at + 1 : at + 3] or ["\n"]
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
