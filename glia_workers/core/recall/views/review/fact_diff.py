"""The few changed lines that bear on a doubtful fact."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from glia_workers.core.extract import roles
from glia_workers.core.hdm import tokens
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import Tie, TiedPlace, ties_of
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.committed import places_at
from glia_workers.core.recall.annotate.ties.following import followed
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.pieces import Piece
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings
from glia_workers.core.recall.views.review import excerpts
from glia_workers.core.recall.views.review.excerpts import Change, CodeLine
from glia_workers.core.system import git

_LATER_COMMITS = 3  # that are tried for a fact which was learned on work not yet committed
# What a line scores for a word that the reason names, and for a name in the fact. A word of the
# fact scores its rarity, which is at most 1, and half of that if both sides of the change have it.
_IN_REASON, _NAMED = 4.0, 1.5
_ANY_CHANGE = 0.05  # in the place itself, so that something is shown if nothing else scores
_IN_COMMENT = 0.3  # the factor for a line that is a comment
_FILES_OF_A_COMMIT = 8  # that are compared
# The reasons for a doubt that say where to look.
_PATH_GONE = re.compile(r"(.+) no longer exists(?:; there is (.+))?")
_LATER_COMMIT = re.compile(r"the later commit ([0-9a-f]{7,64}) ")
_VALUE_CHANGED = re.compile(r"`(.+)` was (.+), is (.+)")


class FactDiffs:
    """Compares the code of facts with what git has of it. It lasts for one read."""

    def __init__(self, anchors: Anchors) -> None:
        self._anchors, self._files = anchors, anchors.files
        self._code = Code(anchors.files)
        self._git = cache(partial(git.run, anchors.files.root))
        self._then = cache(partial(places_at, anchors.files.root))
        self._in_file = cache(self._changes_in_file)

    def of(self, fact: Fact) -> str | None:
        """Return a short diff or, if git lacks the old code, the lines that matter as they are."""
        tie = latest_tie(fact)
        reason, scorer = fact.doubt_reason or "", _Scorer(fact, self._code)
        if (gone := _PATH_GONE.fullmatch(reason)) and gone[1] in tie.paths:
            return "\n".join(["@@ files", f"- {gone[1]}", *([f"+ {gone[2]}"] if gone[2] else [])])
        blamed = _LATER_COMMIT.match(reason)
        if blamed and (diff := excerpts.shown(map(scorer.scored, self._in_commit(blamed[1])))):
            return diff
        now = [_lines(*self.code_now(fact, place)) for place in tie.places]
        if (commit := self._commit_of(fact, tie)) and (
            diff := excerpts.shown(self._since(commit, tie, now, scorer))
        ):
            return diff
        present = [Change(None, line) for lines in now for line in lines]
        for path in tie.files:
            whole = (Change(None, line) for line in _lines(path, _parts(self._files.places(path))))
            present += filter(scorer.is_in_reason, whole)
        diff = excerpts.shown(map(scorer.scored, present))
        return diff and re.sub(r"(?m)^\+", " ", diff)

    def _since(
        self, commit: str, tie: Tie, now: Sequence[Sequence[CodeLine]], scorer: "_Scorer"
    ) -> list[tuple[float, Change]]:
        """Score the changes in a tie's places or, if none explains the doubt, those around them."""
        scored = []
        for place, lines in zip(tie.places, now, strict=True):
            old = _lines(place.path, _parts(self._then(commit, place.path), place))
            for score, change in map(scorer.scored, excerpts.changes(old, lines)):
                scored.append(((score + _ANY_CHANGE) * place.weight, change))
        if not any(scorer.is_in_reason(change) for _, change in scored):
            around = (change for path in tie.files for change in self._in_file(commit, path))
            scored += map(scorer.scored, filter(scorer.is_in_reason, around))
        return scored

    def _in_commit(self, commit: str) -> Iterator[Change]:
        """Yield the changes that one commit made to the source and the settings."""
        options = ("-r", "-z", "--name-only", "--relative", f"{commit}^", commit, "--")
        paths = filter(None, (self._git("diff-tree", *options) or "").split("\0"))
        working = [path for path in paths if roles.role(path, "") in (Role.SOURCE, Role.CONFIG)]
        for path in working[:_FILES_OF_A_COMMIT]:
            texts = (
                excerpts.committed(self._files.root, at, path) for at in (f"{commit}^", commit)
            )
            yield from excerpts.changes(*(excerpts.numbered(path, text) for text in texts))

    def code_now(self, fact: Fact, place: TiedPlace) -> tuple[str, list[Chunk]]:
        """Return the path and the chunks of a tied place, wherever it is now."""
        anchored = self._anchors.locate(fact) if place.weight == 1 and fact.anchors else None
        found = followed(place, self._code, split_anchor(anchored.about) if anchored else None)
        if found is None:
            return place.path, []
        path, symbols = found.pieces[0].path, {piece.symbol for piece in found.pieces}
        chunks = [chunk for chunk in _parts(self._files.places(path)) if chunk.symbol in symbols]
        return path, chunks or _parts(self._files.places(path), place)

    def _commit_of(self, fact: Fact, tie: Tie) -> str | None:
        """Return a commit that has the code as it was when the fact was last stated."""
        changed = _VALUE_CHANGED.fullmatch(fact.doubt_reason or "")
        for commit in self._likely_commits(fact, tie):
            if self._has_places(commit, fact, tie) and (
                not changed or self._has_value(commit, tie, changed[1], changed[2])
            ):
                return commit
        return None

    def _likely_commits(self, fact: Fact, tie: Tie) -> Iterator[str]:
        learned = fact.commit if git.is_hash(fact.commit) else None
        if learned and not fact.confirmations:
            yield learned
        by_time = self._git("rev-list", "-1", f"--before={fact.updated_at}", "HEAD", "--") or ""
        starts = [*by_time.split(), *filter(None, [learned])]
        yield from starts
        paths = [f":(literal){path}" for path in tie.files if "\0" not in path]
        for since in [f"{start}..HEAD" for start in starts] or ["HEAD"]:
            later = self._git("rev-list", "--reverse", since, "--", *paths) or ""
            yield from later.split()[:_LATER_COMMITS]

    def _has_places(self, commit: str, fact: Fact, tie: Tie) -> bool:
        """Return whether a commit has the very code that a tie was made for."""
        for place in tie.places[:1]:
            file = self._then(commit, place.path)
            if not place.shape:
                anchored = file and file.at(place.symbol)
                return bool(anchored and anchored.matches(fact.anchors))
            pieces = _pieces(place.path, _parts(file, place))
            return Surroundings(pieces, self._code).shape == place.shape
        return True

    def _has_value(self, commit: str, tie: Tie, name: str, value: str) -> bool:
        lines = (line for p in tie.files for line in _lines(p, _parts(self._then(commit, p))))
        # The name may be a call, as `min(_, …)` is, or a package as the fact spells it.
        word, value = name.partition("(")[0].lower(), value.strip('"')
        is_named = word.isidentifier() and name not in tie.dependencies
        return any(value in x.text and (word in x.text.lower() or not is_named) for x in lines)

    def _changes_in_file(self, commit: str, path: str) -> list[Change]:
        old, new = _parts(self._then(commit, path)), _parts(self._files.places(path))
        return list(excerpts.changes(_lines(path, old), _lines(path, new)))


