"""Tying a fact to code as it is on disk now, whether or not the index was current."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.project import links
from glia_workers.core.recall.annotate.anchors import GONE, Anchors
from glia_workers.tasks.facts.carry_over import carry_over_anchors
from glia_workers.tasks.jobs.file import file_job
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.job import Priority


def resolve(pipeline: Pipeline, about: str, scope: str) -> dict[str, Any]:
    """Return the `about` and `anchors` fields for a fact about the code that `about` names."""
    if scope != "project":
        raise InputError("a global fact cannot be about one project's code")
    written, symbol = split_anchor(about)
    if not (pipeline.project.root / written).is_file() and "#" in about:  # a hit's id
        written, _, symbol = about.rpartition("#")
    path = links.indexed_path(pipeline.project, written)
    with _fresh_anchors(pipeline, path) as anchors:
        place = anchors.resolve(path, symbol.replace("::", "."))
    return {"about": place.about, "anchors": place.anchors}


def current_anchor(pipeline: Pipeline, fact: Fact) -> dict[str, Any]:
    """Return fresh `about` and `anchors` fields for a fact that someone says still holds.

    They follow the fact's code if it has moved.
    """
    if not fact.about:
        return {}
    with _fresh_anchors(pipeline, split_anchor(fact.about)[0]) as anchors:
        if anchors.is_out_of_sight(fact):
            return {}
        place = anchors.locate(fact)
        if place is None and anchors.files.unread:  # too much has changed to say that it is gone
            return {}
    return {"about": place.about, "anchors": place.anchors} if place else {"anchors": [GONE]}


@contextmanager
def _fresh_anchors(pipeline: Pipeline, path: str) -> Iterator[Anchors]:
    """Index one file at once, and yield the anchors of the updated index."""
    pipeline.initialise()
    carry_over_anchors(pipeline)
    job = file_job(path, 0, Priority.SAVE)
    if path:
        pipeline.queue.put([job], hold=True)
        if failure := pipeline.queue.run([job]):
            raise failure
    with pipeline.stores.index.read() as index:
        yield Anchors(index, pipeline.project.root, search_disk=True)
