"""The languages other than English that Snowball can stem, and telling which a text is in."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from glia_workers.core.hdm import stemming, tokens
from glia_workers.core.hdm.english import STOP_WORDS

# The languages that are written in Latin letters, each with some of its commonest words.
_COMMON_WORDS = {
    "basque": "eta da dira ez bat du dute edo baina hau ere behar",
    "catalan": "el la els les un una de del i a en amb per que no és són cada es al",
    "czech": "a je jsou se na v ve z ze do o s po pro že ne to při každý nebo",
    "danish": "og i at er en et den det de til på af for med ikke har fra om skal hver",
    "dutch": "de het een en van in op is zijn niet met voor naar wordt worden elke we dat te om",
    "esperanto": "la kaj estas de en al ne por kun ni ĉiu",
    "estonian": "ja on ei see et kui või ka iga oli ning",
    "finnish": "ja on ovat ei se että kun tai joka oli myös aina",
    "french": "le la les l un une des de d du et est sont pas en dans pour sur avec nous on au aux "
    "chaque que qui ne se par",
    "german": "der die das den dem des ein eine einen und ist sind nicht mit von zu im in auf für "
    "wir wird werden an am bei nach um aus jede jeden",
    "hungarian": "a az egy és nem van hogy is meg minden vagy kell",
    "indonesian": "yang dan di ke dari untuk dengan tidak ini itu setiap kami akan pada",
    "irish": "an na agus is tá ar ag le sa ní gach go",
    "italian": "il lo la l i gli le un una di del della e è sono non in a per con che ogni si "
    "nel al da",
    "lithuanian": "ir yra į su iš kad ne per kas bet ar",
    "norwegian": "og i å er en et den det de til på av for med ikke har fra om skal hver",
    "polish": "i w we z ze na do nie się jest są że to o po dla od co przez",
    "portuguese": "o a os as um uma de do da dos das e é são não em no na para com que por se cada",
    "romanian": "și şi în de la cu pe un o este sunt nu se din pentru care fiecare",
    "serbian": "i u je su se na za da ne od sa iz do svaki",
    "sesotho": "le ho ka ya tsa ke ba hore empa",
    "spanish": "el la los las un una de del y a en es son no se por para con que cada al lo",
    "swedish": "och i att är en ett den det de till på av för med inte har från om ska varje",
    "turkish": "ve bir bu için ile de da her değil çok olarak sonra",
}
# The other scripts, by the first and last letters of each. Russian is stemmed when it is stored.
_SCRIPTS = {
    ("\u0370", "\u03ff"): ("greek",),
    ("\u0400", "\u04ff"): ("serbian",),
    ("\u0530", "\u058f"): ("armenian",),
    ("\u0590", "\u05ff"): ("yiddish",),
    ("\u0600", "\u06ff"): ("arabic", "persian"),
    ("\u0900", "\u097f"): ("hindi", "nepali"),
    ("\u0b80", "\u0bff"): ("tamil",),
}
_LAST_LATIN_LETTER = "\u024f"
_SHORTEST_LATIN_STEM, _SHORTEST_STEM = 4, 3  # letters; unrelated words share shorter ones

_stemmer = cache(stemming.of)


def by_script(word: str) -> tuple[str, ...]:
    """Return every language that is written in the letters of this word."""
    if is_latin(word):
        return tuple(_COMMON_WORDS)
    return next((found for (low, high), found in _SCRIPTS.items() if low <= word[0] <= high), ())


def is_latin(word: str) -> bool:
    """Return whether a word starts with a Latin letter."""
    return word[0] <= _LAST_LATIN_LETTER


def of_text(text: str) -> list[str]:
    """Return the languages that a text's common words suggest, with "english" alone if it leads.

    The list is empty if the text has no such words, or as many in English as in another language.
    """
    votes = _votes(text)
    lead = _foreign_lead(votes)
    if lead == 0:
        return []
    return ["english"] if lead < 0 else sorted(votes.keys() - {"english"})


def foreign_lead(text: str) -> int:
    """Return how many more of a text's common words belong to another language than to English."""
    return _foreign_lead(_votes(text))


def roots(word: str, languages: Iterable[str]) -> set[tuple[str, str]]:
    """Return a word's stem in each language, folded. Two forms of one word share such a pair.

    The word itself counts as a stem too, since a stemmer may cut a base form shorter than it cuts
    that form's plural.
    """
    lowered = unicodedata.normalize("NFC", word.lower())
    shortest = _SHORTEST_LATIN_STEM if is_latin(word) else _SHORTEST_STEM
    return {
        (language, tokens.fold(stem))
        for language in languages
        for stem in (lowered, _stemmer(language)(lowered))
        if len(stem) >= shortest
    }


def _votes(text: str) -> Counter[str]:
    """Count a text's distinct common words, by language."""
    speakers = _speakers()
    words = speakers.keys() & tokens.words(text.lower())
    return Counter(language for word in words for language in speakers[word])


def _foreign_lead(votes: Counter[str]) -> int:
    others = (count for language, count in votes.items() if language != "english")
    return max(others, default=0) - votes["english"]


@cache
def _speakers() -> dict[str, list[str]]:
    """Return the languages that have each common word."""
    found = {word: ["english"] for word in STOP_WORDS}
    for language, words in _COMMON_WORDS.items():
        for word in words.split():
            found.setdefault(word, []).append(language)
    return found
