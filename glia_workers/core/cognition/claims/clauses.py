"""The main clause of each sentence that asserts something of the present."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from glia_workers.core.cognition.claims import lexicon as lex
from glia_workers.core.cognition.claims.rewrites import rewritten
from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo

Words = list[str]

# How much of a fact is read, and how many words a clause may have.
_MOST_CHARACTERS, _MOST_SENTENCES, _MOST_WORDS = 4000, 8, 30
_WORD = re.compile(
    r"(?:[$€£~]|\.{0,2}/|\.(?=[a-z])|--?(?=\w))?\w+(?:(?:[-./:@+]+|,(?=\d{3}))\w+)*[%/+#]*|,|[=!<>&|*^]+"
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
# A trailing reason or aside, which is cut off.
_REASON = re.compile(
    r",? (?:because|since|so that|due to|as of|thanks to|in order to|to (?:avoid|match|keep|save|"
    r"prevent|make|reduce|be))\b.*|, (?:so|which|not|as|to|but|and (?:it|that|we|the|nothing)|"
    r"rather|instead|given|per|after|according)\b.*| (?:instead of|rather than) .*| [—–-]+ .*|—.*"
)
# An aside that limits the sentence ("but only in tests"), so that it claims nothing.
_NARROWING = re.compile(
    r"^\W*(?:but )?(?:not |just )?(?:in|on|for|when|if)\b|^\W*but\b.*\bonly|\bonly$"
)
# Phrases about the past, the future or a possibility, with which a sentence claims nothing.
_UNSURE = re.compile(
    r"\b(?:used to|going to|plan(?:s|ning)? to|next (?:year|month|week)|may\b(?! \d))"
)
# A verb in the past tense.
_PAST = re.compile(r"\w{2,}[^e]ed|went|took|wrote|ran|got|made|saw|came|gave|grew|broke|lost|won")
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_HEADING = re.compile(r"#.*|\[.*\]|[-=]{3,}")
MODIFIERS = lex.ADVERBS | lex.NEGATIONS  # these may stand between a subject and its verb
_PHRASE_OPENERS = lex.DETERMINERS | lex.PREPOSITIONS
_PLURAL_VERBS = ("run", "use", "live", "require", "expire", "have")  # even far from their subject


class Clause(NamedTuple):
    """The main clause of a sentence, split at its verb."""

    subject: Words  # empty for an imperative
    verb: str  # the first finite verb, in lower case
    rest: Words
    setting: Words  # conditions and leading phrases, which only narrow what is meant
    is_whole: bool  # no list was cut from its end

    @property
    def words(self) -> Words:
        return [*self.subject, self.verb, *self.rest]


def sentences(text: str) -> Iterator[str]:
    """Yield a text's first few statements, without code blocks, questions or very long ones."""
    prose = _CODE_BLOCK.sub("\n", text[:_MOST_CHARACTERS])
    found = filter(None, map(str.strip, _SENTENCE_END.split(prose.replace("’", "'"))))
    for sentence, _ in zip(found, range(_MOST_SENTENCES), strict=False):
        if sentence.endswith(":") or _HEADING.fullmatch(sentence):
            return  # what follows holds only under this heading
        if "?" not in sentence and sentence.count(" ") < 2 * _MOST_WORDS:
            yield " ".join(sentence.rstrip(".!;").replace("`", "").split())


def split(text: str) -> Words:
    """Split a text into words, commas and operators. Paths, numbers and versions stay whole."""
    return _WORD.findall(text)


def main_clause(sentence: str) -> Clause | None:
    """Return a sentence's main clause, or None unless it plainly asserts a present fact."""
    label, colon, said = sentence.partition(": ")
    lead = split(label) if colon and label.lower() not in ("note", "reminder", "important") else []
    sentence = said if colon else sentence
    if reason := _REASON.search(sentence):
        if _NARROWING.search(reason[0]):
            return None
        sentence = sentence[: reason.start()]
    sentence = rewritten(sentence)
    words = split(sentence)
    lowered = [word.lower() for word in words]
    if not 2 <= len(words) <= _MOST_WORDS or lex.DOUBTS.intersection(lowered):
        return None
    if _UNSURE.search(sentence):
        return None
    opener = lowered[0]
    if opener in ("a", "go"):  # capitalised only because it comes first, so not a name
        words[0] = opener
    if "," in words and (opener in lex.PREPOSITIONS | lex.CONDITIONS or words[1] == ","):
        at = words.index(",")
        lead, words = lead + words[:at], words[at + 1 :]
    elif opener in lex.CONDITIONS:
        return None
    verb = _find_verb(words)
    if verb is None or (verb and words[0].lower() in lex.VAGUE):
        return None
    subject, rest, is_whole = words[:verb], words[verb + 1 :], True
    for at, word in enumerate(rest):
        after = rest[at + 1].lower() if at + 1 < len(rest) else ""
        if word == "until" and not after[:1].isdigit():
            rest = rest[:at]
        elif word in lex.CONDITIONS or (word == "," and after in ("in", "on", "for", "at", "if")):
            lead, rest = lead + rest[at:], rest[:at]
        elif word == ",":
            is_whole = not {"and", "or", ","}.intersection(rest[at + 1 :]) and len(rest) > at + 2
            rest = rest[:at]
        else:
            continue
        break
    return Clause(subject, words[verb].lower(), rest, lead, is_whole)


