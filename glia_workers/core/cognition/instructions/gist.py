"""What an instruction comes down to: the terms that it asks for, and those that it rules out."""

import hashlib
import re
from typing import NamedTuple

from glia_workers.core.hdm import tokens

_ENOUGH = 0.8  # of an instruction's terms must be in a text that says it; so all, of up to four
_LEAST_SHARE = 0.25  # of that text's terms, or it is about something else and shares a few words

# Words that say only that an instruction is one, and for how long.
_FILLER = re.compile(
    r"""\b(?:from\ (?:now|here)\ on(?:\ out|wards?)?|(?:going|moving)\ forwards?|next\ time
    |(?:in|for)\ (?:the\ )?future(?:\ reference)?|as\ a\ rule|in\ general|keep\ in\ mind
    |(?:make|be)\ sure|(?:this|the|our)\ (?:repo(?:sitory)?|project|code\ ?base)|(?:every|each|any)
    \ time|i\ (?:already\ )?told\ you(?:\ before)?|always|ever|please|remember|whenever|anywhere
    |must|only|every|convention|policy|rule|thanks)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# A word that rules out what follows it, or else a mark that ends its reach.
_TURN = re.compile(
    r"""(\b(?:never|not|no|cannot|dont|avoid|stop|without|instead\ of|rather\ than|over)\b|n't\b)
    | [,;:](?=\s|$) | \s[-–—]+\s | \b(?:but|instead)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_REASON = re.compile(
    r"\b(?:because|since|otherwise|so that)\b|[,;:–—-] +(?:it|they|as)\b", re.IGNORECASE
)
_USE = "use"  # has no side: "never use npm" and "use pnpm, not npm" both rule out just npm
_SYNONYMS = {
    term: tokens.terms(words)[0]
    for words in ("edit touch modify change alter", "use prefer", "hand manually")
    for term in tokens.terms(words)
}


class Gist(NamedTuple):
    """Short hashes of an instruction's terms, so that a dismissal can be kept without its words."""

    wanted: frozenset[str]
    unwanted: frozenset[str]

    @property
    def key(self) -> str:
        """The gist as it is stored."""
        return f"{' '.join(sorted(self.wanted))}|{' '.join(sorted(self.unwanted))}"

    @classmethod
    def from_key(cls, key: str) -> "Gist":
        wanted, _, unwanted = key.partition("|")
        return cls(frozenset(wanted.split()), frozenset(unwanted.split()))

    @property
    def terms(self) -> frozenset[str]:
        return self.wanted | self.unwanted

    def says(self, other: "Gist") -> bool:
        """Return whether this says all that another does. Its opposite never does."""
        if other.wanted & (self.unwanted - self.wanted) - {_hash(_USE)} and not other.unwanted:
            return False
        needed = other.terms
        if other.unwanted and not other.unwanted & self.unwanted:
            # "Use pnpm" says enough of "use pnpm, not npm".
            is_alternative = len(other.unwanted) == 1 and len(other.wanted) > 1
            if not is_alternative or other.unwanted & self.wanted or other.wanted & self.unwanted:
                return False
            needed = other.wanted
        shared = len(needed & self.terms)
        return shared >= max(_ENOUGH * len(needed), _LEAST_SHARE * len(self.terms), 1)


def of_instruction(text: str) -> Gist:
    """Return the gist of an instruction, without any reason that is given for it."""
    gist = of_sentence(_REASON.split(text, maxsplit=1)[0])
    return gist if len(gist.terms) > 1 else of_sentence(text)


def of_sentence(text: str) -> Gist:
    """Return the gist of a whole sentence."""
    sides: tuple[set[str], set[str]] = (set(), set())
    parts = _TURN.split(text.replace("’", "'"))
    for turn, part in zip([None, *parts[1::2]], parts[::2], strict=True):
        for term in plain_terms(part):
            term = _SYNONYMS.get(term, term)
            sides[bool(turn) and term != _USE].add(_hash(term))
    return Gist(frozenset(sides[0]), frozenset(sides[1]))


def plain_terms(text: str) -> set[str]:
    """Return the search terms of a text that say what it is about."""
    return set(tokens.terms(_FILLER.sub(" ", text))) - tokens.STOP_TERMS - {"do", "never"}


def _hash(term: str) -> str:
    return hashlib.blake2b(term.encode(errors="replace"), digest_size=4).hexdigest()
