"""Finding a clause's subject and verb, from the forms of its words and their neighbours."""

from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.hdm.english import BASE_FORMS

_BEFORE_A_VERB = lex.AUXILIARIES | {"not", "never", "now", "always", "only", "still", "also", "="}
_PARTICIPLES = frozenset(["set", "run", "put", "cut", "split", "read", "rebuilt", "rewritten"])
_OPENERS = lex.DETERMINERS | lex.PRONOUNS
_LEADS = lex.PREPOSITIONS | {"since"}


def subject(written: list[str], lowered: list[str]) -> tuple[int, int]:
    """Return where a clause's subject starts and where its verb does, or -1 if it has none.

    The two are equal in a command, and in a note that leaves out "we".
    """
    start = 0
    if lowered and lowered[0] in _LEADS:  # "On Windows, the player…"
        ends = [at + 1 for at, word in enumerate(lowered) if word == ","]
        ends += [at for at, word in enumerate(lowered) if at > 1 and word in _OPENERS]
        start = ends[0] if ends else min(2, len(lowered))
    if start >= len(lowered):
        return 0, -1
    if _is_command(written[start:], lowered[start:]):
        return start, start
    guess = -1
    for at in range(start + 1, len(lowered)):
        word, before = lowered[at], lowered[at - 1]
        if word in lex.CONDITIONS or word in ("that", "which", "who"):
            if guess >= 0:
                break
        elif (
            (word in _BEFORE_A_VERB and at + 1 < len(lowered))
            or _is_passive_get(lowered, at)
            or (before in lex.PRONOUNS and word not in lex.FUNCTION_WORDS)
        ):
            # In "the job fails and is retried", the guess is right; in "test runs are slow", wrong.
            is_sure = guess >= 0 and not lex.FUNCTION_WORDS.isdisjoint(lowered[guess:at])
            return start, guess if is_sure and lowered[guess + 1] not in ("of", "for") else at
        elif _may_be_verb(written, lowered, at) and (
            guess < 0 or (guess == at - 1 and lex.stem(word) in lex.VERBS and word[-1] != "s")
        ):
            guess = at
    return start, guess


def _is_passive_get(lowered: list[str], at: int) -> bool:
    """Return whether a word is "get" before a participle, where it means "is"."""
    return lowered[at] in ("get", "gets") and _is_participle("".join(lowered[at + 1 : at + 2]))


def _is_participle(word: str) -> bool:
    return is_past(word) or word.endswith("ing") or word in _PARTICIPLES


def _is_command(written: list[str], lowered: list[str]) -> bool:
    """Return whether a clause starts with its verb."""
    first, second = lowered[0], "".join(lowered[1:2])
    if first in ("always", "never", "do", "please", "only"):
        return first != "only" or lex.stem(second) in lex.VERBS
    if first in lex.FUNCTION_WORDS or not first.isalpha() or first.endswith("ing"):
        return False
    if first in lex.CHANGE_WORDS or first in ("use", "prefer"):
        return True
    if first.endswith("s") or second in lex.AUXILIARIES:
        return False
    if second in lex.DETERMINERS:
        return True
    has_object = written[1:] and (written[1] != second or second[0] == "`")
    is_alone = not any(
        word in lex.AUXILIARIES
        or (lex.stem(word) in lex.VERBS and _may_be_verb(written, lowered, at))
        for at, word in enumerate(lowered[2:], 2)
    )
    return lex.stem(first) in lex.VERBS and (bool(has_object) or is_alone)


def _may_be_verb(written: list[str], lowered: list[str], at: int) -> bool:
    """Return whether a word can be the verb of the words before it, by its form and neighbours."""
    word, before = lowered[at], lowered[at - 1]
    if word in lex.FUNCTION_WORDS or before in lex.FUNCTION_WORDS or word != written[at]:
        return False
    if not word.isalpha() or word.endswith("ing") or word in lex.AMOUNT_WORDS:
        return False
    following = "".join(written[at + 1 : at + 2])
    is_plain = following.isalpha() and following.islower() and not following.endswith("ly")
    ends_phrase = following in lex.FUNCTION_WORDS or following in lex.AMOUNT_WORDS or not is_plain
    if is_past(word):
        return ends_phrase or word in lex.CHANGE_WORDS
    agrees = _is_plural(word) != _is_plural(before) or (
        _is_plural(word) and before != written[at - 1]
    )
    return agrees and (lex.stem(word) in lex.VERBS or (ends_phrase and following not in ("of", "")))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def main_verb(written: list[str], first: int) -> int:
    """Return the position of the verb that follows any auxiliaries, or -1 for "is" and "has"."""
    last = ""
    for at in range(first, len(written)):
        word = written[at] if at else written[at].lower()
        if word in lex.AUXILIARIES or word == "=":
            last = word
        elif _is_passive_get(written, at):
            last = "is"
        elif word not in lex.ADVERBS and word not in lex.NEGATIONS:
            if word in lex.FUNCTION_WORDS or not (word.isalpha() and word.islower()):
                return -1
            needs_participle = last in lex.BE or last in ("has", "have", "had", "=")
            return at if _is_participle(word) or not needs_participle else -1
    return -1


def is_past(word: str) -> bool:
    """Return whether a word has the form of a verb's past, which "need" has not."""
    return (word.endswith("ed") and not word.endswith("eed")) or word in BASE_FORMS
