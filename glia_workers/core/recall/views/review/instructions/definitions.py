"""Finding the mentions of functions, classes and constants that are gone.

A name is gone if no code has it now, and was ours if an old version of a file defined it. To have
imported or called it is not enough.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from glia_workers.core.extract import components, fingerprint, roles
from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.languages import BY_SUFFIX
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.recall.views.review.instructions import mentions
from glia_workers.core.recall.views.review.instructions.checkout import Checkout, words_among
from glia_workers.core.recall.views.review.instructions.history import History
from glia_workers.core.recall.views.review.instructions.mentions import Gone, Line, Mention
from glia_workers.core.text.decoding import decode

_PRODUCT = (Role.SOURCE, Role.DECLARATION)  # as against its tests and examples
_SHORTEST = 3  # characters of a name
_AROUND = 150  # bytes on each side of a word that show whether its line defines it
_MOST_HOLDERS = 40  # a name that is in more files of code is taken to be there, unread
_MOST_PARSED = 12  # old versions for one name, which may be a library's that we once called a lot
_IMPORTED = re.compile(r"=\s*(?:await )?(?:require|import|__import__|importlib\.\w+)\(")
_SETS = r"(?m)\b{0}(?::[^=\n]+)? = .*[^,\n]$"
_DEFINES = (
    r"\b(?:def|class|function\*?|func|fn|fun|interface|type|struct|enum|trait|module|define) {0}\b"
    r"|^[^\n=(]{{0,80}}\b{0}\b *(?:[:=]|[(<][^\n]*[{{(,]\s*$)|^func \([^)\n]*\) {0}\b"
)


class _Name(NamedTuple):
    """One part of a mentioned name, with the part before it."""

    mention: Mention
    owner: str
    word: str


def gone(lines: Sequence[Line], checkout: Checkout, history: History) -> Iterator[Gone]:
    """Yield each mention of a definition that the repository had and has no more."""
    named = [name for line in lines for each in mentions.names(line) for name in _names(each)]
    code = _CodeNow(checkout, {word for name in named for word in (name.owner, name.word) if word})
    missing: dict[str, list[_Name]] = {}
    for name in named:
        if not code.has(name.word, Role.SOURCE) or code.lacks_member(name.owner, name.word):
            missing.setdefault(name.word, []).append(name)
    if not missing:
        return
    parsed = dict.fromkeys(missing, 0)
    for version, data in history.contents([v for v in history.versions if _is_code(v.path)]):
        held = words_among({word.encode() for word in missing}, data)
        meant = {w: [name for name in missing[w] if _may_mean(name, version.path)] for w in held}
        words = [word for word in held if meant[word] and _may_define(word, data)]
        if not words:
            continue
        old = _ParsedFile(version.path, decode(data) or "")
        for word in words if old.role != Role.GENERATED else ():
            symbols = old.definitions(word)
            for name in meant[word]:
                symbol = next((s for s in symbols if _means(name, s, version.path)), None)
                if symbol and code.has_lost(name, symbol, old.role):
                    commit = history.removal(version, word)
                    yield Gone(name.mention, f"`{symbol}`", version.path, commit, word)
                    missing[word].remove(name)
            parsed[word] += 1
            if not missing[word] or parsed[word] == _MOST_PARSED:
                del missing[word]
        if not missing:
            return


class _ParsedFile:
    """One version of a file of code."""

    def __init__(self, path: str, text: str) -> None:
        found = extract(path, text)
        self.role, self._text = found.role, text
        self._places = FilePlaces(path, found.chunks)
        self._inner = [each.symbol for each in found.symbols.definitions if each.kind == "function"]

    def has_inside(self, owner: str, word: str) -> bool:
        """Return whether a class has a word in it. Without such a class, the file stands for it."""
        parts = [part for symbol in self.definitions(owner) for part in self._places.parts(symbol)]
        pattern = re.compile(rf"\b{re.escape(word)}\b")
        return not parts or any(pattern.search(part.content) for part in parts)

    def definitions(self, word: str) -> list[str]:
        """Return the symbols that it defines under a name, other than by importing it."""
        places, escaped = self._places, re.escape(word)
        defined = sorted(symbol for symbol in places.defined if symbol.rpartition(".")[2] == word)
        inner = [symbol for symbol in self._inner if symbol.rpartition(".")[2] == word]
        if inner and not defined and mentions.is_shaped_as_code(word):
            return inner
        # A module that may be missing is often set to None, where it is imported.
        is_imported = re.search(rf"\bimport\b.*\b{escaped}\b", self._text)
        is_set = re.search(_SETS.format(escaped), self._text)  # and not passed by keyword
        if not defined and not is_imported and (word.isupper() or (is_set and places.at(word))):
            defined = [place.symbol for place in places.named(word)]
        starts = {symbol: places.parts(symbol)[0].content.partition("\n")[0] for symbol in defined}
        return [symbol for symbol, start in starts.items() if not _IMPORTED.search(start)]


class _CodeNow:
    """Tells whether the code on disk has some names, outside its comments."""

    def __init__(self, checkout: Checkout, words: set[str]) -> None:
        self._text = cache(checkout.text)
        self._holders = checkout.holders(words, filter(_is_working, checkout.files))
        self._parsed = cache(lambda path: _ParsedFile(path, self._text(path)))
        self._words = cache(self._words_in_code)

    def has(self, word: str, role: Role) -> bool:
        """Return whether a word is in the source, the settings, or a file of this role."""
        paths = self._files(word, (Role.SOURCE, Role.CONFIG, Role.DECLARATION, role))
        return len(paths) > _MOST_HOLDERS or any(word in self._words(path) for path in paths)

    def lacks_member(self, owner: str, word: str) -> bool:
        """Return whether a class has nothing of this name, though other code uses the word."""
        if not owner[:1].isupper() or self._is_defined(word, _PRODUCT):
            return False
        paths = self._files(owner, (Role.SOURCE,))[:_MOST_HOLDERS]
        homes = [path for path in paths if _may_define(owner, self._text(path).encode())]
        sharing = set(homes).intersection(self._holders[word])
        return bool(homes) and not any(self._parsed(p).has_inside(owner, word) for p in sharing)

    def has_lost(self, name: _Name, symbol: str, role: Role) -> bool:
        """Return whether an old definition is gone. Tests may go on naming it, or take it over."""
        if self.has(name.word, role):
            return symbol.endswith(f"{name.owner}.{name.word}") and role == Role.SOURCE
        return not self._is_defined(name.word, (Role.TEST, Role.EXAMPLE))

    def _is_defined(self, word: str, among: Sequence[Role]) -> bool:
        paths = self._files(word, among)
        likely = (path for path in paths if _may_define(word, self._text(path).encode()))
        return len(paths) > _MOST_HOLDERS or any(
            self._parsed(path).definitions(word) for path in likely
        )

    def _words_in_code(self, path: str) -> set[str]:
        """Return a file's words, but for those in comments, docstrings and messages."""
        tokens = fingerprint.tokens(path, self._text(path))
        if _is_code(path):
            tokens = [token for token in tokens if not (token.startswith('"') and " " in token)]
        return set(re.findall(r"\w+", " ".join(tokens)))

    def _files(self, word: str, among: Sequence[Role]) -> list[str]:
        return [path for path in self._holders[word] if _role(path) in among]


