"""Noticing changes to what git ignores that come from outside a project's folders.

They come from git's index and its exclude files, which a worktree or a submodule keeps elsewhere,
and from the `.gitignore` files above a project that is in a subfolder of its repository.
"""

import os
from pathlib import Path

from glia_workers.core.system import file_stat, git


class GitRules:
    """The state of those rules for one folder of a checkout, when this object was made."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        top = git.top(folder) or folder
        own, common = git.folders_of(top)
        above = [parent for parent in folder.parents if parent.is_relative_to(top)]
        self._rule_files = [common / "info" / "exclude", self._users_excludes(top)]
        self._rule_files += [parent / ".gitignore" for parent in above]
        self._rule_files += [common / "config", own / "config.worktree"]  # they name the user's
        self._rule_stats = list(map(file_stat.at, self._rule_files))
        self._index = own / "index"
        self._index_stat = file_stat.at(self._index)
        self._forced = self._tracked_though_ignored()

    def have_changed(self) -> bool:
        """Return whether git may ignore other files than it did. Cheap unless the index changed."""
        if self._rule_stats != list(map(file_stat.at, self._rule_files)):
            return True
        if self._index_stat == (stat := file_stat.at(self._index)):
            return False
        # `git add -f` changes what is wanted without touching the file. `git status` does not.
        if self._forced != self._tracked_though_ignored():
            return True
        self._index_stat = stat
        return False

    def _tracked_though_ignored(self) -> bytes | None:
        return git.output(self._folder, "ls-files", "-zci", "--exclude-standard")

    def _users_excludes(self, top: Path) -> Path:
        """Return the path of the user's own exclude file, which need not exist."""
        if named := git.run(self._folder, "config", "--type=path", "core.excludesFile"):
            return top / named.removesuffix("\n")
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
