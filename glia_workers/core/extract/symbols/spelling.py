"""Reading names, types and imports from their text, which most languages spell alike."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from glia_workers.core.model.symbols import ALL

_SEPARATOR = re.compile(r"\s*(?:::|\\|\.)\s*")
_TYPE_ARGUMENTS = re.compile(r"(?:::)?<[^<>]*>")
_ARGUMENTS = re.compile(r"\s*[<(\[].*", re.DOTALL)
# These two are matched backwards from a name.
_LINK = re.compile(rb"(?:\s*\.\??|::|>-\??(?![ \t]\S))\s*|:(?=\w)")
_WORD = re.compile(rb"[\w$@\x80-\xff]+")
_COMMENT_ABOVE = re.compile(rb"(?:#|//|--)[^\n]*\n\s*\Z")  # which may well end in a dot
_LOOK_BACK = 120  # bytes
_DECORATION = re.compile(
    r"\b(?:const|volatile|struct|class|enum|union|typename|mut|dyn|impl|some|any|inout|out|in|ref"
    r"|extends|final)\s|['@]\w+|^\s*:(?!:)|[&*?!]|\|\s*null\b|\bnull\s*\|"
)
_TYPE = re.compile(r"(\.?\w[\w.]*?)\.?(?:<(.*)>)?", re.DOTALL)
_IMPORT_KEYWORDS = re.compile(
    r"//.*|/\*.*?\*/|^pub\b(?:\(.*?\))?|\b(?:import|using|use|mod|global|static|namespace|function"
    r"|const)\s+(?!as\b)|;"
)
_IMPORTED = re.compile(r"(?:(\w+)\s*=\s*)?([\w.*]+)(?:\s+as\s+(\w+))?")


class Spelled(NamedTuple):
    """A type as it is written. An array has the path `[]`, and its element as the argument."""

    path: str
    arguments: tuple["Spelled | None", ...] = ()


@lru_cache(maxsize=4096)
def dotted(text: str) -> str:
    """Return a name with dots between its parts and no arguments: `a.B.c` for `a::B<T>::c`."""
    count = 1
    while count:
        text, count = _TYPE_ARGUMENTS.subn("", text)
    return _SEPARATOR.sub(".", _ARGUMENTS.sub("", text))


def path_before(source: bytes, start: int) -> list[str] | None:
    """Return the names that lead to a byte, as `a` and `b` in `a.b->c`; None after all else."""
    before = source[max(start - _LOOK_BACK, 0) : start]
    backwards = b"" if _COMMENT_ABOVE.search(before) else before[::-1]
    names: list[str] = []
    position = 0
    while link := _LINK.match(backwards, position):
        if not (word := _WORD.match(backwards, link.end())):
            return None
        names.insert(0, word[0][::-1].decode(errors="ignore"))
        position = word.end()
    return names


@lru_cache(maxsize=4096)
def type_of(text: str) -> Spelled | None:
    """Return the type that a text spells, without pointers, references and qualifiers."""
    text = _SEPARATOR.sub(".", _DECORATION.sub("", text)).strip()
    if text.endswith("[]"):
        return Spelled("[]", (type_of(text[:-2]),))
    if text.startswith("[") and text.endswith("]"):  # `[T]`, `[T; 4]` or `[Key: Value]`
        inside = _split(text[1:-1].partition(";")[0], ":")
        return Spelled("Map" if inside[1:] else "[]", tuple(map(type_of, inside)))
    if not (found := _TYPE.fullmatch(text)):
        return None
    arguments = [each for each in _split(found[2] or "", ",") if each.strip()]
    return Spelled(found[1], tuple(map(type_of, arguments)))


def imported(statement: str) -> Iterator[tuple[str, str]]:
    """Yield each name that an import binds, or `ALL`, with the dotted path that it stands for."""
    prefixes = [""]  # one for each open brace, as in `a::{b, c::{d, e}}`
    pieces = re.split(r"([{},])", _SEPARATOR.sub(".", _IMPORT_KEYWORDS.sub("", statement)))
    for piece, after in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if after == "{":
            prefixes.append(prefixes[-1] + piece.strip())
        elif found := _IMPORTED.match(piece.strip()):
            path = (prefixes[-1] + found[2]).removesuffix(".self").strip(".")
            yield found[1] or found[3] or path.rpartition(".")[2], path.removesuffix(f".{ALL}")
        if after == "}" and prefixes[1:]:
            prefixes.pop()


def _split(text: str, separator: str) -> list[str]:
    """Split a text at a character, except inside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<[(") - (character in ">])")
        if character == separator and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts
