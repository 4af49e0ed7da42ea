"""What a git hook does: merge the snapshot, and learn the commit if it was asked to."""

from glia_workers.core.model.validation import draft
from glia_workers.core.system import git
from glia_workers.tasks.facts import brain_sync, learn
from glia_workers.tasks.pipeline.pipeline import Pipeline


def run(pipeline: Pipeline, *, commits: bool) -> None:
    """With `core.hooksPath` it may run in repositories that have no memory."""
    if not (pipeline.stores.facts["project"].exists() or pipeline.project.brain_file.exists()):
        return
    pipeline.initialise()
    shown = commits and git.run(pipeline.project.root, "log", "-1", "--format=%an%x00%aI%x00%B")
    if shown:
        author, at, message = shown.split("\0", 2)
        head = git.head(pipeline.project.root)
        said = {
            "id": f"commit-{head['commit'][:12]}",
            "content": message.strip(),
            "tags": ["commit"],
        }
        fact = draft(
            {**said, **head, "author": author, "at": at, "layer": "episodic", "local": True}
        )
        learn.learn(pipeline, fact, "project", wait=True)
    brain_sync.merge(pipeline)
