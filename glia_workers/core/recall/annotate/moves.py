"""Finding code that is no longer where a fact says: in a base class, or another file or folder."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.model.symbols import DEFAULT, Expression, Op, Symbols
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.recall.annotate.places import Place
from glia_workers.core.store.code_index.symbols import stem_of
from glia_workers.core.store.search.sets import distinct

_MOST_CANDIDATES = 500  # files that are read to find one piece of code, the likeliest paths first
_MOST_SETTERS = 25  # files that only set a variable of its name, which must be lexed to find that
_MOST_ANCESTORS = 30  # classes that are searched for an inherited member


class Moves:
    """Follows code that has left the file, or the class, that a fact names."""

    def __init__(self, files: CurrentFiles, *, search_disk: bool = False) -> None:
        """Files that are not indexed yet are searched if the code's old file is behind too.

        With `search_disk` they always are.
        """
        self._files = files
        self._index = files.index
        self._search_disk = search_disk
        self._definers: dict[str, tuple[set[str], set[str]]] = {}

    def follow(self, path: str, symbol: str, fingerprints: Sequence[str]) -> Place | None:
        """Return where the code of `PATH:SYMBOL` is now, or None if nothing is likely enough.

        In order, that is: the member that its class now inherits, the same code elsewhere, its
        namesake in the file that its own has become, and the only definition of that name.
        """
        on_disk = self._search_disk or self._files.is_behind(path)
        with self._index.guard():
            if not symbol:
                return self._file(path, fingerprints, on_disk)
            owner, _, name = symbol.rpartition(".")
            paths = self._defining(name, path, on_disk)
            if not paths:
                return None
            home = self._class(path, owner, on_disk) if owner else None
            if home and (inherited := self._inherited(home, owner, name, on_disk)):
                return inherited
            if found := self._same_or_renamed(path, symbol, paths, fingerprints):
                return found
            namesakes = list(islice(self._exactly(paths, symbol), 2))
            if not namesakes and not home:  # its class was renamed, or it was put into one
                namesakes = list(self._called([path], name))
            return namesakes[0] if len(namesakes) == 1 else None

    def _file(self, path: str, fingerprints: Sequence[str], on_disk: bool) -> Place | None:
        """Find a whole file, by the longest words in its fingerprints or by its name."""
        name, hints = path.rpartition("/")[2], [each.split()[1:] for each in fingerprints]
        paths = {file.path for file in self._index.files_named(name)}
        for terms in filter(None, hints):
            paths |= self._with_all(terms)
        if on_disk:
            # Stemming may have changed the last letter of a term.
            for word in {name, *(terms[0][:-1] for terms in hints if terms)}:
                paths.update(self._files.unscanned_with(word))
        found = self._same_or_renamed(path, "", _likeliest(path, paths), fingerprints)
        if found and not found.matches(fingerprints) and _shared_end(path, found.path) < 2:
            # Many files have one name, so one that has changed must at least share a word.
            words = {term for terms in hints for term in terms}
            return found if words.intersection(found.fingerprint.split()) else None
        return found

    def _same_or_renamed(
        self, path: str, symbol: str, paths: Sequence[str], fingerprints: Sequence[str]
    ) -> Place | None:
        """Return the unchanged code in one of these files, or its namesake in the renamed file."""
        renamed = self._renamed(path, symbol, paths)
        # A copy elsewhere does not excuse a change in a file that has only moved with its folder.
        if renamed and (renamed.matches(fingerprints) or _shared_end(path, renamed.path) > 1):
            return renamed
        places = self._called(paths, symbol.rpartition(".")[2])
        same = list(islice((p for p in places if p.matches(fingerprints)), 2 if renamed else 1))
        return same[0] if len(same) == 1 else renamed

    def _renamed(self, path: str, symbol: str, paths: Sequence[str]) -> Place | None:
        """Return a symbol's place in the file that `path` became when a folder above it moved.

        That is the one file whose path ends most like it, provided that the folder is gone.
        """
        if self._files.places(path):
            return None
        alike = takewhile(lambda other: _shared_end(path, other), paths)
        best = list(islice(self._exactly(alike, symbol), 2))
        ends = [_shared_end(path, place.path) for place in best]
        if not best or ends[1:] == ends[:1]:
            return None
        folder = "/".join(path.split("/")[: -ends[0]])
        is_left = not folder or not self._files.has_files_under(folder)
        return best[0] if is_left else None

    def _class(self, path: str, owner: str, on_disk: bool) -> str | None:
        """Return the file that has a class now: its own, the renamed one, or the only other."""
        if any(self._exactly([path], owner)):
            return path
        paths = self._defining(owner.rpartition(".")[2], path, on_disk)
        found = [self._renamed(path, owner, paths)]
        found = found if found[0] else list(islice(self._exactly(paths, owner), 2))
        return found[0].path if len(found) == 1 and found[0] else None

    def _inherited(self, path: str, owner: str, name: str, on_disk: bool) -> Place | None:
        """Return the member of this name in a class or else in its nearest ancestor with one."""
        waiting, seen = deque([(path, owner)]), {(path, owner)}
        while waiting and len(seen) <= _MOST_ANCESTORS:
            path, owner = waiting.popleft()
            if member := next(self._exactly([path], f"{owner}.{name}"), None):
                return member
            for base, module in _bases(self._files.symbols(path), owner):
                paths = self._defining(base, path, on_disk)
                paths.sort(
                    key=lambda other: module not in (stem_of(f"/{other}"), *other.split("/"))
                )
                classes = ((place.path, place.symbol) for place in self._called(paths, base))
                if found := next((each for each in classes if each not in seen), None):
                    seen.add(found)
                    waiting.append(found)
        return None

    def _called(self, paths: Iterable[str], name: str) -> Iterator[Place]:
        """Yield the places in these files whose symbol is or ends in a name."""
        for path in paths:
            if file := self._files.places(path):
                yield from file.called(name)

    def _exactly(self, paths: Iterable[str], symbol: str) -> Iterator[Place]:
        """Yield the places in these files that have this whole symbol."""
        for path in paths:
            if (file := self._files.places(path)) and (place := file.at(symbol)):
                yield place

    def _defining(self, name: str, near: str, on_disk: bool) -> list[str]:
        """Return the files that may define a name, those most like the path `near` first."""
        if name not in self._definers:
            rows = self._index.symbols.files_defining(name) if self._index.has_symbols else []
            found = self._with_all([Field.DEFINES + exact_name(name)])
            self._definers[name] = found, set(self._index.places(rows).values()) - found
        definers, setters = self._definers[name]
        unscanned = self._files.unscanned_with(name) if on_disk else []
        return _likeliest(near, {*definers, *_likeliest(near, setters)[:_MOST_SETTERS], *unscanned})

    def _with_all(self, terms: Sequence[str]) -> set[str]:
        """Return the indexed files that have all of these terms."""
        corpus = self._index.corpus
        holders = (distinct(corpus.group[corpus.postings(term).positions]) for term in terms)
        rows = set.intersection(*(set(files.tolist()) for files in holders))
        return set(self._index.places(sorted(rows)).values())


def _likeliest(path: str, paths: Iterable[str]) -> list[str]:
    """Order files by how much their paths end like one path, and then start like it."""
    parts = path.split("/")

    def unlikeness(other: str) -> tuple[int, int, str]:
        return -_shared_end(path, other), -_shared_start(parts, other.split("/")), other

    return sorted(paths, key=unlikeness)[:_MOST_CANDIDATES]


def _shared_end(one: str, other: str) -> int:
    """Count the last parts that two paths share."""
    return _shared_start(one.split("/")[::-1], other.split("/")[::-1])


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _bases(symbols: Symbols, owner: str) -> Iterator[tuple[str, str]]:
    """Yield the name of each base of a class, with the stem of the module that it comes from."""
    imports = {each.name: each for each in symbols.imports}
    for definition in symbols.definitions:
        for base in definition.bases if definition.symbol == owner else ():
            for name in _names(base, symbols):
                if imported := imports.get(name):
                    is_named = imported.member not in (None, DEFAULT)
                    yield str(imported.member) if is_named else name, stem_of(imported.module)
                else:
                    yield name, ""


def _names(base: Expression, symbols: Symbols) -> list[str]:
    """Return the names of the classes in a base's expression, without its type arguments."""
    match base:
        case str():
            return [base.rpartition(".")[2]]
        case [Op.DEFINED, int(position)]:
            return [symbols.definitions[position].name]
        case [Op.MEMBER | Op.LOOKUP | Op.IMPORTED, _, name, *_]:
            return _names(name, symbols)
        case [Op.INSTANCE | Op.STANDARD | Op.RESULT, inner, *_]:
            return _names(inner, symbols)
        case [Op.GIVEN, _, *arguments]:  # a mixin, as in `extends logged(Base)`
            return [name for argument in arguments for name in _names(argument, symbols)]
    return []
