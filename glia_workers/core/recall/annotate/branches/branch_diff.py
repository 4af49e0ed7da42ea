"""All that a branch has changed, and the part of it that a fact is about."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from glia_workers.core.hdm import tokens
from glia_workers.core.model.branch_work import Work
from glia_workers.core.recall.annotate.branches import evidence, marks
from glia_workers.core.recall.annotate.branches.evidence import Subject
from glia_workers.core.recall.annotate.branches.marks import Change, Text
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.search.sets import distinct
from glia_workers.core.system import git, git_diff
from glia_workers.core.system.git_diff import FileDiff

# With this many files, an index is taken to know the repository's words, which spares a search.
_FULL_INDEX = 500


class BranchDiff:
    """The changes from where a branch left some other commits, to a commit or to the disk."""

    def __init__(
        self,
        root: Path,
        commit: str,
        others: Sequence[str],
        *,
        on_disk: bool = False,
        index: IndexSnapshot | None = None,
    ) -> None:
        """`others` lack the branch's work. `index`, if given, is that of the branch's checkout."""
        self._root = root
        self._commit = commit
        self._others = others
        self._on_disk = on_disk
        self._index = index

    @cached_property
    def base(self) -> str | None:
        """The last commit that the branch shares with the others, or None if git cannot tell."""
        if self._commit in self._others:
            return self._commit
        found = git.run(self._root, "merge-base", self._commit, *self._others)
        return found.strip() if found else None

    @cached_property
    def files(self) -> list[FileDiff]:
        """The files that the branch has changed."""
        if self.base and self._on_disk:
            return evidence.without_noise(git_diff.to_working_tree(self._root, self.base))
        if not self.base or self.base.startswith(self._commit):
            return []
        return evidence.without_noise(git_diff.between(self._root, self.base, self._commit))

    def work_about(self, subject: Subject, branch: str) -> Work | None:
        """Return the work that a fact is about, or None unless the others lack it."""
        changes = evidence.changes_about(subject, self.files, self._among_old) if self.files else []
        work = self._work(changes, branch) if changes else None
        if not work and self.base and evidence.names_branch(subject.text, branch):
            return self.work_in((), branch) or Work(branch, self.base, self._commit, False)
        return work

    def work_in(self, paths: Collection[str], branch: str) -> Work | None:
        """Return the branch's work on these files or, with none named, on its first few."""
        files = [file for file in self.files if not paths or file.path in paths]
        return self._work(evidence.changes_of(files), branch) if files else None

    def _work(self, changes: Sequence[Change], branch: str) -> Work | None:
        """Describe some changes, or return None if the other commits have them all already."""
        assert self.base
        paths = marks.paths_of(changes)
        commits = list(dict.fromkeys([self._commit, self.base, *self._others]))
        asked = [(commit, path) for commit in commits for path in paths]
        at = dict(zip(asked, map(Text, git_diff.texts_at(self._root, asked)), strict=True))
        now = committed = {path: at[self._commit, path] for path in paths}
        if self._on_disk:
            now = {path: Text(git_diff.text_on_disk(self._root, path)) for path in paths}
        without = {path: [at[each, path] for each in (self.base, *self._others)] for path in paths}
        found = marks.of(changes, now, without)
        if not found and marks.of(changes, now, {p: texts[:1] for p, texts in without.items()}):
            return None
        is_committed = self.base != self._commit and all(
            committed[path].has(mark) for path, some in found.items() for mark in some
        )
        return Work(branch, self.base, self._commit, is_committed, found)

    def _among_old(self, words: Collection[str]) -> set[str]:
        """Return those of some words that the repository had before the branch, in any case."""
        old = {word for word in words if self._is_in_unchanged_files(word)}
        if not (unsure := [word for word in words if word not in old]):
            return old
        with_full_index = self._index and self._index.count("files") >= _FULL_INDEX
        changed = [f":(literal){file.old_path}" for file in self.files if file.old_path]
        ours = [f":(exclude){name}" for name in evidence.OUR_FILES]
        where = [*changed[:_FULL_INDEX], ":(literal)-"] if with_full_index else [".", *ours]
        how = ("-I", "-i", "-F", "-o", "-h", "--no-color", "--no-recurse-submodules", "-f", "-")
        asked = "".join(f"{word}\n" for word in unsure)
        found = git.run(self._root, "grep", *how, str(self.base), "--", *where, stdin=asked) or ""
        return old | {word for word in unsure if word.lower() in found.lower()}

    def _is_in_unchanged_files(self, word: str) -> bool:
        if not self._index:
            return False
        corpus = self._index.corpus
        positions = corpus.postings(tokens.word_terms(word)[-1]).positions
        rows = distinct(corpus.group[positions])[: len(self.files) + 1].tolist()
        changed = {path for file in self.files for path in (file.path, file.old_path)}
        paths = self._index.places(rows).values()
        return any(p not in changed and p.split("/")[0] not in evidence.OUR_FILES for p in paths)
