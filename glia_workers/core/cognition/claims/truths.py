"""Claims that something is so, or not so."""

import re
from collections.abc import Iterator

from glia_workers.core.cognition.claims import clauses
from glia_workers.core.cognition.claims import lexicon as lex
from glia_workers.core.cognition.claims.claim import TRUTH, Claim
from glia_workers.core.cognition.claims.clauses import Clause, Words, key, stems
from glia_workers.core.cognition.claims.names import named

# A word with a negative prefix, such as "unsafe" or "invisible". The groups capture the rest.
_DENYING = re.compile(
    r"(?:un|non-?)(\w{4,}.*)|(?:in|im|ir)(\w{3,}(?:ble|ive|ent|ant|ure|ate|id|ct))"
)
_BEFORE_THE_POINT = lex.AUXILIARIES | clauses.MODIFIERS | {"set", "to"}  # as in "is not set to"


def truths(clause: Clause) -> Iterator[Claim]:
    """Yield the claims that a whole clause is so, or is not so."""
    said = [clause.verb, *clause.rest]
    denials = [word.lower() for word in (*clause.subject, *said) if word.lower() in lex.NEGATIONS]
    is_scoped = {"only", "or", "and", "all", "every", "always"}.intersection(said)
    if len(denials) > 1 or (denials == ["not"] and is_scoped) or _is_denied_late(clause):
        return
    said, is_flipped = _affirmed(said)
    words, voice = [*clause.subject, *said], voice_of(clause)
    if len(stems(words)) < 2:
        return
    is_so = bool(denials) == is_flipped
    sign = "yes" if is_so else "never" if denials == ["never"] else "no"
    if clause.verb == "can" and "be" in clause.rest and not denials:
        if is_so:  # "can be" does not say that it is
            yield Claim(key(words, clause.setting), TRUTH, "sometimes")
        return
    yield Claim(key(words, clause.setting), TRUTH, sign, voice=voice)
    ends = [at for at, word in enumerate(said) if word in ("on", "in", "at", "for", "every")]
    if is_so and ends and stems(said[: ends[-1]]):
        broader = key([*clause.subject, *said[: ends[-1]]], clause.setting)
        yield Claim(broader, TRUTH, "sometimes", voice=voice)
    yield from _about_groups(clause, said, is_so)


def _about_groups(clause: Clause, said: Words, is_so: bool) -> Iterator[Claim]:
    """Yield claims about a whole group, or about one member of it.

    They set "all jobs retry" against "this job does not", and "only Ann can" against "Bob can".
    """
    subject, opener = clause.subject, "".join(clause.subject[:1]).lower()
    if not stems(said) or not stems(subject):
        return
    if opener in ("all", "every", "no", "none"):
        yield Claim(key([*subject, *said], clause.setting), TRUTH, "all" if is_so else "none")
    elif opener == "the" and not lex.PREPOSITIONS.intersection(subject):
        plain = [word for word in subject[1:] if word.isalpha()]
        for kind in (plain[-1:], plain[-2:], plain[:1] + plain[2:][-1:]):
            if 0 < len(kind) < len(subject) - 1 and kind[-1] == plain[-1]:
                sign = "one does" if is_so else "one does not"
                yield Claim(key([*kind, *said], clause.setting), TRUTH, sign)
    if is_so and said[-2:-1] in (["on"], ["in"], ["with"], ["from"]) and not said[-1].islower():
        sign, where = "=" if "only" in said else "among", [w for w in said[:-1] if w != "only"]
        if found := named(said[-1:]):
            yield Claim(key([*subject, *where], clause.setting), f"only {found[0]}", sign, found[1])
    if is_so and (opener == "only" or clause.verb == "can"):
        who = subject[1:] if opener == "only" else subject
        if len(who) == 1 and who[0].istitle() and not who[0].endswith("s"):
            sign = "=" if opener == "only" else "among"
            yield Claim(key(said, clause.setting), "person", sign, (who[0].lower(),))


def _affirmed(said: Words) -> tuple[Words, bool]:
    """Turn a word like "disabled" into its opposite, and say whether the meaning was flipped.

    A word that only picks something out, as in "lists disabled users", is left alone.
    """
    first = next((at for at, word in enumerate(said) if word not in _BEFORE_THE_POINT), 0)
    is_copula = any(word in lex.BE for word in said[:first])
    last = len(said) - 1
    is_closing = said[last].endswith(("ly", "abled"))
    is_after_participle = is_copula and last == first + 1 and said[first].endswith("ed")
    for at in (first, last) if is_closing or is_after_participle else (first,):
        word, after = said[at].lower(), said[at + 1 : at + 2]
        opposite = lex.OPPOSITES.get(word)
        if is_copula and at == first and (found := _DENYING.fullmatch(word)) and word != "under":
            opposite = opposite or found[1] or found[2]
        if word in lex.AFFIRMING and is_copula and after in ([], ["in"], ["for"], ["default"]):
            return [*said[:at], "enabled", *said[at + 1 :]], False
        if opposite:
            return [*said[:at], opposite, *said[at + 1 :]], True
    return said, False


def has_denial(clause: Clause) -> bool:
    return not lex.NEGATIONS.isdisjoint(map(str.lower, clause.words))


def _is_denied_late(clause: Clause) -> bool:
    """Return whether a negation follows a preposition.

    In "runs with no timeout", it is not the running that is denied.
    """
    return any(
        word in lex.NEGATIONS and lex.PREPOSITIONS.intersection(clause.rest[:at])
        for at, word in enumerate(clause.rest)
    )


def voice_of(clause: Clause) -> tuple[str, ...]:
    """Return a clause's verb and each stem with its role, or nothing if order cannot matter."""
    said = [w for w in (clause.verb, *clause.rest) if w not in clauses.MODIFIERS]
    while len(said) > 1 and said[0] in ("do", "does", "can", "must", "should"):
        del said[0]
    if not said:
        return ()
    verb = "be" if said[0] in lex.BE else clauses.base(lex.OPPOSITES.get(said[0], said[0]))
    by_role = {"subject": clause.subject}
    words = by_role["object"] = []
    for word in said[1:]:
        if word in lex.PREPOSITIONS:
            words = by_role.setdefault(word, [])
        words.append(word)
    roles = {role: found for role, words in by_role.items() if (found := stems(words))}
    # With one role, or "is" and no preposition, no order could mean something else.
    if len(roles) < (3 if verb == "be" else 2):
        return ()
    return (verb, *sorted([f"{role} {stem}" for role, found in roles.items() for stem in found]))
