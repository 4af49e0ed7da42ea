"""Whether a newer clause puts another name or noun in a place where only one fits."""

from glia_workers.core.cognition.claims import lexicon as claims
from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates import rivals
from glia_workers.core.cognition.updates.difference import Difference, Side
from glia_workers.core.cognition.updates.statement import Statement
from glia_workers.core.cognition.updates.words import REST, SUBJECT, VERB, Word

# Verbs with a preposition, after which there is only one value.
_ONE_VALUED = {(lex.stem(verb), after) for verb, after in claims.ONE_VALUED}
_ONE_VALUED |= {(verb, "with") for verb in lex.stems("start end prefix build")}
_ONE_VALUED |= {(verb, "from") for verb in lex.stems("come read load")}
_AGENTS = ("by", "with", "through")  # after a passive verb, these name what does it
_MEANS = (*_AGENTS, "in", "on", "to", "as", "from", "at")
_NO_PRODUCTS = rivals.SHAPES | {"weekday", "format"}  # kinds that say nothing of what they are for
_LONGEST_VALUE = 7  # words
_MOST_DIFFERENT = 10  # words of two clauses together: beyond that, more than a value differs
_REGIONS = ("continent", "country", "state")  # any of which may contain the other value


def changes_value(difference: Difference, newer: Statement) -> bool:
    """Return whether two clauses fill the same place with different names or nouns."""
    old, new = difference.old, difference.new
    if not (old.nouns and new.nouns) or difference.has_other_case or difference.has_swapped_roles:
        return False
    # A sentence that gives up something else by name tells of some other change.
    names_other = any(word.is_name for each in newer.retired for word in each.old)
    if len(old.nouns) + len(new.nouns) > _MOST_DIFFERENT:
        return False
    is_change = newer.tells_change and not names_other
    if not is_change and not newer.is_exclusive and (_is_open(old) or _is_open(new)):
        return False
    if old.amounts and new.amounts and not is_change:
        return False  # each has its own amount, as each day has its opening time
    if any(_is_more_exact(one, other) for one in old.nouns for other in new.nouns):
        return False
    is_plain_change = is_change and not newer.retired
    return (
        _has_rival_of_a_kind(difference, is_change)
        or _has_other_agent(difference, is_plain_change)
        or _fills_the_same_place(difference, is_plain_change, newer.is_exclusive)
    )


def _is_open(side: Side) -> bool:
    """Return whether a clause names one of several values, as "supports XML" does."""
    said = [word for word in side.clause.words if word.part in (VERB, REST)]
    if side.clause.is_open or not said:
        return side.clause.is_open
    if said[1:] and said[0].stem in lex.LIGHT_VERBS and said[1].text == "available":
        return True
    is_one_valued = said[1:] and (said[0].stem, said[1].after) in _ONE_VALUED
    return said[0].stem in lex.MANY_VALUED and not said[0].after and not is_one_valued


def _is_more_exact(one: Word, other: Word) -> bool:
    """Return whether one value may lie within the other, as a file does in its folder."""
    short, long = sorted((word.text.lower().rstrip("/") for word in (one, other)), key=len)
    if long.startswith((f"{short}/", f"{short}:")) or long.endswith(f"/{short}"):
        return True
    first, second = (claims.CLASSES.get(word.text.lower()) for word in (one, other))
    return first != second and (first in _REGIONS or second in _REGIONS)


def _has_rival_of_a_kind(difference: Difference, is_change: bool) -> bool:
    """Return whether each clause has its own value of one kind, and they agree in the rest."""
    old, new = difference.old, difference.new
    kinds = {word.kind for word in old.nouns} & {word.kind for word in new.nouns} - {""}
    if not kinds or new.clause.is_open:
        return False
    values = [[word for word in side.nouns if word.kind in kinds] for side in (old, new)]
    if all(any(word.part == SUBJECT for word in each) for each in values):
        return False  # "Jest is slow" and "Vitest is slow"
    before, after = (
        [word for word in side.nouns if word.phrase not in {value.phrase for value in each}]
        for side, each in zip((old, new), values, strict=True)
    )
    before = old.without_head(before)
    if kinds <= {"ordinal", "weekday"}:  # "on the 1st of the month"
        before = [word for word in before if word.text not in lex.TIME_WORDS]
    is_product = not kinds & _NO_PRODUCTS
    if not difference.shared:  # "We use Jest" and "We use Vitest"
        is_general = not after and (not before or (is_change and not old.limits(before)))
        return is_general and is_product and not difference.verbs and "language" not in kinds
    if (
        is_change and is_product
    ):  # which says much by itself, so only a subject or a purpose limits it
        return not any(word.part == SUBJECT or word.after in ("for", "in", "on") for word in after)
    if new.is_narrowed_by(after) or (old.is_narrowed_by(before) and not is_change):
        return False
    if before and after:
        return False
    if len(difference.verbs) == 1:
        is_task = difference.shared >= 2 and "command" in kinds
        if is_product or is_change or is_task or difference.verbs[0] in lex.PLACING_VERBS:
            return True
    return difference.has_like_verbs or (is_product and difference.shared >= 2)


