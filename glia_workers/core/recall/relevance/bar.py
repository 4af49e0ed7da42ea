"""The bar of relevance: whether a fact shares more with a prompt than chance would give it.

Evidence is added up in nats, of which one rare word gives about six. The bar rises where many
facts come near it, since that shows how much chance can give. `benchmarks/truth/prompts.py`
measures the weights below.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import anchor_term
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.rank.matcher import held, holder_count
from glia_workers.core.recall.rank.searchable import Searchable
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.relevance import places
from glia_workers.core.recall.relevance.surprise import surprise
from glia_workers.core.recall.relevance.topic import phrases_of, topic_of
from glia_workers.core.store.search.segments import Positions

BAR = 7.0  # one rare word is not enough, and two ordinary ones are
# A fact with this much evidence is a rival. For each factor of e by which there are more than a
# few rivals, the bar rises. Facts about other things do not move it, however many there are.
_RIVAL, _FEW_RIVALS, _RISE = 5.0, 8, 2.0
_REPEATED = 1.3  # the factor for a word that the fact uses twice, which is probably its subject
_PHRASE = 2.0  # for two words that stand together in both
_NAMED = 4.0  # the prompt names a definition or file that the fact mentions
_NAMED_ITS_CODE = 12.0  # or that the fact is about, which is enough with no word in common
_NAMED_OTHER_CODE = -8.0  # the prompt is about some particular code, and the fact is not
_IN_ITS_CODE = 0.5  # the factor for a word that the fact lacks, and its definition has
_TOUCHED = 3.0  # the conversation has lately touched the fact's file
_TROUBLE = 2.0  # the prompt reports a surprise, which is what most facts are written to explain
# With embeddings, a centred cosine above the usual is evidence, and words count for less, since
# the cosine has counted them already.
_PER_COSINE, _USUAL_COSINE, _BESIDE_MEANING = 30.0, 0.07, 0.35
# A longer text than these, in terms, shares words by chance, so each word counts for less.
_USUAL_PROMPT, _USUAL_FACT = 12, 50
_PER_LENGTH = 2.0  # for a prompt, twice: both the words and the pairs of them grow in number
_MOST_WORDS = 40  # of a prompt; those that the fewest facts have are kept
_READ = 2000  # characters of a fact in which phrases and the names of files are looked for
_SHOWN_WORDS = 4  # in the reason that is given for a fact


@dataclass(frozen=True, slots=True)
class Judged:
    """A stored fact, and how relevant it is to a prompt."""

    fact: Fact
    margin: float  # how far its evidence is above the bar, in nats; below it, negative
    why: str  # complete only if it clears the bar
    named: str  # the definition or the file that it is about, if the prompt names that
    words: Sequence[str]  # the best that they share, as the fact writes them, if it clears the bar


class Relevance:
    """Judges facts against one prompt.

    `cosines` are those of each store's facts, if embeddings are on. `touched` are the paths of the
    files that the conversation has lately read or edited.
    """

    def __init__(
        self,
        prompt: str,
        reader: Reader,
        cosines: Mapping[Searchable, Scores],
        touched: Collection[str] = (),
    ) -> None:
        self._annotator, self._cosines, self._touched = reader.annotator, cosines, touched
        self._stores, self._code = stores, code = reader.searchable_facts, reader.code_words
        self._topic = topic = topic_of(prompt, code)
        self._named_paths = {path for paths in topic.files.values() for path in paths}
        kept = sorted(topic.words, key=lambda term: holder_count(stores, term) or math.inf)
        self._focus = _USUAL_PROMPT / max(len(topic.words), _USUAL_PROMPT)
        by_chance = -_PER_LENGTH * math.log(self._focus)
        self._worth = {
            term: max(surprise(term, topic.words[term], stores, code) - by_chance, 0)
            for term in kept[:_MOST_WORDS]
        }
        self._rough = {store: self._rough_evidence(store) for store in stores}
        self._bar = _bar_among(self._rough.values())

    def best(self, most: int) -> list[Judged]:
        """Judge the `most` likeliest facts of each store, and return those that clear the bar."""
        named = [anchor_term("", name) for name in self._topic.definitions.values()]
        named += [anchor_term(path, "") for path in self._named_paths]
        found = []
        for store in self._stores if self._worth or named else ():
            rough = self._rough[store].copy()
            if named:
                with store.snapshot.guard():
                    rough[self._annotator.with_terms(store.snapshot, named)] += _NAMED_ITS_CODE
            likely = np.flatnonzero(store.mask & (rough > 0))
            found += self.judge(store, likely[np.argsort(-rough[likely], kind="stable")[:most]])
        cleared = (judged for judged in found if judged.margin >= 0)
        return sorted(cleared, key=lambda judged: (-judged.margin, judged.fact.id))

    def judge(self, store: SearchableFacts, positions: Positions) -> list[Judged]:
        """Judge the facts at these positions of a store, in the same order."""
        holds = {term: held(store.postings(term).positions, positions) for term in self._worth}
        cosines = self._cosines[store][positions].tolist() if store in self._cosines else None
        return [
            self._judged(
                fact,
                [term for term in self._worth if holds[term][n]],
                int(store.corpus.length[positions[n]]),
                cosines[n] if cosines else None,
            )
            for n, fact in enumerate(store.facts_at(positions))
        ]

    def has_relevant_code(self, chunks: Positions) -> bool:
        """Return whether the prompt names some code, or one of these chunks clears the bar."""
        if not self._code or not len(chunks):
            return False
        if self._topic.definitions or self._topic.files or not self._worth:
            return bool(self._topic.definitions or self._topic.files)
        evidence = self._code.holding(self._worth)
        return bool(evidence[chunks].max() >= _bar_among([evidence]))

    def _rough_evidence(self, store: SearchableFacts) -> Scores:
        """Estimate every fact's evidence from the search index, without reading any."""
        evidence = store.zeros()
        for term, worth in self._worth.items():
            where, counts = store.postings(term)
            by_chance = np.log(np.maximum(store.corpus.length[where] / _USUAL_FACT, 1))
            evidence[where] += np.maximum(worth - by_chance, 0) * np.where(counts > 1, _REPEATED, 1)
        if store in self._cosines:
            return _BESIDE_MEANING * evidence + _PER_COSINE * self._cosines[store]
        return evidence

    def _judged(self, fact: Fact, shared: list[str], length: int, cosine: float | None) -> Judged:
        """Add up the evidence for a fact, which has the `shared` terms among `length`."""
        text, tied = fact.content[:_READ], places.of(fact, self._annotator)
        terms, labels = tokens.terms(text), tokens.terms(" ".join(fact.tags))
        shared = shared + [term for term in self._worth if term in labels and term not in shared]
        by_chance = math.log(max(length / _USUAL_FACT, 1))
        evidence = sum(
            max(self._worth[term] - by_chance, 0) * (_REPEATED if terms.count(term) > 1 else 1)
            for term in shared
        )
        why = []
        if shared:
            evidence += self._focus * _PHRASE * bool(self._topic.phrases & phrases_of(text))
            lacking = {term: worth for term, worth in self._worth.items() if term not in shared}
            evidence += _IN_ITS_CODE * places.worth_in_code(tied, lacking, self._code)
        if cosine is not None:
            evidence = _BESIDE_MEANING * evidence + _PER_COSINE * (cosine - _USUAL_COSINE)
            why.append(f"cosine {cosine:.2f}")
        if self._topic.reports_trouble and (shared or cosine is not None):
            evidence += self._focus * _TROUBLE
        if path := next((place.path for place in tied if place.path in self._touched), None):
            evidence += _TOUCHED
            why.append(f"the conversation touched {path}")
        if named := next((p.symbol or p.path for p in tied if self._is_named(p)), ""):
            evidence = max(evidence + _NAMED_ITS_CODE, self._bar)
            why.append(f"the prompt names {named}")
        elif self._topic.definitions.keys() & shared or any(n in text for n in self._topic.files):
            evidence += _NAMED
            why.append("mentions what the prompt names")
        elif self._topic.definitions or self._topic.files:
            evidence += _NAMED_OTHER_CODE
        words = self._written(shared, text) if shared and evidence >= self._bar else []
        if words:
            why.append("shares " + ", ".join(f'"{word}"' for word in words))
        return Judged(fact, evidence - self._bar, "; ".join(why), named, words)

    def _is_named(self, place: places.Place) -> bool:
        """Return whether the prompt names a definition, or a file that is meant as a whole."""
        if not place.symbol:
            return place.path in self._named_paths
        return place.symbol.rpartition(".")[2] in self._topic.definitions.values()

    def _written(self, terms: Sequence[str], text: str) -> list[str]:
        """List the best terms as a fact writes them, so that the log holds nothing of a prompt."""
        words = {term: word for word in tokens.words(text) for term in tokens.word_terms(word)}
        best = sorted(terms, key=lambda term: -self._worth[term])[:_SHOWN_WORDS]
        return list(dict.fromkeys(words.get(term, term) for term in best))


def _bar_among(evidence: Iterable[Scores]) -> float:
    """Return what the best of some texts needs, given the rough evidence for all of them."""
    rivals = sum(int(np.count_nonzero(each >= _RIVAL)) for each in evidence)
    return BAR + _RISE * math.log(max(rivals / _FEW_RIVALS, 1))
