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

RULES = 1  # raise it with any change here, and `think` reads every fact again

_ASSIGNMENT = re.compile(r"(?:export )?([A-Za-z_][\w.-]*) ?= ?([^\s=]+(?: \w+)?)")
_STATED = re.compile(r"(.+?)\s*(!?=)\s*(.+)", re.DOTALL)


def claims(fact: Fact) -> list[Claim]:
    """An episode tells of a moment, so only claims that were given with it count."""
    if fact.layer == "working":
        return []
    found = [claim for text in fact.claims for claim in _safely(stated, text)]
    texts = list(clauses.sentences(fact.content)) if fact.layer != "episodic" else []
    topic = stems(clauses.split(texts[0])) if texts else set()
    for claim in (claim for text in texts for claim in _safely(read, text)):
        # Further on, "the timeout" means that of whatever the fact began with.
        meant = set(claim.key.split())
        found += [claim] if len(meant) > 2 or meant & topic or len(texts) == 1 else []

    def placed(name: str) -> str:
        """What is true of some code, or of one speaker, says nothing of others."""
        name = name.replace("@me", f"@me:{fact.author or ''}")
        return f"{name} @{fact.about}" if name and fact.about else name

    kept = (c._replace(key=placed(c.key), other=placed(c.other)) for c in found if c.key)
    return list(dict.fromkeys(kept))


def _safely(rules: Callable[[str], Iterator[Claim]], text: str) -> list[Claim]:
    """A sentence that trips the rules claims nothing. It must never cost its fact."""
    try:
        return list(rules(text))
    except (LookupError, ValueError, ArithmeticError, RecursionError):
        return []


def read(sentence: str) -> Iterator[Claim]:
    if _ASSIGNMENT.fullmatch(sentence):
        yield from stated(sentence)
    elif clause := clauses.main_clause(sentence):
        relation = relations.of(clause)
        yield from filter(None, [relation])
        yield from truths(clause)
        if not relation and not has_denial(clause):
            measured = list(amounts(clause))
            yield from (c._replace(voice=voice_of(clause)) for c in measured)
            yield from () if measured else names(clause)


def stated(text: str) -> Iterator[Claim]:
    """`SUBJECT = VALUE` or `SUBJECT != VALUE`. Whatever the value, the subject has only one."""
    found = _STATED.fullmatch(text)
    if not found:
        return
    subject, is_denied = clauses.split(found[1]), found[2] == "!="
    value = clauses.split(re.sub(r"(?<=\d) ?\* ?", " times the ", found[3]))
    if not value:
        return
    clause = Clause(subject, "is", ["not"] * is_denied + value, [], True)
    if [word.lower() for word in value] in (["true"], ["false"]):
        clause = clause._replace(rest=[word.lower() for word in clause.rest])
    elif relation := relations.of(clause):
        yield relation
    elif len(value) == 1 and re.fullmatch(r"[A-Z]+(_[A-Z]+)+", value[0]) and not is_denied:
        yield Claim(key(subject), RELATION, "=", ("1", "0", "0", ""), key(value))
    elif not is_denied:
        measured = list(amounts(clause))
        yield from measured
        if not measured and not any(
            q.end - q.start == len(value) for q in quantities.found_in(value)
        ):
            sort, parts = named(value) or ("name", tuple(sorted(stems(value))))
            yield Claim(key(subject), sort, "=", parts)
    yield from truths(clause)
