"""Everything that tells how likely a file, or a chunk within its file, is to need the change."""

from typing import NamedTuple

import numpy as np

from glia_workers.core.model.glyph import Field, Role
from glia_workers.core.recall.issue import pointers, words
from glia_workers.core.recall.issue.callees import called_by
from glia_workers.core.recall.issue.layout import Layout, best_few
from glia_workers.core.recall.issue.parts import Issue
from glia_workers.core.recall.issue.quotations import quoted
from glia_workers.core.recall.issue.terms import Terms, terms_of
from glia_workers.core.recall.issue.votes import voted
from glia_workers.core.recall.issue.weights import OF_FILE, weighted
from glia_workers.core.recall.rank import roles
from glia_workers.core.recall.rank.code import SearchableCode
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.store.search.segments import Positions

# What a caller passes on, if its own text matches nothing; a full match adds 1.
_FIRST_STEP, _SECOND_STEP = 0.5, 0.3
_ASKED_FOR = 0.8  # the greatest factor, before it is squared, of a role other than source


class Signals(NamedTuple):
    """The matching chunks of the likeliest files. Each array has an item for each chunk."""

    positions: Positions
    files: Positions  # the number of its file
    factors: Scores  # for its file's role
    of_file: dict[str, Scores]  # the same for all the chunks of a file
    of_chunk: dict[str, Scores]


def gather(issue: Issue, code: SearchableCode, commits: CommitIndex, most_files: int) -> Signals:
    """Work out each signal. Most are about 1 for the best file or chunk, and 0 for no match."""
    terms = terms_of(issue, code)
    layout = Layout(code, _role_factors(issue, terms))

    topics = words.topical(layout, terms.whole)
    text, name = words.of_chunks(layout, terms.whole), words.of_names(layout, terms.whole)
    named, frames = pointers.named_definitions(layout, terms), pointers.framed(layout, issue.frames)
    quotation = quoted(layout, issue, text)
    near = called_by(layout, np.maximum(named * (_FIRST_STEP + text), frames))
    callees = np.maximum(near, called_by(layout, near * (_SECOND_STEP + text)))

    of_file = {
        "issue text": words.of_files(layout, topics),
        "title": words.of_files(layout, terms.title),
        "snippet": words.of_files(layout, terms.code, Field.NAME),
        "name": layout.best_in_file(name),
        "path": words.of_files(layout, terms.whole, Field.PATH),
        "identifiers": words.of_identifiers(layout, terms),
        "named": np.maximum(layout.best_in_file(named), pointers.named_files(layout, terms)),
        "frames": layout.best_in_file(frames),
        "quotation": layout.best_in_file(quotation),
        "callees": layout.best_in_file(callees),
        "commits": voted(layout, commits, {**terms.whole, **terms.unknown}),
    }
    is_match = (text + name + frames + callees > 0) & code.mask
    has_match = layout.best_in_file(is_match.astype(float))
    chosen = best_few(weighted(of_file, OF_FILE) * layout.factors * has_match, most_files)
    is_chosen = np.zeros(len(layout.paths), bool)
    is_chosen[chosen] = True
    (positions,) = (is_chosen[layout.file_of] & is_match).nonzero()
    files = layout.file_of[positions]

    of_chunk = {
        "issue text": text[positions] / np.maximum(layout.best_in_file(text)[files], 1e-9),
        "snippet": words.of_chunks(layout, terms.code)[positions],
        "name": name[positions],
        "frames": (frames[positions] + (frames[positions] > 0)) / 2,
        "quotation": quotation[positions],
        "callees": callees[positions],
        "size": np.log1p(code.corpus.length[positions] / code.corpus.mean_length) / 2,
    }
    of_file = {signal: scores[files] for signal, scores in of_file.items()}
    return Signals(positions, files, layout.factors[files], of_file, of_chunk)


def _role_factors(issue: Issue, terms: Terms) -> Scores:
    """Return the factor for each role of file. Only the title can ask for one, such as docs.

    Tests and docs show the same use as an issue's example, so they count far less if it has code.
    """
    title, prose, _ = terms.queries
    factors = roles.factors(title)
    if issue.code or issue.frames or issue.errors or title.has_code_words or prose.has_code_words:
        factors = np.minimum(factors, _ASKED_FOR) ** 2
        factors[Role.SOURCE] = 1
    return factors