def stems(words: Iterable[str]) -> set[str]:
    """Return the stems of those words that say which thing is meant."""
    return set().union(*map(_stems, words))


def key(words: Iterable[str], setting: Sequence[str] = ()) -> str:
    """Return the key of a claim: the sorted stems of its words and of its setting.

    A negation in the setting is part of what is meant, so it adds the stem `~`.
    """
    found = stems([*words, *setting])
    if any(word.lower() in lex.NEGATIONS for word in setting):
        found.add("~")
    return " ".join(sorted(found))


def base(verb: str) -> str:
    """Return a known verb without its -s, and any other word as it is."""
    forms = (verb, verb[:-1], verb[:-2], verb[:-3] + "y") if verb.endswith("s") else (verb,)
    return next((form for form in forms if form in lex.VERBS), verb)


@memo(1 << 14)
def _stems(word: str) -> tuple[str, ...]:
    """Return the stems that one word adds to a key. Paths, numbers and identifiers stay whole."""
    lowered = word.lower()
    if lowered in lex.PERSONAL:
        return ("@me",)
    if word == "," or (lowered in lex.LIGHT and not _is_a_name(word)):
        return ()
    if word.isascii() and word.isalpha() and word[1:].islower():  # as most are, so spare the rest
        return tokens.word_terms(lex.SYNONYMS.get(lowered, lowered))[-1:]
    if word.startswith("@") or re.search(r"[/.:\d=!<>&|*^]", word):
        return (lowered,)
    if re.search("[a-z][A-Z]|_", word) and not word.isupper():  # getUser is not getUsers
        return (word,)
    if lowered in lex.SYNONYMS or word.endswith("#"):
        parts = [lowered]
    elif "+" in word:
        parts = [word]
    else:
        parts = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", word)
    parts = [part[:-1] if re.fullmatch("[A-Z]{2,}s", part) else part for part in parts]
    named = (lex.SYNONYMS.get(part.lower(), part.lower()) for part in parts)
    return tuple("".join(tokens.word_terms(part)[-1:]) or part for part in named)


def _is_a_name(word: str) -> bool:
    """Return whether a common word is written as a name, as in "Plan A", "the IT team" or "Go"."""
    return word in ("A", "Go") or (word.isupper() and len(word) > 1 and word.lower() != "not")


def _find_verb(words: Words) -> int | None:
    """Return the position of the main verb, or None if no present-tense verb is found."""
    lowered = [word.lower() for word in words]
    end = next((at for at, word in enumerate(lowered) if at and word in lex.CONDITIONS), len(words))
    if len(words) < 2 or lowered[0] in ("do", "always", "never"):
        return 0 if len(words) > 1 else None
    if lowered[0] in ("we", "i"):
        at = next((at for at in range(1, end) if lowered[at] not in MODIFIERS), None)
        return None if at is None or _PAST.fullmatch(lowered[at]) else at
    for at in range(1, end):
        if words[at] in lex.AUXILIARIES:
            return at
    if lowered[0] in lex.IMPERATIVES and lowered[0] not in ("run", "store", "commit", "deploy"):
        return 0
    # A verb that agrees either ends in -s or follows a plural, so none comes before the first -s.
    first = next((at for at, word in enumerate(words) if word[-1] == "s" or word == "and"), end)
    agreeing = [at for at in range(max(first, 1), end) if _agrees(words, at)]
    known = [at for at in agreeing if base(words[at]) in lex.VERBS]
    # In "the load tests run nightly", the first is a noun.
    known = [at for at in known if at + 1 not in known] or known
    if not known and lowered[1:2] == ["the"] and lowered[0] not in lex.PREPOSITIONS:
        return None if _PAST.fullmatch(lowered[0]) else 0
    likely = [at for at in agreeing if _starts_a_phrase(words[at + 1 : at + 2])]
    if found := known or likely or [at for at in agreeing if at < end - 1]:
        is_past = any(_PAST.fullmatch(word) for word in words[2 : found[0]])
        return None if is_past and not known else found[0]
    return 0 if lowered[0] in lex.IMPERATIVES else None


def _agrees(words: Words, at: int) -> bool:
    """Return whether the word at `at` could be a present-tense verb of the words before it."""
    word = words[at]
    if not (word.isalpha() and word.islower()) or word in _PHRASE_OPENERS or word in MODIFIERS:
        return False
    is_singular = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    if not is_singular and word.endswith(("ed", "ing", "ly")):
        return False
    before = "the"
    for earlier in reversed(words[:at]):
        if earlier not in MODIFIERS and earlier != "only":
            before = earlier.lower()
            break
    if before in _PHRASE_OPENERS:
        return False
    if is_singular:
        return True
    follows_a_plural = before.endswith("s") or word in _PLURAL_VERBS
    return follows_a_plural and any(w.endswith("s") or w == "and" for w in words[:at])


def _starts_a_phrase(words: Words) -> bool:
    """Return whether a list of at most one word holds a determiner, preposition, name or number."""
    word = "".join(words)
    return word in _PHRASE_OPENERS or (bool(word) and not word.islower())


MANY_VALUED = stems(lex.MANY_VALUED)
