"""Whether a newer statement ends what an older one says: by giving it up, or by denying it."""

from glia_workers.core.cognition.updates import amounts
from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates.difference import Difference, is_among, is_light, of_words
from glia_workers.core.cognition.updates.retirements import Reach
from glia_workers.core.cognition.updates.statement import Retired, Statement
from glia_workers.core.cognition.updates.words import REST, SUBJECT, VERB, Word

_REQUIRE = lex.stem("require")
_WHOLE_CLAIM = 3  # words: so many say something of a thing, where fewer may only name it


def gives_up(old: Statement, new: Statement, retired: Retired) -> bool:
    """Return whether an older sentence still relies on what a newer one has given up."""
    mentions = _mentions(old, retired, new)
    successors = [w for w in retired.new if (w.is_name or w.amount) and not _has(retired.old, w)]
    if not mentions or (successors and all(_has(old.words, word) for word in successors)):
        return False  # it knows nothing of it, or knows of both
    is_name = any(word.is_name for word in retired.old)
    if retired.reach == Reach.GONE and is_name:
        return True
    named = [*retired.old, *retired.new]
    topics = of_words(*([w for w in each.words if not _has(named, w)] for each in (old, new)))
    if topics.has_other_case or topics.has_other_qualifier:
        return False
    if retired.reach == Reach.CONTRAST or not is_name:
        return _is_on_the_same_topic(topics, mentions, retired)
    if topics.shared:
        return any(word.part != VERB for word in topics.old.shared) or not topics.has_other_subject
    # With no topic in common, one of the two must name none. A product's own job is none, as
    # "search" is none in "Search runs on Solr".
    job = lex.stems(" ".join(word.kind for word in mentions))
    return all(word.stem in job for word in topics.old.nouns) or all(
        word.is_name and word.part != SUBJECT and word.after in ("", "to", "for", "with")
        for word in topics.new.nouns
    )


def _is_on_the_same_topic(topics: Difference, mentions: list[Word], retired: Retired) -> bool:
    """Return whether a sentence has little more to say than that it uses what is given up.

    That is needed if the thing has no name, or is only said not to be used, since an unrelated
    sentence may well mention it too.
    """
    old, new = topics.old, topics.new
    is_contrast = retired.reach == Reach.CONTRAST
    if "condition" in old.cases or (is_contrast and any(w.part == SUBJECT for w in mentions)):
        return False
    if topics.shared:
        is_close = len(old.nouns) <= topics.shared + (not is_contrast)
        return is_close and not (
            is_contrast and (topics.has_other_subject or len(topics.verbs) > 1)
        )
    if is_contrast or mentions[0].amount:
        return not old.nouns and not old.verbs and not mentions[0].amount
    if len(mentions) >= _WHOLE_CLAIM and not old.nouns and not new.limits(new.nouns):
        return True  # all that it says is given up
    if _REQUIRE in old.clause.stems and not new.clause.subject and len(new.nouns) < 2:
        return True  # "We no longer take a deposit at sign-up" ends "Riders must pay a deposit"
    return len(old.nouns) <= 2 and all(word.is_name and word.part == REST for word in new.nouns)


def _mentions(old: Statement, retired: Retired, new: Statement) -> list[Word]:
    """Return the words by which a sentence affirms a thing: its names, or else all of its words."""
    meant = [
        word for word in retired.old if not is_light(word) and word.text not in ("old", "legacy")
    ]
    if retired.reach == Reach.CONTRAST and meant[1:] and meant[-1].stem in lex.ATTRIBUTE_NOUNS:
        meant.pop()  # "instead of by file size" may be said of "the largest file"
    names = [word for word in meant if word.is_name or word.amount]
    # That "the Vault dashboard" is gone says nothing of Vault.
    if names and (
        retired.reach != Reach.GONE or meant[-1] in names or meant[-1].stem in lex.STAND_INS
    ):
        meant = names
    if all(_has(new.words, word) for word in meant):
        return []  # it is still in use
    for clause in old.clauses:
        if not clause.is_denied and all(_has(clause.words, word) for word in meant):
            found = [word for word in clause.words if _has(meant, word)]
            phrases = {word.phrase for word in found}
            if max(phrases) - min(phrases) <= len(meant):  # they stand together
                return found
    return []


def _has(words: list[Word], wanted: Word) -> bool:
    if wanted.amount:
        return any(word.amount and amounts.agree(word, wanted) for word in words)
    return is_among(wanted, frozenset(word.stem for word in words))


def denies(difference: Difference, tells_change: bool) -> bool:
    """Return whether one clause denies what the other affirms, and not just a case of it."""
    old, new = difference.old, difference.new
    denial, affirmation = (new, old) if new.clause.is_denied else (old, new)
    if not difference.shared or (difference.shared < 2 and affirmation.nouns):
        return False
    if not denial.clause.is_sentence:
        return False  # "No way!"
    if len(affirmation.nouns) > difference.shared or "condition" in affirmation.cases:
        return False  # it says much more, or holds only in some case
    if (
        difference.has_other_subject
        or difference.has_swapped_roles
        or difference.has_other_qualifier
    ):
        return False
    if affirmation.qualifiers(affirmation.own_subject) and (affirmation is new or not tells_change):
        return False
    harmless = lex.ATTRIBUTE_NOUNS | lex.EXISTING if denial is new else lex.ATTRIBUTE_NOUNS
    if unmatched := [word for word in denial.own if word.is_name or word.stem not in harmless]:
        # "Pickers no longer need approval" also ends "Approval is needed", though it says more.
        is_covered = not affirmation.nouns and not difference.verbs and difference.shared >= 2
        said = [word for word in unmatched if word.text not in ("make", "do", "get")]
        is_aside = all(word.part == SUBJECT for word in said)
        return tells_change and is_covered and is_aside and not denial.is_narrowed_by(said)
    subjects = [{word.stem for word in side.clause.subject} for side in (old, new)]
    is_turned = old.clause.is_passive != new.clause.is_passive or denial.clause.verb in lex.EXISTING
    if all(subjects) and not subjects[0] & subjects[1] and not is_turned:
        return False
    if affirmation.verbs and all(word.part == SUBJECT for word in denial.shared):
        return False  # they agree only in what they are about
    return tells_change or affirmation is old or not affirmation.is_narrowed_by(affirmation.nouns)


def does_without(difference: Difference) -> bool:
    """Return whether a newer clause says that a thing works without what an older one needs."""
    old, new = difference.old, difference.new
    missed = [word for word in new.clause.words if word.after == "without"]
    is_needed = any(word.stem == _REQUIRE and word.part != SUBJECT for word in old.own)
    if not is_needed or not missed or any(word in new.nouns for word in missed):
        return False
    if "condition" in old.cases and new.nouns:
        return False  # it is needed in one case, and the newer speaks of another
    is_same_thing = old.clause.subject and old.clause.subject[-1] in old.shared
    works = new.clause.is_open or not new.clause.verb or new.clause.verb in lex.LIGHT_VERBS
    return bool(is_same_thing) and works and not (new.cases or new.qualifiers(new.nouns))
