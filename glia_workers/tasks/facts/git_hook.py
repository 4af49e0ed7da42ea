"""What a git hook does: merge the brain file, and learn the commit if it was asked to."""

from glia_workers.core.exchange import brain
from glia_workers.core.model.validation import draft
from glia_workers.core.system import git
from glia_workers.tasks.facts import brain_sync, learn
from glia_workers.tasks.pipeline.pipeline import Pipeline


def run(pipeline: Pipeline, *, commits: bool) -> None:
    """Merge the brain file, after learning the latest commit if `commits` is set.

    It does nothing in a repository with no memory, where `core.hooksPath` can make it run.
    """
    if not (pipeline.stores.facts["project"].exists() or brain.exists(pipeline.project)):
        return
    pipeline.initialise()
    shown = commits and git.run(pipeline.project.root, "log", "-1", "--format=%an%x00%aI%x00%B")
    if shown:
        author, at, message = shown.split("\0", 2)
        head = git.head(pipeline.project.root)
        fields = {"id": f"commit-{head['commit'][:12]}", "content": message.strip(), **head}
        fields |= {"author": author, "at": at, "layer": "episodic"}
        fact = draft({**fields, "tags": ["commit"], "local": True})
        learn.learn(pipeline, fact, "project", wait=True)
    brain_sync.merge(pipeline)
