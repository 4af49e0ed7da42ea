"""Keeping anchored facts fresh when a new release reads unchanged files differently.

A fingerprint is taken from chunks. If redaction or chunking changes, the same bytes give another
fingerprint, and every fact about them would turn stale though nobody touched the code. If the
code is given another name, the fact follows it.
"""

from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from glia_workers.core.errors import DamagedError, RefusedError
from glia_workers.core.extract.chunks import PASSAGE_CHARACTERS, cut
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.recall.annotate.places import FilePlaces, Place
from glia_workers.core.store.code_index.store import File
from glia_workers.core.stores import Stores
from glia_workers.core.text.redaction import redact
from glia_workers.tasks.jobs.file import selection_of
from glia_workers.tasks.jobs.reanchor import reanchor_job
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.job import Job

if TYPE_CHECKING:
    from glia_workers.core.extract.file_reader import Content


def carry_over_anchors(pipeline: Pipeline) -> None:
    """Queue the new fingerprint of each fresh fact whose file was indexed by another recipe.

    Call it before those files are indexed again, while the index can still say what is fresh.
    """
    with suppress(DamagedError, RefusedError):  # indexing must go on all the same
        fresh = _fresh_facts(pipeline.stores)
        jobs = [job for file in fresh for job in _jobs(pipeline.stores, file, fresh[file])]
        if jobs := jobs + _jobs_before_first_scan(pipeline.stores):
            pipeline.submit(jobs)


def _fresh_facts(stores: Stores) -> dict[File, list[tuple[Fact, Place]]]:
    """Return the facts that are not stale, each with its place, by their code's file."""
    found = defaultdict(list)
    with stores.index.read() as index:
        if files := index.files_of_other_recipes(RECIPE):
            anchors = Anchors(index, stores.project.root, as_indexed=True)
            for fact in _anchored_facts(stores):
                place = anchors.locate(fact)
                if place and place.path in files and not anchors.staleness(fact):
                    found[files[place.path]].append((fact, place))
    return found


def _jobs(stores: Stores, file: File, facts: list[tuple[Fact, Place]]) -> list[Job]:
    """Return a job for each fact whose fingerprint changes, provided that the file has not.

    If it has, a fact can still be given the anchors of its code as that was indexed.
    """
    content = _read(stores, file.path)
    if content and content.skipped:  # as a PDF now is; it has no hash, and no chunks
        with stores.index.read() as index:
            if CurrentFiles(index, stores.project.root).bytes_as_indexed(file.path) is not None:
                return _reanchor(file.path, "", facts)
    of_bytes = file.state.hash.partition("-")[2]  # after the recipe
    if not (content and content.text and content.hash.endswith(of_bytes)):
        lacking = ((fact, old) for fact, old in facts if not {*old.anchors} <= {*fact.anchors})
        return [reanchor_job(fact, old.anchors) for fact, old in lacking]
    return _reanchor(file.path, content.text, facts)


def _jobs_before_first_scan(stores: Stores) -> list[Job]:
    """Return the jobs for facts that came without an index, as they do in a new clone.

    A fact counts as fresh if its fingerprint is the one that release 0.1.0 gave to plain text,
    which is how that release read every language that it had no grammar for.
    """
    with stores.index.read() as index:
        if index.has_files():
            return []
    by_path = defaultdict(list)
    for fact in _anchored_facts(stores):
        path = PurePosixPath(split_anchor(fact.about or "")[0])
        if path.parts and not path.is_absolute() and ".." not in path.parts:
            by_path[str(path)].append(fact)
    jobs = []
    for name in sorted(selection_of(stores.project).among(list(by_path))) if by_path else ():
        content = _read(stores, name)
        if content and content.text:
            chunks = cut(redact(content.text).split("\n"), [], PASSAGE_CHARACTERS)
            as_text = FilePlaces(name, chunks, by_first_release=True)
            fresh = [
                (fact, place)
                for fact in by_path[name]
                for place in as_text.named(split_anchor(fact.about or "")[1])
                if place.fingerprint in fact.anchors
            ]
            jobs += _reanchor(name, content.text, fresh) if fresh else []
    return jobs


def _anchored_facts(stores: Stores) -> list[Fact]:
    with stores.facts["project"].read() as snapshot:
        return [each.fact for _, each in snapshot.every_version() if each.fact.anchors]


def _read(stores: Stores, path: str) -> "Content | None":
    from glia_workers.core.extract import file_reader  # chardet, which a learn seldom needs

    with suppress(OSError):
        return file_reader.read(selection_of(stores.project), path)
    return None


def _reanchor(path: str, text: str, facts: list[tuple[Fact, Place]]) -> list[Job]:
    """Return a job for each fact whose old place has another name or fingerprint in this text."""
    from glia_workers.core.extract import extraction  # tree-sitter, which a learn seldom needs

    places, jobs = FilePlaces(path, extraction.extract(path, text).chunks), []
    for fact, old in facts:
        new = _successor(old, places)
        about = new.about if new.symbol != old.symbol else None
        if about or not {*new.anchors} <= {*fact.anchors}:
            jobs.append(reanchor_job(fact, new.anchors, about))
    return jobs


def _successor(old: Place, places: FilePlaces) -> Place:
    """Return the place that has an old place's code, now that its file is cut differently.

    That is the one of the same name, else the only definition in those lines, else the smallest
    one around them, else the file.
    """
    whole = places.named("")[0]
    if not old.symbol:
        return whole
    first, last = old.lines
    for name in (old.symbol, old.symbol.rpartition(".")[2]):
        near = [p for p in places.named(name) if p.lines[0] <= last and first <= p.lines[1]]
        if len(near) == 1:
            return near[0]
    defined = [place for symbol in sorted(places.defined) for place in places.named(symbol)]
    if inside := [p for p in defined if first <= p.lines[0] and p.lines[1] <= last]:
        outer = min(inside, key=lambda place: len(place.symbol))
        if all(f"{p.symbol}.".startswith(f"{outer.symbol}.") for p in inside):
            return outer
    around = [p for p in defined if p.lines[0] <= first and last <= p.lines[1]]
    return min(around, key=lambda place: place.lines[1] - place.lines[0], default=whole)
