"""How much a fact matters when nothing is asked: whether it is a standing rule or a warning.

Wording is a weak guide, and works only in English. Tags, pins and confirmations work everywhere.
"""

import re

from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import LAYERS, Fact
from glia_workers.core.model.glyph_builder import PINNED, label_terms
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.matcher import Matcher

PIN = 100.0  # more than all else together
_TAGGED, _COMMAND, _CAUTION, _HABIT = 3.0, 2.0, 1.0, 1.0
_MOST_CAUTIONS = 2  # that count in one fact, so that length does not pass for importance
_PER_TRUST, _MOST_TRUST = 0.75, 4  # for each confirmation or helpful verdict, less unhelpful ones
_READ = 1000  # characters of a fact
_TAGS = frozenset(
    """warning warnings gotcha gotchas pitfall pitfalls caution danger important critical security
    rule rules convention conventions policy preference preferences constraint""".split()  # noqa: SIM905
)
# A sentence that tells its reader what to do, as against one that says what some code does.
_COMMANDS = re.compile(
    r"(?:^|[.:;,!—-]\s++|\b(?:so|and|but|you|we|please)\s)"
    r"(?:never|always|do not|don['’]t|avoid|make sure|remember to|be careful|careful|beware"
    r"|watch out|only ever)\b|\bmust(?:n['’]t)?\b"
    r"|^\W*+(?:warning|caution|danger|important|critical|gotcha|pitfall|rule)\s*+[:!-]",
    re.IGNORECASE | re.MULTILINE,
)
_CAUTIONS = frozenset(
    tokens.terms(
        """never always should cannot unless otherwise silently break corrupt lose leak deadlock
        race crash hang wipe destroy unsafe dangerous irreversible forbidden outage fail flaky"""
    )
)
_HABITS = re.compile(
    r"^(?:use|run|keep|put|no|only)\b|\b(?:prefers?|we (?:use|deploy|support|keep|don['’]t)"
    r"|ha(?:s|ve) to|needs? to|instead of|rather than)\b",
    re.IGNORECASE,
)
# The words by which the search index finds the facts that the patterns above may match.
_COMMAND_TERMS = tokens.terms("never always don avoid must careful beware warning caution gotcha")
_HINT_TERMS = tokens.terms("not sure remember important critical prefer use we instead rather")


def importance(fact: Fact, trust: int = 0) -> float:
    """Return a fact's importance. It is 0 for a plain statement that nobody has vouched for."""
    if fact.layer == "episodic":
        return PIN * fact.pinned
    text = fact.content[:_READ]
    is_habit = fact.layer == "procedural" or fact.scope == "global" or _HABITS.search(text)
    return (
        PIN * fact.pinned
        + _TAGGED * any(tag.casefold() in _TAGS for tag in fact.tags)
        + _COMMAND * bool(_COMMANDS.search(text))
        + _CAUTION * min(len(_CAUTIONS.intersection(tokens.terms(text))), _MOST_CAUTIONS)
        + _HABIT * bool(is_habit)
        + _PER_TRUST * min(trust, _MOST_TRUST)
    )


def rough_importance(store: Matcher) -> Scores:
    """Estimate every fact's importance from the search index, to choose the few that are read."""
    layer = store.corpus.role
    worded = (
        _TAGGED * store.holds_any(label_terms(_TAGS, None))
        + _COMMAND * store.holds_any(_COMMAND_TERMS)
        + _CAUTION * store.holding(dict.fromkeys(_CAUTIONS, 1.0)).clip(max=_MOST_CAUTIONS)
        + _HABIT * (store.holds_any(_HINT_TERMS) / 2 + (layer == LAYERS.index("procedural")))
    )
    rough: Scores = PIN * store.holds_any([PINNED]) + worded * (layer != LAYERS.index("episodic"))
    return rough