def _has_other_agent(difference: Difference, is_change: bool) -> bool:
    """Return whether the newer subject does what the older clause says that another one does."""
    old, new = difference.old, difference.new
    if new.nouns != new.own_subject or new.qualifiers(new.nouns) or new.clause.is_open:
        return False
    if not difference.shared or new.verbs or len({word.phrase for word in old.nouns}) > 1:
        return False
    agent, is_owned = old.nouns[0], old.clause.verb in lex.OWNING_VERBS
    if agent.part == SUBJECT:
        return is_owned and not old.verbs and not old.qualifiers(old.nouns)
    return agent.after in _AGENTS and (is_owned or (is_change and agent.is_name and not old.verbs))


def _fills_the_same_place(difference: Difference, is_change: bool, is_exclusive: bool) -> bool:
    """Return whether two clauses differ in one phrase only, where just one value fits."""
    old, new = difference.old, difference.new
    shared = [word for word in (*old.shared, *new.shared) if word.part != VERB]
    is_command = not old.clause.subject and not new.clause.subject
    names_topic = (w.after in ("for", "as") if is_command else w.part == SUBJECT for w in shared)
    if not any(names_topic) or new.own_subject:
        return False
    if old.own_subject and not (is_change and old.qualifiers(old.own_subject)):
        return False
    before, after = ([word for word in side.nouns if word.part == REST] for side in (old, new))
    if not _may_be_rivals(before, after, is_change):
        return False
    are_names = all(any(word.is_name for word in each) for each in (before, after))
    verb, place = old.clause.verb, before[0].after
    if verb != new.clause.verb:
        is_move = bool(place) and {verb or "live", new.clause.verb} <= lex.PLACING_VERBS
        if is_change and not new.verbs and not new.clause.is_open and not _is_open(old):
            return are_names or is_move
        return is_move and place == after[0].after
    is_same_place = place == after[0].after or {place, after[0].after} <= set(_AGENTS)
    if not (is_same_place or (is_change and verb in lex.LIGHT_VERBS and after[0].is_name)):
        return False
    if new.clause.is_open and not is_exclusive:
        return False
    if not verb and not place:
        return _are_rival_complements(difference, before, after, is_change)
    if is_exclusive or (is_change and not _is_open(new)):
        return True
    if all(len({word.after for word in each}) > 1 for each in (before, after)):
        return False
    has_purpose = verb in lex.LIGHT_VERBS and any(w.after in ("for", "as") for w in new.shared)
    names_means = new.clause.is_passive and place in _MEANS
    return (verb, place) in _ONE_VALUED or (are_names and (names_means or has_purpose or not verb))


def _may_be_rivals(before: list[Word], after: list[Word], is_change: bool) -> bool:
    """Return whether two phrases may be values of one attribute, and are not cases of their own."""
    if not (0 < len(before) <= _LONGEST_VALUE and 0 < len(after) <= _LONGEST_VALUE):
        return False
    if any(word.after in lex.CONDITIONS or word.stem in lex.SETTINGS for word in (*before, *after)):
        return False
    if after[0].text.lower() in lex.LANGUAGES and not is_change:
        return False
    if any(word.after == "for" for word in (after if is_change else before + after)):
        return False
    kinds = {before[0].kind, after[0].kind} - {""}
    return len(kinds) < 2 or kinds <= rivals.SHAPES


def _are_rival_complements(
    difference: Difference, before: list[Word], after: list[Word], is_change: bool
) -> bool:
    """Return whether "X is A" and "X is B" exclude each other, as nouns do and adjectives not."""
    heads = [[w for w in each if w.phrase == each[0].phrase][-1] for each in (before, after)]
    if any(map(_is_adjective, heads)):
        return False
    if difference.old.clause.is_indefinite or difference.new.clause.is_indefinite:
        return is_change
    is_attribute = any(w.text.lower() in claims.ATTRIBUTES for w in difference.new.clause.subject)
    return is_change or is_attribute or all(w.is_name or w.text.endswith("s") for w in heads)


def _is_adjective(word: Word) -> bool:
    is_like_one = word.text in claims.ADJECTIVES or word.text.endswith(claims.ADJECTIVE_ENDINGS)
    return is_like_one and not word.is_name
