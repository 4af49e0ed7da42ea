"""A fact's claims: those that its sentences make, and those that were given with it."""

import re
from collections.abc import Callable, Iterator

from glia_workers.core.cognition.claims import clauses, quantities, relations
from glia_workers.core.cognition.claims.amounts import amounts
from glia_workers.core.cognition.claims.claim import RELATION, Claim
from glia_workers.core.cognition.claims.clauses import Clause, key, stems
from glia_workers.core.cognition.claims.names import named, names
from glia_workers.core.cognition.claims.truths import has_denial, truths, voice_of
from glia_workers.core.model.fact import Fact

# The version of the rules. Raise it when they give other claims, and `think` rereads every fact.
RULES = 1

_ASSIGNMENT = re.compile(r"(?:export )?([A-Za-z_][\w.-]*) ?= ?([^\s=]+(?: \w+)?)")
_STATED = re.compile(r"(.+?)\s*(!?=)\s*(.+)", re.DOTALL)


def claims(fact: Fact) -> list[Claim]:
    """Return a fact's claims, without repeats.

    A working fact has none. An episode tells of a moment, so it has only those given with it.
    """
    if fact.layer == "working":
        return []
    found = [claim for text in fact.claims for claim in _safely(stated, text)]
    texts = list(clauses.sentences(fact.content)) if fact.layer != "episodic" else []
    topic = stems(clauses.split(texts[0])) if len(texts) > 1 else set()
    for claim in (claim for text in texts for claim in _safely(read, text)):
        # In a later sentence, "the timeout" means that of whatever the fact began with. A key so
        # short is ambiguous unless it shares a word with the first sentence.
        if len(texts) == 1 or len(meant := set(claim.key.split())) > 2 or meant & topic:
            found.append(claim)

    def scoped(name: str) -> str:
        """Tie a key to the fact's code and to its speaker, as it says nothing of others."""
        name = name.replace("@me", f"@me:{fact.author or ''}")
        return f"{name} @{fact.about}" if name and fact.about else name

    kept = (Claim(scoped(c.key), c.sort, c.sign, c.value, scoped(c.other), c.voice) for c in found)
    return list(dict.fromkeys(claim for claim in kept if claim.key))


def _safely(rules: Callable[[str], Iterator[Claim]], text: str) -> list[Claim]:
    """Return the claims that rules find in a text, or none if the rules fail on it.

    A strange sentence must never keep its fact from being stored.
    """
    try:
        return list(rules(text))
    except (LookupError, ValueError, ArithmeticError, RecursionError):
        return []


def read(sentence: str) -> Iterator[Claim]:
    """Yield the claims that one sentence makes."""
    if _ASSIGNMENT.fullmatch(sentence):
        yield from stated(sentence)
    elif clause := clauses.main_clause(sentence):
        if relation := relations.of(clause):
            yield relation
        yield from truths(clause)
        if not relation and not has_denial(clause):
            measured = [claim._replace(voice=voice_of(clause)) for claim in amounts(clause)]
            yield from measured or names(clause)


def stated(text: str) -> Iterator[Claim]:
    """Yield the claims of `SUBJECT = VALUE` or `SUBJECT != VALUE`.

    The subject is taken to have only one value, whatever kind of value it is.
    """
    found = _STATED.fullmatch(text)
    if not found:
        return
    subject, is_denied = clauses.split(found[1]), found[2] == "!="
    value = clauses.split(re.sub(r"(?<=\d) ?\* ?", " times the ", found[3]))
    if not value:
        return
    clause = Clause(subject, "is", ["not", *value] if is_denied else value, [], True)
    if [word.lower() for word in value] in (["true"], ["false"]):
        clause = clause._replace(rest=[word.lower() for word in clause.rest])
    elif relation := relations.of(clause):
        yield relation
    elif len(value) == 1 and re.fullmatch(r"[A-Z]+(_[A-Z]+)+", value[0]) and not is_denied:
        yield Claim(key(subject), RELATION, "=", ("1", "0", "0", ""), key(value))
    elif not is_denied:
        if measured := list(amounts(clause)):
            yield from measured
        elif not any(q.end - q.start == len(value) for q in quantities.found_in(value)):
            sort, parts = named(value) or ("name", tuple(sorted(stems(value))))
            yield Claim(key(subject), sort, "=", parts)
    yield from truths(clause)
