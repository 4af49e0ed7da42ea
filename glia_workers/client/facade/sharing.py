"""The methods of `Memory` that share facts, through git or a team's server."""

from __future__ import annotations

from typing import TYPE_CHECKING

from glia_workers.client.facade.base import Base
from glia_workers.core.errors import InputError

if TYPE_CHECKING:
    from glia_workers import results


class Sharing(Base):
    """Writes the brain file, manages git hooks, and moves facts to and from a server."""

    def snapshot(self, *, layout: str | None = None) -> results.Shared:
        """Merge `brain.ndjson`, then write the project's facts to it, for git to share.

        `layout` moves them to a "folder" with a file for each fact, or back to the one "file".
        """
        from glia_workers.tasks.facts import brain_sync

        return brain_sync.write(self._pipeline, layout)

    def hook(self, action: str = "install", *, commits: bool = False) -> list[str]:
        """Carry out an action on the git hooks: "install", "remove" or "run".

        The first two return the hooks' paths. "run" does what a hook does, and returns an empty
        list. With `commits`, the hooks also learn commit messages.
        """
        from glia_workers.core.project import git_hooks
        from glia_workers.tasks.facts import git_hook

        if action == "install":
            paths = git_hooks.install(self._live.project, commits=commits)
            self._pipeline.initialise()
            return paths
        if action == "remove":
            return git_hooks.remove(self._live.project)
        if action != "run":
            raise InputError(f"there is no action {action!r}; choose from install, remove, run")
        git_hook.run(self._pipeline, commits=commits)
        return []

    def push_facts(self, *, replace: bool = False) -> results.Moved:
        """Move the facts in `.glia/` to the team's server. Only with `replace` can any be lost."""
        from glia_workers.tasks.admin import team_transfer

        return team_transfer.move(self._pipeline, to_server=True, overwrite=replace)

    def pull_facts(self, *, replace: bool = False) -> results.Moved:
        """Move the facts on the team's server to `.glia/`. Only with `replace` can any be lost."""
        from glia_workers.tasks.admin import team_transfer

        return team_transfer.move(self._pipeline, to_server=False, overwrite=replace)
