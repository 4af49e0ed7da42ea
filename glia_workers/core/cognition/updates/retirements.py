"""What a sentence says has been given up, as "Jest" is in "We switched from Jest to Vitest"."""

import re
from enum import Enum, auto
from typing import NamedTuple


class Reach(Enum):
    """How far the giving up goes."""

    GONE = auto()  # the thing no longer exists
    LEFT = auto()  # it is no longer used for what the sentence is about
    CONTRAST = auto()  # "instead of": it is not used here, which may never have been otherwise


class Retirement(NamedTuple):
    """Something that has been given up, and what took its place if the sentence says so."""

    old: str
    new: str
    reach: Reach


_ENDS = (
    "to|for|in|on|at|with|by|from|as|and|but|or|since|because|so|when|until|before|after|over|"
    "last|this|now|anymore|entirely|completely|altogether|it|we|they|that|which|is|are"
)
# A noun phrase: a few words, up to punctuation or a word that starts something else.
_WORD = rf"(?!(?:{_ENDS})\b(?![-./_]))(?:`[^`]+`|[^\s,;:()`]+(?:[,:]\d+)*(?:\(\))?)"
_OLD = rf"(?P<old>{_WORD}(?: {_WORD}){{0,4}})"
_NEW = rf"(?P<new>{_WORD}(?: {_WORD}){{0,4}})"
_START = r"(?:^|(?<=[;:,] )|(?<=\band )|(?<=\bsince ))"
_NOT_A_HABIT = r"(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bget )(?<!\bgets )"  # as in "logs are moved"
_HAS_BEEN = r"(?:was|were|got|ha(?:s|ve) (?:now )?been)"
_MOVED = (
    "switched|switching|moved|moving|migrated|migrating|changed|upgraded|downgraded|ported|"
    "rewrote|rewritten|converted|renamed|raised|lowered|increased|decreased|reduced|bumped|cut|"
    "extended|shortened|updated|went|gone|grew|dropped|transitioned|relocated|took over"
)
_GONE = "gone|history|deprecated|retired|obsolete|dead|abolished|discontinued|decommissioned"
_REMOVED = (
    "removed|deleted|dropped|ditched|retired|abandoned|scrapped|ripped out|phased out|shut down|"
    "abolished|discontinued|decommissioned|deprecated|uninstalled|cancelled|canceled|sunset"
)
_CLOSED = "closed|disabled|switched off|turned off|shut down|cancelled|canceled|terminated"
_USED_TO = "(?:used to|(?:was|were) (?:once|previously|formerly|originally))"
_REPLACED = "replaced|superseded|renamed|swapped"

