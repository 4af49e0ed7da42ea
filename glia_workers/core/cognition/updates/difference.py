"""What is left of two clauses once the words that they share are taken away."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates.statement import Clause
from glia_workers.core.cognition.updates.words import LEAD, SUBJECT, VERB, Word

_SHORTEST_ROOT = 5  # letters of a stem that may stand for a longer one: `check` for `checkout`
_NO_NOUNS = lex.ATTRIBUTE_NOUNS | lex.stems("max min must newer later")


def is_among(word: Word, stems: frozenset[str]) -> bool:
    """Return whether a word, or another form of it, has one of these stems."""
    stem = word.stem
    if stem in stems:
        return True
    if word.is_name or word.kind or len(stem) < _SHORTEST_ROOT:
        return False
    root = stem[:_SHORTEST_ROOT]
    alike = (other for other in stems if other.startswith(root) and other.isalpha())
    return any(other.startswith(stem) or stem.startswith(other) for other in alike)


def is_light(word: Word) -> bool:
    """Return whether a word says too little to set one fact apart from another."""
    if word.part == VERB or (word.part == LEAD and word.text in ("get", "put", "make")):
        return word.stem in lex.LIGHT_VERBS
    return word.text in lex.LIGHT_WORDS and word.part != SUBJECT and not word.is_name


class Side:
    """One clause, as it differs from another."""

    def __init__(self, clause: Clause, other: frozenset[str]) -> None:
        self.clause = clause
        self.shared: list[Word] = []
        self.own: list[Word] = []  # the words that the other lacks
        for word in clause.words:
            if not is_light(word):
                (self.shared if is_among(word, other) else self.own).append(word)
        self.amounts = [word for word in self.own if word.amount]
        self.verbs = [word.stem for word in self.own if word.part == VERB]
        # The rest of its own words, but for those that only name an attribute. Before a shared
        # word such a noun says more: "unit" in "unit tests".
        leading = {
            a for a, b in pairwise(clause.words) if a.phrase == b.phrase and b in self.shared
        }
        self.nouns = [
            word
            for word in self.own
            if word.part != VERB and not word.amount
            if word.is_name
            or word.stem not in _NO_NOUNS
            or (word in leading and word.stem in lex.ATTRIBUTE_NOUNS)
        ]
        # Its own words that say what it is about. A number there is a label, as in "worker 2".
        self.own_subject = [word for word in (*self.nouns, *self.amounts) if word.part == SUBJECT]

    @property
    def cases(self) -> set[str]:
        """The ways in which it names a case of its own, such as an environment or a condition."""
        found = {lex.SETTINGS[word.stem] for word in self.own if word.stem in lex.SETTINGS}
        for word in (*self.nouns, *self.amounts):
            if word.after in lex.CONDITIONS or (word.part == LEAD and word.after != "to"):
                found.add("condition")
        return found

    @property
    def qualified(self) -> set[str]:
        """The shared words that follow one of its own, and "for" if it has its own such phrase."""
        heads = {
            head.stem
            for word, head in pairwise(self.clause.words)
            if word.phrase == head.phrase and word in self.nouns and head in self.shared
        }
        phrases = {word.phrase for word in self.shared}
        return heads | {"for" for w in self.nouns if w.after == "for" and w.phrase not in phrases}

    def qualifiers(self, among: Iterable[Word]) -> list[Word]:
        """Return those words that stand beside a shared one, as "read" does in "read timeout"."""
        phrases = {word.phrase for word in self.shared if word.part != VERB}
        return [word for word in among if word.phrase in phrases]

    def without_head(self, among: list[Word]) -> list[Word]:
        """Return some words without one that only rounds off its subject: "the boarding gate"."""
        subject = self.clause.subject
        is_spare = (
            len(subject) > 1
            and subject[-2] in self.shared
            and subject[-2].phrase == subject[-1].phrase
        )
        return [
            word for word in among if not (is_spare and word is subject[-1] and not word.is_name)
        ]

    def limits(self, among: Iterable[Word]) -> list[Word]:
        """Return those words that may limit it to one case, as "in tests" does."""
        return [word for word in among if word.after in lex.LIMITING or word.stem in lex.SETTINGS]

    def is_narrowed_by(self, among: list[Word]) -> bool:
        """Return whether some of its own words make it speak of a special case of the other."""
        return bool(self.qualifiers(among) or self.limits(among))


class Difference:
    """An older and a newer clause, each as it differs from the other."""

    def __init__(self, old: Clause, new: Clause) -> None:
        self.old, self.new = Side(old, new.stems), Side(new, old.stems)
        self.shared = len({word.stem for word in self.old.shared})
        self.verbs = self.old.verbs + self.new.verbs  # that only one has, unless they are light

    @cached_property
    def has_other_case(self) -> bool:
        """Whether each is about its own case: staging and production, or before and after."""
        if self.old.cases & self.new.cases:
            return True
        return any(
            frozenset((one.after, other.after)) in lex.OPPOSED
            or (one.after in lex.CONDITIONS and one.bound != other.bound)
            for one in self.old.shared
            if one.after
            for other in self.new.shared
            if one.stem == other.stem
        )

    @property
    def has_like_verbs(self) -> bool:
        """Whether the verbs that only one has say no more than a light verb or the other's does."""
        verbs = set(self.verbs)
        is_light_enough = len(verbs) < 2 and verbs <= lex.MEASURING_VERBS
        return is_light_enough or any(verbs <= family for family in lex.FAMILIES)

    @property
    def has_other_subject(self) -> bool:
        """Whether each has its own case, or words in its subject that the other lacks."""
        return bool(self.old.own_subject and self.new.own_subject) or self.has_other_case

    @property
    def has_other_qualifier(self) -> bool:
        """Whether each says in its own way which one it means: "unit tests", "browser tests"."""
        return bool(self.old.qualified & self.new.qualified)

    @property
    def has_swapped_roles(self) -> bool:
        """Whether the same words play other parts, as in "A calls B" and "B calls A"."""
        old, new = (
            {word.stem: (word.part, word.after) for word in side.shared if word.part != VERB}
            for side in (self.old, self.new)
        )
        moves = {(old[stem], new[stem]) for stem in old.keys() & new.keys()}
        return any(start != end and (end, start) in moves for start, end in moves)


def of_words(old: list[Word], new: list[Word]) -> Difference:
    """Return the difference between two lists of words, whatever clauses they come from."""
    return Difference(Clause(old), Clause(new))
