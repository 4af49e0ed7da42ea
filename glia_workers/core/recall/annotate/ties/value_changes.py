"""The doubt that is cast when a literal of a fact's code has become another."""

from collections.abc import Iterator

from glia_workers.core.hdm import tokens
from glia_workers.core.model.doubt import Doubt
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import TiedPlace
from glia_workers.core.recall.annotate.ties import values
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.literals import is_duration
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings, settings_of

_STATED = 0.9  # the fact gives the old value
_SETTING = 0.6  # it names the setting, and speaks of a default, an amount or a switch
_NAMED, _OTHER = 0.25, 0.2  # it only names it, or not even that
_MOST_RIVALS = 2  # with more literals under one name, it is not clear which replaced the old one
_SETTINGS_READ = 8  # chunks, to find a setting that has moved to another file


def values_changed(
    old: TiedPlace, now: Surroundings | None, said: Mentions, code: Code
) -> Iterator[Doubt]:
    """Yield a finding for each of a place's literals that is no longer what it was."""
    for name, was in old.values.items():
        literals = list(dict.fromkeys(_literals_now(name, was, now, said, code)))
        if now and values.is_telling_number(was):
            moved = (new for each, new in now.values if each.isupper() and each not in old.values)
            if not name.isupper() and was in moved:  # into a constant
                continue
            literals = list(filter(values.is_telling_number, literals)) or literals
        if not 0 < len(literals) <= _MOST_RIVALS:
            continue
        if not any(_agrees(was, new, said) for new in literals):
            what = "the result" if name == "return" else f"`{name}`"
            yield Doubt(_weight(name, was, said), f"{what} was {was}, is {' or '.join(literals)}")


def values_held(old: TiedPlace, now: Surroundings, said: Mentions) -> list[str]:
    """Return the numbers and constants that a fact gives, if a place has them all by any name."""
    lists = {name for name, found in values.by_name(now.values).items() if len(found) > 1}
    stated = [
        was
        for name, was in old.values.items()
        if values.is_telling_number(was) or (name.isupper() and name not in lists)
        if was not in values.SWITCHES and values.is_stated(was, said)
    ]
    is_held = all(any(values.are_equal(was, new) for _, new in now.values) for was in stated)
    return stated if is_held else []


def _agrees(was: str, new: str, said: Mentions) -> bool:
    """Return whether a new value is the old one, or shows that the code has caught up with a fact.

    60 could be "an hour" too, but where 3600 stood it is more likely a minute.
    """
    is_converted = values.is_telling_number(new) and new not in said.numbers
    is_in_old_unit = is_converted and not is_duration(new) and values.is_stated(was, said)
    return values.are_equal(was, new) or (values.is_stated(new, said) and not is_in_old_unit)


def _literals_now(
    name: str, was: str, now: Surroundings | None, said: Mentions, code: Code
) -> list[str]:
    """Return what a name is given today, following it to a constant or to other settings."""
    nearby = now.values if now else []
    found = [value for each, value in nearby if each == name]
    if name in said.names:
        found += [value for *_, value in settings_of(name, code)]
    if not found and now and name in now.words:  # it may have been given a constant's name
        found = [value for each, value in nearby if each.lower().endswith(name.lower())]
    if not found and now:
        found = now.constant_given_to(name)
        found = found or [value for _, each, value in now.distant_values if each == name]
    parts = set(tokens.terms(" ".join(values.parts_of(name))))
    if not found and len(parts) > 1 and values.is_stated_number(name, was, said):
        settings = code.matching(parts, {Role.CONFIG: 1}, _SETTINGS_READ)
        anywhere = [*nearby, *(each for piece in settings for each in piece.reading.values)]
        found = [value for each, value in anywhere if parts.issubset(tokens.terms(each))]
    return found


def _weight(name: str, was: str, said: Mentions) -> float:
    share, is_switch = values.share_named(name, said), was in values.SWITCHES
    if values.is_stated(was, said) and not is_switch:
        return _STATED
    if (share and is_switch) or (share > 0.5 and (said.tells_a_setting or said.amounts)):
        return _SETTING
    return _NAMED if share >= 0.5 else _OTHER