# Each rule has words of which a match needs one, since they are quicker to look for, a reach, and a
# pattern. The group `cut` is taken out of the sentence. Patterns are compiled when first needed.
_RULES = (
    (
        _REPLACED,
        Reach.GONE,
        rf"{_START}(?P<cut>{_OLD} (?:{_HAS_BEEN}|is now) (?:{_REPLACED}) "
        rf"(?:by|with|to|for)) {_NEW}",
    ),
    (
        _REPLACED,
        Reach.LEFT,
        rf"{_NOT_A_HABIT}\b(?P<cut>(?:{_REPLACED})(?: out)? {_OLD})(?: (?:in|on) [^;:,]+?)? "
        rf"(?:by|with|to|for) {_NEW}",
    ),
    (
        _MOVED,
        Reach.LEFT,
        rf"{_NOT_A_HABIT}\b(?:{_MOVED})\b(?:(?! and )[^;:,])*? "
        rf"(?P<cut>(?:away from|from|off of|off) {_OLD})"
        rf"(?: (?:over )?to {_NEW})?",
    ),
    (
        "replaces|replaced|supersedes",
        Reach.LEFT,
        rf"{_START}{_NEW} (?P<cut>(?:has |have |now )?"
        r"(?:replaced|supersedes|replaces(?= (?-i:[A-Z`])))"
        rf" {_OLD})",
    ),
    (
        f"{_GONE}|{_REMOVED}|ended|lapsed",
        Reach.GONE,
        rf"{_START}(?P<cut>{_OLD} (?:(?:is|are) (?:now )?(?:{_GONE}|shut down$)|"
        rf"{_HAS_BEEN} (?:{_REMOVED})|ended|lapsed))"
        r"(?=$|[;:,)]| (?:in|and|last|now|for good)\b)",
    ),
    (
        "removed|dropped",
        Reach.LEFT,
        rf"{_START}(?P<cut>{_OLD} {_HAS_BEEN} (?:removed|dropped) from)",
    ),
    (
        f"{_REMOVED}|stopped",
        Reach.GONE,
        rf"(?:^|(?<=; ))we (?:have )?(?P<cut>(?:{_REMOVED}|stopped \w+ing) {_OLD})(?=$|;| and )",
    ),
    (
        f"{_REMOVED}|stopped|rid|gave",
        Reach.LEFT,
        rf"(?:^|(?<=; )|(?<=\bwe )|(?<=\bhave ))(?P<cut>(?:{_REMOVED}|stopped \w+ing|"
        rf"got rid of|gave up(?: on)?) (?:support for )?{_OLD})",
    ),
    (  # a name, as an afterthought; on its own, "the shop is closed" tells of no change
        _CLOSED,
        Reach.LEFT,
        r"(?:,? and|;) (?=(?:the |our )?(?-i:[A-Z`]))"
        rf"(?P<cut>{_OLD} (?:(?:is|are)(?: now)?|{_HAS_BEEN}) (?:{_CLOSED}))$",
    ),
    (
        f"{_CLOSED}|{_REMOVED}",
        Reach.LEFT,
        rf"\b(?P<cut>(?:has|have|we|and) (?:{_CLOSED}|{_REMOVED}) (?:its|our|their) {_OLD})$",
    ),
    (
        "not|never",
        Reach.LEFT,
        r"(?P<cut>(?:(?:^|\bwe |(?<=and ))(?:do )?now not|^(?:we )?do not(?= use)|^never(?= use)) "
        rf"(?:use|take|accept|need|support|offer|have) {_OLD})",
    ),
    (
        "used|once|previously|formerly|originally",
        Reach.LEFT,
        rf"(?<=\w ){_NOT_A_HABIT}(?P<cut>{_USED_TO} (?P<old>[^,;]+?))"
        r"(?:,? but|;|, (?:now|we|it|they)\b)",
    ),
    ("used", Reach.LEFT, rf"{_NOT_A_HABIT}(?P<cut>used to (?:be|use|have|live) (?P<old>[^,;]+))"),
    (
        "was|were|previously|formerly|up|down",
        Reach.LEFT,
        r"(?:\(|[,;] )(?P<cut>(?:(?:it |they |that )?(?:was|were)|previously|formerly|"
        rf"(?:up|down) from) (?:on |in |at )?{_OLD}[^);]*)",
    ),
    (
        "instead|rather|place|not",
        Reach.CONTRAST,
        rf"(?<=\S)(?P<cut>(?:,? instead of|,? rather than| in place of|, not) (?!\w+ing\b)"
        rf"(?:(?:by|in|on|with|from|as|per|at) )?{_OLD})",
    ),
)
_LETTERS = re.compile("[a-z]+")
_SIGNS = [frozenset(each.split()[0] for each in signs.split("|")) for signs, _, _ in _RULES]


def split(sentence: str) -> tuple[str, list[Retirement]]:
    """Return what a sentence says of the present, and what it says has been given up."""
    found, said = [], set(_LETTERS.findall(sentence.lower()))
    for signs, (_, reach, pattern) in zip(_SIGNS, _RULES, strict=True):
        if signs & said and (match := re.search(pattern, sentence, re.IGNORECASE)):
            found.append(Retirement(match["old"], match.groupdict().get("new") or "", reach))
            start, end = match.span("cut")
            sentence = f"{sentence[:start].rstrip()} {sentence[end:].lstrip()}".strip()
    return sentence, found