class _Scorer:
    """Scores a change by how much it has of a fact's words, and of those in its doubt's reason."""

    def __init__(self, fact: Fact, code: Code) -> None:
        said, reason = Mentions(fact.content), fact.doubt_reason or ""
        self._names = set(said.names)
        self._rarity = {term: code.rarity(term) for term in said.terms}
        quoted = re.findall(r"`([^`]+)`", reason)
        self._reason = {term for name in quoted for term in tokens.terms(name)[-1:]}
        self._is_loss = "no longer" in reason
        changed = _VALUE_CHANGED.fullmatch(reason)
        self._values = set(tokens.terms(" ".join(changed.groups()[1:]))) if changed else set()

    def is_in_reason(self, change: Change) -> bool:
        """Return whether a change to code makes the difference that the reason tells of."""
        old, new = _terms(change.old_words), _terms(change.new_words)
        if change.line.is_comment:
            return False
        if self._values:
            return bool(self._reason & (old | new) and self._values & (old ^ new))
        return bool(self._reason & (old - new if self._is_loss else old ^ new))

    def scored(self, change: Change) -> tuple[float, Change]:
        """Return a change with its score."""
        old, new = _terms(change.old_words), _terms(change.new_words)
        score = _IN_REASON * self.is_in_reason(change)
        score += _NAMED * len(self._names & (change.old_words | change.new_words))
        score += sum(
            self._rarity.get(term, 0) / (2 if term in old and term in new else 1)
            for term in old | new
        )
        return score * (_IN_COMMENT if change.line.is_comment else 1), change


def latest_tie(fact: Fact) -> Tie:
    """Return the tie from when a fact was last stated, or one that stands in for it."""
    return next(reversed(ties_of(fact.content, fact.ties)), None) or _from_anchor(fact)


def _from_anchor(fact: Fact) -> Tie:
    """Return a tie for a fact that has none, to the code that it is about. It has no shape."""
    if not fact.about:
        return Tie("")
    path, symbol = split_anchor(fact.about)
    return Tie("", "", (path,), (TiedPlace(path, symbol, True, 1.0, "", "", (), (), (), {}),))


def _parts(file: FilePlaces | None, place: TiedPlace | None = None) -> list[Chunk]:
    """Return a file's chunks, or those of one place in it."""
    if file is None:
        return []
    if place is None or place.is_whole:
        return file.parts(place.symbol if place else "")
    return [chunk for chunk in file.parts("") if chunk.symbol == place.symbol]


def _pieces(path: str, chunks: Sequence[Chunk]) -> list[Piece]:
    return [Piece(path, roles.role(path, ""), chunk.symbol, chunk.content) for chunk in chunks]


def _lines(path: str, chunks: Sequence[Chunk]) -> list[CodeLine]:
    found = (excerpts.lines_of(path, chunk.content, chunk.lines[0]) for chunk in chunks)
    return sorted(line for lines in found for line in lines)


def _terms(words: set[str]) -> set[str]:
    return {term for word in words for term in tokens.word_terms(word)}
