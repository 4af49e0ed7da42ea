"""Finding the other forms of a word that is not English, such as `Rechnungen` for `Rechnung`.

Stored terms are stemmed as English whatever their language, so such forms are different terms.
The terms that start like the word are candidates. Each is checked against a text that holds it,
which gives the word as it was written and, by the words around it, its language.
"""

import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import islice

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.query import dictionary, languages
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank import vocabulary
from glia_workers.core.recall.rank.matcher import holder_count
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Searchable
from glia_workers.core.recall.rank.vocabulary import Use

_SHORTEST = 3  # letters in a word whose forms are looked for
_MOST_WORDS = 8  # of one query, the longest first
_FIXED_START = 4  # letters of a stem that no ending changes
_CANDIDATES = 16  # the terms that start most like a word, and are checked
_LEAD_IN_CODE = 2  # common words of another language; one, like `os`, is mostly just a name
_USES = 3  # of each candidate
_LONGEST_ENDING = 10  # letters
_PUNCTUATION = "¿¡«»„“”،؟।"  # which `tokens.words` leaves on a word
# Arabic and Indonesian also inflect the start of a word.
_ARABIC_PREFIXES = ("ال", "وال", "بال", "لل", "و", "ب", "ل")
_INDONESIAN_PREFIXES = ("di", "me", "mem", "men", "meng", "ber", "ter")


def add_sure_forms(query: Query, stores: Sequence[Searchable], ranker: Ranker) -> None:
    """Make a query's terms also match their other forms, where no typo can explain the match.

    In an English query only words with accents or in other scripts are looked at, for speed.
    """
    for word, term in _inflectable(query) if ranker.inflection else ():
        if word.isascii() and query.is_english:
            continue
        is_known = holder_count(stores, term) > 0
        if not is_known or _may_be_foreign(term, stores):
            _add_forms(word, term, stores, ranker, only_sure=not is_known)


def add_possible_forms(query: Query, stores: Sequence[Searchable], ranker: Ranker) -> None:
    """Make a query's unknown terms match their other forms, in any text.

    Such a match is less likely than a typo, so this comes after spelling.
    """
    for word, term in _inflectable(query) if ranker.inflection else ():
        if not holder_count(stores, term) and not dictionary.is_english(word):
            _add_forms(word, term, stores, ranker, only_sure=False)


def _inflectable(query: Query) -> list[tuple[str, str]]:
    """Return the longest words of a query that can have other forms, each with its term."""
    words = (unicodedata.normalize("NFC", word).strip(_PUNCTUATION) for word in query.words)
    plain = sorted(filter(_is_plain, words), key=len, reverse=True)
    pairs = ((word, tokens.word_terms(word)[0]) for word in plain)
    return [(word, term) for word, term in pairs if term in query.terms][:_MOST_WORDS]


def _is_plain(word: str) -> bool:
    """Return whether a word can be inflected: it is no number, identifier or piece of data."""
    if not _SHORTEST <= len(word) <= vocabulary.LONGEST_WORD or len(tokens.word_terms(word)) != 1:
        return False
    return word.isalpha() or not word.isascii()  # Indian vowel signs are not `isalpha`


def _may_be_foreign(term: str, stores: Sequence[Searchable]) -> bool:
    """Return whether a term's newest use may be in another language, which is a quick test.

    Code seldom shows its language and is mostly English, so there it takes a clear sign.
    """
    return not term.isascii() or any(
        store.derived(term, "may be foreign", partial(_seems_foreign, term, store))
        for store in stores
        if len(store.postings(term).positions)
    )


def _seems_foreign(term: str, store: Searchable) -> bool:
    if not (context := vocabulary.first_context(store, term)):
        return False
    if store.kind == "fact" or not context.isascii():
        return languages.of_text(context) != ["english"]
    return languages.foreign_lead(context) >= _LEAD_IN_CODE


def _foreign_languages(use: Use) -> Sequence[str]:
    """Return the languages that a word may be in, if its line is clearly not English."""
    spoken = languages.of_text(use.context)
    has_accents = any(letter.isalpha() and not letter.isascii() for letter in use.context)
    if not languages.is_latin(use.word) or (has_accents and not spoken):
        return languages.by_script(use.word)
    return [language for language in spoken if language != "english"]


def _add_forms(
    word: str, term: str, stores: Sequence[Searchable], ranker: Ranker, *, only_sure: bool
) -> None:
    """Widen a word's term to the terms of its other forms.

    With `only_sure`, a form counts only in a line that is clearly not English.
    """
    roots = languages.roots(word, languages.by_script(word))

    def is_form(use: Use) -> bool:
        if spoken := _foreign_languages(use):
            return not roots.isdisjoint(languages.roots(use.word, spoken))
        if only_sure or roots.isdisjoint(languages.roots(use.word, languages.by_script(use.word))):
            return False
        # Some language joins `corn` and `corner`, so English words are left to the English stemmer.
        return not (dictionary.is_english(word) or dictionary.is_english(use.word))

    forms = [
        candidate
        for candidate in _candidates(term, {stem for _, stem in roots}, stores)
        if not only_sure or _may_be_foreign(candidate, stores)
        if any(map(is_form, islice(vocabulary.uses(stores, candidate), _USES)))
    ]
    for store in stores if forms else ():
        store.widen(term, forms, ranker.inflection)


def _candidates(term: str, stems: set[str], stores: Sequence[Searchable]) -> list[str]:
    """Return the terms that may have one of these stems, most alike first."""
    # An ending can change the last two letters of a stem, as in `factuur` and `facturen`.
    starts = tuple({stem[: max(len(stem) - 2, _FIXED_START)] for stem in stems})
    alike = {
        other
        for opening in {start[:2] for start in starts}
        for other in vocabulary.starting_with(stores, opening)
        if other.startswith(starts) and other != term and len(other) <= len(term) + _LONGEST_ENDING
    }
    nearest = sorted(alike, key=lambda t: (-vocabulary.shared_start(t, term), len(t), t))
    prefixes = _INDONESIAN_PREFIXES if languages.is_latin(term) else _ARABIC_PREFIXES
    return nearest[:_CANDIDATES] + [prefix + term for prefix in prefixes]