def _names(mention: Mention) -> Iterator[_Name]:
    """Yield the parts of a mention that may be definitions: its last, and any shaped like one."""
    parts = mentions.parts_of(mention.written)
    suffixes = [at for at, part in enumerate(parts) if at and f".{part}" in BY_SUFFIX]
    parts = parts[suffixes[-1] + 1 :] if suffixes else parts  # what comes before is a file's name
    for owner, word in zip(["", *parts], parts, strict=False):
        is_likely = word == parts[-1] or word[0].isupper() or mentions.is_shaped_as_code(word)
        if is_likely and len(word) >= _SHORTEST and not word.startswith("__"):
            yield _Name(mention, owner, word)


def _may_mean(name: _Name, path: str) -> bool:
    """Return whether a mention may be of anything in a file. A sample's names are often made up."""
    is_distinct, is_fenced = mentions.is_shaped_as_code(name.word), name.mention.line.is_code
    if _role(path) in _PRODUCT:
        return is_distinct or bool(name.owner) or not is_fenced
    return not is_fenced and (is_distinct or name.mention.is_called_code)


def _means(name: _Name, symbol: str, path: str) -> bool:
    """Return whether a mention is of this definition, and not of a library's with the same name."""
    owner, holder = name.owner.lower(), symbol.rpartition(".")[0].lower()
    if not owner:  # a method is often a framework's, in a test or a sample or if a line forbids it
        is_sample = name.mention.line.is_code or _role(path) not in _PRODUCT
        return not (holder and (is_sample or name.mention.is_shunned))
    if owner in holder or owner in re.split(r"[/.]", path.lower()):
        return True
    # Before a method, there may be any variable. A longer way to it starts at a module.
    is_variable = name.owner[0].islower() and name.mention.written.startswith(name.owner)
    return bool(holder) and is_variable and mentions.is_shaped_as_code(name.word)


def _may_define(word: str, text: bytes) -> bool:
    """Return whether a line with a word looks like its definition, which saves parsing the rest."""
    pattern, text = re.compile(_DEFINES.format(re.escape(word))), text.replace(b"\0", b"")
    for found in re.finditer(re.escape(word.encode()), text):
        start = max(found.start() - _AROUND, 0)
        before = text[start : found.start()].rpartition(b"\n")[2]
        rest = text[found.start() : found.end() + _AROUND].partition(b"\n")[0]
        if pattern.search((before + rest).decode(errors="replace")):
            return True
    return False


def _is_code(path: str) -> bool:
    suffix = PurePosixPath(path).suffix.lower()
    return (suffix in BY_SUFFIX or suffix in components.SUFFIXES) and _role(path) != Role.GENERATED


def _is_working(path: str) -> bool:
    """Return whether a file may be code or settings. Docs and facts go on naming what is gone."""
    is_prose = path.endswith((".mdc", "rules")) or path.startswith(("brain-facts/", ".glia"))
    return not is_prose and (_is_code(path) or _role(path) in (Role.SOURCE, Role.CONFIG))


@lru_cache(2**16)
def _role(path: str) -> Role:
    return roles.role(path, "")
