"""Turning the many ways to say a thing into the one that the rules for claims know."""

import re
from collections.abc import Callable

from glia_workers.core.cognition.claims import lexicon as lex

_SWITCHED = {"on": "enabled", "off": "disabled"}
_PASSIVE = "(?:was |were |(?:has|have) (?:been )?)?"
# Each is its cues, a pattern and its replacement, and they are applied in order. The cues are whole
# words, one of which is in every match. Trying every pattern would cost more than all other rules.
_TABLE: tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...] = (
    ("can|cannot", r"\bcan(?:'t|not)\b", "can not"),
    (
        "unable|able|allowed|permitted|forbidden",
        r"\b(?:is|are) (?:unable|not able|not allowed|not permitted|forbidden) to\b",
        "can not",
    ),
    ("able|allowed|permitted", r"\b(?:is|are) (?:able|allowed|permitted) to\b", "can"),
    ("has|have", r"\b(?:has|have) to\b", "must"),
    ("left", r"\b(is|are) left (?=\w+$)", r"\1 "),
    ("stays|remains|stay|remain", r"\b(?:stays|remains|(?<=must )stay|(?<=must )remain)\b", "is"),
    ("set", r"^set (\S+) to ", r"\1 is set to "),
    ("sole|only", r"\bthe (?:sole|only) (?=\w+ (?:of|for)\b)", "the "),
    ("only", r"\bis (\w+)-only$", r"runs only on \1"),
    (
        "solid|plain|bright|alone|nothing",
        r"\b(?:solid|plain|bright) (?=\w+$)| (?:alone|and nothing else)$",
        "",
    ),
    ("birthplace", r"\bbirthplace is\b", "is born in"),
    ("active", r"\bis active[- ](low|high)\b", r"level is active_\1"),
    ("not", r"\bcan not be\b", "is never"),
    ("won", r"\bwon't\b", "will not"),
    ("t", r"n't\b", " not"),
    ("find", r"\b(?:you'll|you will|you can) find (.+?) (at|in|under) ", r"\1 is located \2 "),
    ("re", r"\b(we|you|they)'re\b", r"\1 are"),
    ("m", r"\bI'm\b", "I am"),
    ("s", r"\b(it|there|that)'s\b", r"\1 is"),
    ("ll", r"'ll\b", " will"),
    ("ve", r"'ve\b", " have"),
    ("'", r"'s\b|(?<=s)'", ""),
    ("any|anymore|anylonger", r"\bnot (.+) any ?(?:more|longer)\b", r"never \1"),
    ("longer", r"\bno longer\b", "never"),
    ("stopped|quit", r"\b(?:have |has )?(?:stopped|quit) (\w+ing)\b", r"do never \1"),
    ("we", r"^we (?:have )?(?:dropped|removed) (.+) from (.+)", r"\2 has never \1"),
    ("turned|switched", r"\b(?:turned|switched) (on|off)\b", lambda m: _SWITCHED[m[1].lower()]),
    ("we", r"^we (?:have )?(?:turned|switched) (.+?) (on|off)\b", r"\1 is \2"),
    ("we", r"^we (?:have )?(enabled|disabled) (.+?)(?= (?:in|on|for) |$)", r"\2 is \1"),
    ("exceed", r"\b(?:must|should|can|does|do) (?:not|never) exceed\b", "is at most"),
    ("than|maximum", r"\bnot? (?:more|longer|larger) than\b|\ba maximum of\b", "at most"),
    ("minimum", r"\ba minimum of\b", "at least"),
    ("than", r"\b(?:smaller|shorter|lower|less) than (?=\W?\d)", "under "),
    ("than", r"\b(?:larger|bigger|higher|greater|longer) than (?=\W?\d)", "over "),
    ("same", r"\bthe same (?:person|thing|one|value) as\b", "the same as"),
    ("everyone|everybody", r"\bfor (?:everyone|everybody)\b", "for all users"),
    ("banned|barred|blocked", r"\b(banned|barred|blocked) from\b", r"\1 in"),
    ("ownership", r"^ownership of (.+) (?:sits|lies|is) with ", r"\1 is owned by "),
    ("defaults", r"\bdefaults to the (\w+) (\w+)$", r"default \2 is \1"),
    ("than", r"\bno (?:less|fewer) than\b", "at least"),
    ("default", r"\bby default\b", "default"),
    ("out", r"\btimes? out\b", "has timeout"),
    ("zone", r"\btime zone\b", "timezone"),
    ("call", r"\bon call\b", "on-call"),
    ("half", r"\b(?:an|one) (hour|minute|day|week|month|year) and a half\b", r"1.5 \1s"),
    (
        "tab|comma|semicolon|pipe|space",
        r"\bis (tab|comma|semicolon|pipe|space)-(?:delimited|separated)",
        r"delimiter is \1",
    ),
    ("delimiter|separator", r"\b(delimiter|separator) is an? ", r"\1 is "),
    ("home", r"\bhome is (?=in )", "lives "),
    ("takes", r"^it takes (.+?) to (.+)", r"\2 takes \1"),
    ("we", rf"^we (?:have )?(?:{lex.CHANGES}) (.+?)(?: from .+?)? to ", r"\1 is set to "),
    ("we", rf"^we (?:have )?(?:{lex.MOVES}) (.+?)(?: from .+?)? to ", r"\1 is moved to "),
    (lex.CHANGES, rf" {_PASSIVE}(?:{lex.CHANGES})(?: from .+?)? to ", " is set to "),
    (lex.MOVES, rf" {_PASSIVE}(?:{lex.MOVES})(?: from .+?)? to ", " is moved to "),
    ("renamed", r" (?:was|has been) renamed(?: from \S+)? to ", " is named "),
    ("born", r"\bwas born\b", "is born"),
)
REWRITES = [
    (frozenset(cues.split("|")), re.compile(pattern, re.IGNORECASE), replacement)
    for cues, pattern, replacement in _TABLE
]
_ALL_CUES = frozenset(cue for cues, _, _ in REWRITES for cue in cues)
_POSSIBLE_CUE = re.compile(r"\w+|'")
_OPENER = re.compile(
    r"(?:[-*•]|\d+[.)]|note:|reminder:|important:|remember(?: that|:))\s+", re.IGNORECASE
)


def rewritten(sentence: str) -> str:
    """Return a sentence without a bullet or a word like "note:", and with each rewrite applied."""
    if opener := _OPENER.match(sentence):
        sentence = sentence[opener.end() :]
    if not (present := _cues_in(sentence)):
        return sentence
    for cues, pattern, replacement in REWRITES:
        if not present.isdisjoint(cues):
            sentence, count = pattern.subn(replacement, sentence)
            present = _cues_in(sentence) if count else present
    return sentence


def _cues_in(sentence: str) -> frozenset[str]:
    return _ALL_CUES.intersection(_POSSIBLE_CUE.findall(sentence.lower()))
