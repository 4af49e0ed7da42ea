"""Printing the results that commands in several modules share."""

from typing import TYPE_CHECKING

from glia_workers.client.cli import output

if TYPE_CHECKING:
    from glia_workers.core.store.facts.records import Learned
    from glia_workers.tasks.facts.brain_sync import Merged
    from glia_workers.tasks.jobs.embed import Embeddings


def learned(done: "Learned", as_json: bool) -> None:
    """Print the result of a write to one fact, and its notes."""
    output.result(done, f"{done.status} {output.inline(done.id)}", as_json)
    output.notes(done.notes)


def merged(done: "Merged | None") -> None:
    """Print what a merge of the brain file changed, if there was one."""
    if done is None:
        return
    counts = {"new": done.created, "changed": done.updated, "deleted": done.forgotten}
    if changes := output.nonzero(counts):
        output.say(f"Merged from {done.source}: {', '.join(changes)}.")
    for id in map(output.inline, done.disagreed):
        output.say(
            f"{id} was changed on both sides, and no text was dropped; see `glia show {id}`."
        )


def describe_embeddings(state: "Embeddings") -> str:
    """Return the state of the embeddings in a few words: a problem, "off", or the progress."""
    if state.problem or not state.on:
        return state.problem or "off"
    return f"{state.model}, {state.embedded:,} of {state.total:,} embedded"
