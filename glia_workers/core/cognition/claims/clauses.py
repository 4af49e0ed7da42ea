"""The main clause of each sentence that asserts something of the present."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from glia_workers.core.cognition.claims import lexicon as lex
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
_SWITCHED = {"on": "enabled", "off": "disabled"}
# Applied in order, these turn the many ways to say a thing into the one that the rules know.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^(?:[-*•]|\d+[.)]|note:|reminder:|important:|remember(?: that|:))\s+", ""),
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\b(?:is|are) (?:unable|not able|not allowed|not permitted|forbidden) to\b", "can not"),
        (r"\b(?:is|are) (?:able|allowed|permitted) to\b", "can"),
        (r"\b(?:has|have) to\b", "must"),
        (r"\b(is|are) left (?=\w+$)", r"\1 "),
        (r"\b(?:stays|remains|(?<=must )stay|(?<=must )remain)\b", "is"),
        (r"^set (\S+) to ", r"\1 is set to "),
        (r"\bthe (?:sole|only) (?=\w+ (?:of|for)\b)", "the "),
        (r"\bis (\w+)-only$", r"runs only on \1"),
        (r"\b(?:solid|plain|bright) (?=\w+$)| (?:alone|and nothing else)$", ""),
        (r"\bbirthplace is\b", "is born in"),
        (r"\bis active[- ](low|high)\b", r"level is active_\1"),
        (r"\bcan not be\b", "is never"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\b(?:you'll|you will|you can) find (.+?) (at|in|under) ", r"\1 is located \2 "),
        (r"\b(we|you|they)'re\b", r"\1 are"),
        (r"\bI'm\b", "I am"),
        (r"\b(it|there|that)'s\b", r"\1 is"),
        (r"'ll\b", " will"),
        (r"'ve\b", " have"),
        (r"'s\b|(?<=s)'", ""),
        (r"\bnot (.+) any ?(?:more|longer)\b", r"never \1"),
        (r"\bno longer\b", "never"),
        (r"\b(?:have |has )?(?:stopped|quit) (\w+ing)\b", r"do never \1"),
        (r"^we (?:have )?(?:dropped|removed) (.+) from (.+)", r"\2 has never \1"),
        (r"\b(?:turned|switched) (on|off)\b", lambda m: _SWITCHED[m[1].lower()]),
        (r"^we (?:have )?(?:turned|switched) (.+?) (on|off)\b", r"\1 is \2"),
        (r"^we (?:have )?(enabled|disabled) (.+?)(?= (?:in|on|for) |$)", r"\2 is \1"),
        (r"\b(?:must|should|can|does|do) (?:not|never) exceed\b", "is at most"),
        (r"\bnot? (?:more|longer|larger) than\b|\ba maximum of\b", "at most"),
        (r"\ba minimum of\b", "at least"),
        (r"\b(?:smaller|shorter|lower|less) than (?=\W?\d)", "under "),
        (r"\b(?:larger|bigger|higher|greater|longer) than (?=\W?\d)", "over "),
        (r"\bthe same (?:person|thing|one|value) as\b", "the same as"),
        (r"\bfor (?:everyone|everybody)\b", "for all users"),
        (r"\b(banned|barred|blocked) from\b", r"\1 in"),
        (r"^ownership of (.+) (?:sits|lies|is) with ", r"\1 is owned by "),
        (r"\bdefaults to the (\w+) (\w+)$", r"default \2 is \1"),
        (r"\bno (?:less|fewer) than\b", "at least"),
        (r"\bby default\b", "default"),
        (r"\btimes? out\b", "has timeout"),
        (r"\btime zone\b", "timezone"),
        (r"\bon call\b", "on-call"),
        (r"\b(?:an|one) (hour|minute|day|week|month|year) and a half\b", r"1.5 \1s"),
        (r"\bis (tab|comma|semicolon|pipe|space)-(?:delimited|separated)", r"delimiter is \1"),
        (r"\b(delimiter|separator) is an? ", r"\1 is "),
        (r"\bhome is (?=in )", "lives "),
        (r"^it takes (.+?) to (.+)", r"\2 takes \1"),
        (rf"^we (?:have )?(?:{lex.CHANGES}) (.+?)(?: from .+?)? to ", r"\1 is set to "),
        (rf"^we (?:have )?(?:{lex.MOVES}) (.+?)(?: from .+?)? to ", r"\1 is moved to "),
        (
            rf" (?:was |were |(?:has|have) (?:been )?)?(?:{lex.CHANGES})(?: from .+?)? to ",
            " is set to ",
        ),
        (
            rf" (?:was |were |(?:has|have) (?:been )?)?(?:{lex.MOVES})(?: from .+?)? to ",
            " is moved to ",
        ),
        (r" (?:was|has been) renamed(?: from \S+)? to ", " is named "),
        (r"\bwas born\b", "is born"),
    )
]
# Phrases about the past, the future or a possibility, with which a sentence claims nothing.
_UNSURE = re.compile(
    r"\b(?:used to|going to|plan(?:s|ning)? to|next (?:year|month|week)|may\b(?! \d))"
)
# A verb in the past tense.
_PAST = re.compile(r"\w{2,}[^e]ed|went|took|wrote|ran|got|made|saw|came|gave|grew|broke|lost|won")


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
    prose = re.sub(r"```.*?(?:```|\Z)", "\n", text[:_MOST_CHARACTERS], flags=re.DOTALL)
    found = filter(None, map(str.strip, _SENTENCE_END.split(prose.replace("’", "'"))))
    for sentence, _ in zip(found, range(_MOST_SENTENCES), strict=False):
        if sentence.endswith(":") or re.fullmatch(r"#.*|\[.*\]|[-=]{3,}", sentence):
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
    for pattern, replacement in _REWRITES:
        sentence = pattern.sub(replacement, sentence)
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
    return {stem for word in words for stem in _stems(word)}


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
        skipped = lex.ADVERBS | lex.NEGATIONS
        at = next((at for at in range(1, end) if lowered[at] not in skipped), None)
        return None if at is None or _PAST.fullmatch(lowered[at]) else at
    for at in range(1, end):
        if words[at] in lex.AUXILIARIES:
            return at
    if lowered[0] in lex.IMPERATIVES and lowered[0] not in ("run", "store", "commit", "deploy"):
        return 0
    agreeing = [at for at in range(1, end) if _agrees(words, at)]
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
    word, skipped = words[at], lex.ADVERBS | lex.NEGATIONS
    before = next((w.lower() for w in reversed(words[:at]) if w not in skipped | {"only"}), "the")
    closed = lex.DETERMINERS | lex.PREPOSITIONS
    if not (word.isalpha() and word.islower()) or word in closed | skipped or before in closed:
        return False
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return True
    is_plural = any(w.endswith("s") or w == "and" for w in words[:at])
    if not is_plural or word.endswith(("ed", "ing", "ly")):
        return False
    return before.endswith("s") or word in ("run", "use", "live", "require", "expire", "have")


def _starts_a_phrase(words: Words) -> bool:
    """Return whether a list of at most one word holds a determiner, preposition, name or number."""
    word = "".join(words)
    return word in lex.DETERMINERS | lex.PREPOSITIONS or (bool(word) and not word.islower())


MANY_VALUED = stems(lex.MANY_VALUED)
