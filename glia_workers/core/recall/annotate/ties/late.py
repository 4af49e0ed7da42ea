"""Tying a fact that came without a tie: from release 0.1.0, an import, or before the first scan."""

from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.ties import Tie
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.ties import inference
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.committed import CommittedFiles
from glia_workers.core.recall.annotate.ties.dependencies import MANIFEST
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.versions import Files
from glia_workers.core.system import git


class LateTies:
    """Ties facts to the code as it was when they were last stated, as far as that can be known."""

    def __init__(self, anchors: Anchors) -> None:
        self._anchors = anchors
        self._now = Code(anchors.files)
        self._commits: dict[str, CommittedFiles | None] = {}
        self._by_time: dict[str, str] = {}

    def tie(self, fact: Fact) -> Tie | None:
        """Return a fact's tie, or None if the code that it is about has changed beyond recall."""
        if then := self._files_when_stated(fact):
            code, said = Code(then), Mentions(fact.content)
            for word in (*said.names, *said.paths):  # the index cannot lead to what has gone
                if not next(code.holding(word), None) and not code.paths_ending(word):
                    code.look_harder_for(word)
            for path in filter(MANIFEST.search, then.changed):
                code.place(path, "", is_whole=True)
            if _has_anchor(fact, then) and (found := inference.tie(fact.content, fact.about, code)):
                return found
        # It may have been said of work that was not committed yet.
        if self._anchors.staleness(fact):
            return None
        place = self._anchors.locate(fact) if fact.about else None
        return inference.tie(fact.content, place.about if place else None, self._now)

    def _files_when_stated(self, fact: Fact) -> CommittedFiles | None:
        """Return the files at the fact's commit, which a confirmation has made out of date."""
        root, commit = self._anchors.files.root, fact.commit
        if not git.top(root) or not commit:
            return None
        if fact.confirmations:
            if (when := fact.updated_at) not in self._by_time:
                found = git.run(root, "rev-list", "-1", f"--before={when}", "HEAD")
                self._by_time[when] = (found or "").strip()
            commit = self._by_time[when]
        if commit not in self._commits:
            self._commits[commit] = CommittedFiles.at(commit, self._anchors.files)
        return self._commits[commit]


def _has_anchor(fact: Fact, files: Files) -> bool:
    """Return whether these files have the very code that a fact is anchored to, if any."""
    if not fact.about or not fact.anchors:
        return True
    path, symbol = split_anchor(fact.about)
    place = (file := files.places(path)) and file.at(symbol)
    return bool(place and place.matches(fact.anchors))
