"""The items of a review that are lines of instruction files, such as AGENTS.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.recall.views.review import excerpts, remedies
from glia_workers.core.recall.views.review.instructions import dismissed, mentions, paths, scripts
from glia_workers.core.recall.views.review.instructions.checkout import Checkout
from glia_workers.core.recall.views.review.instructions.history import (
    QUICK,
    THOROUGH,
    History,
    is_shallow,
)
from glia_workers.core.recall.views.review.instructions.mentions import Gone, Line
from glia_workers.core.recall.views.review.items import ReviewItem, item_id
from glia_workers.core.recall.views.review.material import Material
from glia_workers.core.system import git
from glia_workers.core.text.redaction import redact

_URGENCY = 0.7  # an agent is given such a line in every session, with no warning beside it


def items(material: Material) -> Iterator[ReviewItem]:
    """Yield an item for each mention of a path, script or definition that is gone."""
    checkout, root, files = material.checkout, material.checkout.root, material.instructions
    lines = [line for file, text in files.items() for line in mentions.lines_of(file, text)]
    if only := material.only:
        lines = [line for line in lines if _id(line, only.name or "") == only.id]
    if not lines or not git.top(root):
        return
    from glia_workers.core.recall.views.review.instructions import definitions  # loads the parsers

    history = History(root, list(files), QUICK if material.is_counting else THOROUGH)
    # What a sparse checkout leaves out may be where a script or a definition is now.
    finders = [paths.gone] if checkout.is_sparse else [paths.gone, scripts.gone, definitions.gone]
    found = [gone for finder in finders for gone in finder(lines, checkout, history)]
    if history.is_cut:
        material.unfinished.add("instruction")
    seen = dismissed.ids(root)
    for gone in sorted(found, key=lambda gone: (*gone.mention.line[:2], gone.mention.start)):
        id = _id(gone.mention.line, gone.mention.written)
        if id not in seen and not gone.mention.is_said_to_be_gone:
            seen.add(id)
            yield _item(id, gone, None if material.is_counting else _diff(gone, checkout))


def notes(root: Path) -> list[str]:
    """Say so if there are instruction files, and too little history to check them by."""
    if not is_shallow(root) or not Checkout(root).instruction_files():
        return []
    return [
        "this clone is shallow, so instruction files are checked against only part of the history; "
        "run `git fetch --unshallow`, or in CI check out with `fetch-depth: 0`"
    ]


def _id(line: Line, name: str) -> str:
    return item_id("instruction", line.file, " ".join(line.text.split()), name)


def _item(id: str, gone: Gone, diff: str | None) -> ReviewItem:
    line = gone.mention.line
    when = f"in {gone.commit[:12]}" if gone.commit else "since the last commit"
    what = f"was moved to {gone.now}" if gone.now else "was removed"
    where = f" from {gone.path}" if gone.word else ""
    return ReviewItem(
        id,
        "instruction",
        _URGENCY,
        f"{gone.what} {what}{where} {when}",
        redact(line.text.strip()),
        source=line.file,
        line=line.number,
        name=gone.mention.written,
        commit=gone.commit,
        diff=diff,
        remedies=[remedies.dismiss(id, meaning="the line is right as it is; if not, edit it")],
    )


def _diff(gone: Gone, checkout: Checkout) -> str | None:
    """Return the lines with a name that its removal changed. They often show its new name."""
    if not gone.word:
        return None
    root, path = checkout.root, gone.path
    before = excerpts.committed(root, f"{gone.commit}^" if gone.commit else "HEAD", path)
    after = excerpts.committed(root, gone.commit, path) if gone.commit else checkout.text(path)
    changes = excerpts.changes(excerpts.numbered(path, before), excerpts.numbered(path, after))
    named = re.compile(rf"(?<![\w:-]){re.escape(gone.word)}(?![\w-])")
    return excerpts.shown((1, each) for each in changes if each.old and named.search(each.old.text))
