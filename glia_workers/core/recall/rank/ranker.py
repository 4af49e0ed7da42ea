"""How much each signal counts in a ranking."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, slots=True)
class Ranker:
    """The weight of each signal. `--explain` prints a field's name with spaces for underscores.

    A part is measured as a share of a full match of the query, so the weights of parts compare.
    They are round numbers from the middle of wide plateaus, not the best that the benchmarks allow.
    """

    # Chunks
    code_text: float = 1.0
    compound: float = 1.0  # "content type" also finds contentType
    name: float = 1.0  # words of the chunk's symbol or heading
    symbol: float = 2.0  # a definition's exact name, divided by the number of words in the query
    path: float = 1.25  # words of the file's path
    exact_path: float = 0.5  # the query names the file or its module
    file: float = 1.0  # the whole file, since one function seldom has all the words for a change
    role: float = 1.0  # the exponent of the factor for tests, docs and other kinds of file
    issue: float = 1.0  # 0 ranks for a pasted issue as for any query, and not by `recall/issue`
    # Facts
    fact_text: float = 1.0
    label: float = 0.7  # id, tags and source
    neighbours: float = 1.0  # words matched in the facts just before and after, in a session
    session: float = 0.35  # the fact's whole session, as one text
    author: float = 0.5  # the query names the fact's author
    date: float = 0.7  # the query names the time of the fact
    when: float = 0.5  # a question about time prefers a fact that tells one
    verbatim: float = 1.0  # the query is the fact, word for word
    # Both
    spelling: float = 0.8  # a corrected word, against 1 for a word as typed
    inflection: float = 0.5  # a use of another form of a word that is not English, against 1
    number: float = 1.0  # a version, address, ticket or date just as written, against 1 for a word
    named_tag: float = 2.0  # a tag that the query writes as `tag:todo` or `#todo`, likewise
    variety: float = 1.0  # the exponent of the discount for repeating a text or a file
    # With `glia embeddings on`; `benchmarks/meaning.py` measures these
    fact_meaning: float = 0.7
    code_meaning: float = 2.0  # the parts of a chunk's score add up to several times a fact's
    file_meaning: float = 2.0  # the file's closest few chunks, since one may be close by chance
    # Experience; `benchmarks/cognition` switches these off
    cues: float = 1.0  # the query's words have led to this memory before
    file_use: float = 0.12  # these four are the most that each can move a score, as a share of it
    activation: float = 0.06
    confidence: float = 0.04
    magnitude: float = 0.04
    newer: float = 1.0  # of facts that contradict each other, the newer comes first

    def weight(self, signal: str) -> float:
        """Return a signal's weight, by the name that `--explain` prints."""
        return float(getattr(self, signal.replace(" ", "_")))

    def without(self, *signals: str) -> Self:
        """Return this ranker with some signals switched off, to measure what they are worth."""
        return replace(self, **{signal.replace(" ", "_"): 0 for signal in signals})
