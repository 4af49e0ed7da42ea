"""Keeping anchored facts fresh when a new release reads unchanged files differently.

A fingerprint is taken from chunks. If redaction or chunking changes, the same bytes give another
fingerprint, and every fact about them would turn stale though nobody touched the code.
"""

from collections import defaultdict
from contextlib import suppress

from glia_workers.core.errors import DamagedError, RefusedError
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate.anchors import Anchors, parts_of, place_of
from glia_workers.core.store.code_index.store import File
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.file import selection_of
from glia_workers.tasks.jobs.reanchor import reanchor_job
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.job import Job


def carry_over_anchors(pipeline: Pipeline) -> None:
    """Queue the new fingerprint of each fresh fact whose file was indexed by another recipe.

    Call it before those files are indexed again, while the index can still say what is fresh.
    """
    with suppress(DamagedError, RefusedError):  # indexing must go on all the same
        fresh = _fresh_facts(pipeline.stores)
        jobs = [job for file in fresh for job in _jobs(pipeline.stores, file, fresh[file])]
        if jobs:
            pipeline.submit(jobs)


def _fresh_facts(stores: Stores) -> dict[File, list[tuple[Fact, str]]]:
    """Return the facts that are not stale, each with its symbol, by their code's file."""
    found = defaultdict(list)
    with stores.index.read() as index:
        if files := index.files_of_other_recipes(RECIPE):
            with stores.facts["project"].read() as snapshot:
                facts = [v.fact for _, v in snapshot.every_version() if v.fact.anchors]
            anchors = Anchors(index, stores.project.root)
            for fact in facts:
                place = anchors.locate(fact)
                if place and place.path in files and place.fingerprint in fact.anchors:
                    found[files[place.path]].append((fact, place.symbol))
    return found


def _jobs(stores: Stores, file: File, facts: list[tuple[Fact, str]]) -> list[Job]:
    """Return a job for each fact whose fingerprint changes, provided that the file has not."""
    from glia_workers.core.extract import (  # tree-sitter, which a learn seldom needs
        extraction,
        file_reader,
    )

    content = None
    with suppress(OSError):
        content = file_reader.read(selection_of(stores.project), file.path)
    of_bytes = file.state.hash.partition("-")[2]  # after the recipe
    if not (content and content.text and content.hash.endswith(of_bytes)):
        return []
    chunks, jobs = extraction.extract(file.path, content.text).chunks, []
    for fact, symbol in facts:
        if parts := parts_of(file.path, symbol, chunks):
            anchor = place_of(file.path, symbol, parts).fingerprint
            if anchor not in fact.anchors:
                jobs.append(reanchor_job(fact, anchor))
    return jobs
