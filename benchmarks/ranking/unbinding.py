"""How many of an index's relationships can be read back from its regions' sums alone."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np

from glia_workers.core.hdm import binding
from glia_workers.core.project.paths import Project
from glia_workers.core.store.code_index.store import Index


def recovery(root: Path) -> tuple[int, int, int]:
    """Relationships recovered, relationships stored, and names to choose among.

    A region is unbound with a source's key. If that source has n targets of a kind there, one is
    recovered when it is among the n strongest of all the names that the repository has.
    """
    with closing(Index(Project.find(root).index)) as index, index.read() as snapshot:
        regions = [r for file in snapshot.files() for r in snapshot.regions(file.row)]
        symbols = snapshot.glyphs(snapshot.corpus.glyph[snapshot.corpus.alive].tolist())
    stored = [r for region in regions for r in region.relationships]
    defined = {glyph.symbol.rsplit(".", 1)[-1] for glyph in symbols if glyph.symbol}
    names = sorted(defined | {r.target for r in stored})
    recovered = 0
    for kind in {r.kind for r in stored}:
        candidates = binding.target_spectra([(kind, name) for name in names])
        truth = defaultdict(set)
        for region in regions:
            for source, _, target in (r for r in region.relationships if r.kind == kind):
                truth[region, source].add(target)
        pairs = list(truth)
        for some in (pairs[at : at + 256] for at in range(0, len(pairs), 256)):
            bound = np.array([region.bound_part() for region, _ in some])
            known = binding.source_spectra([source for _, source in some])
            for row, pair in zip(binding.unbind(bound, known, candidates), some, strict=True):
                best = np.argpartition(-row, len(truth[pair]))[: len(truth[pair])]
                recovered += len(truth[pair].intersection(names[column] for column in best))
    return recovered, len(stored), len(names)


def measure(root: Path) -> list[str]:
    recovered, stored, names = recovery(root)
    return [f"{stored:,}", f"{names:,}", f"{recovered / stored:.1%}"]
