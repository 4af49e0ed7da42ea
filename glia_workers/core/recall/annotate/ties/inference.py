"""Tying a fact to the code that it names or describes, as that code is when the fact is stated."""

from collections.abc import Iterable
from itertools import islice

from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import Tie, TiedPlace, statement_of
from glia_workers.core.recall.annotate.ties import dependencies, values
from glia_workers.core.recall.annotate.ties.choosing import Choice, places_for
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings, settings_of
from glia_workers.core.recall.annotate.ties.versions import version_of

_MOST_VALUES = 5  # kept of one place
_HOLDERS = 4  # chunks that are read for each of a fact's names
_WORDS_OF_A_MESSAGE = 3  # a text this long is for people, and is often reworded


def tie(content: str, about: str | None, code: Code) -> Tie:
    """Return what a fact and the code have in common. The tie is empty for a general fact."""
    said = Mentions(content)
    paths = [found[0] for each in said.paths if len(found := code.paths_ending(each)) == 1]
    holders = {name: list(islice(code.holding(name), _HOLDERS)) for name in said.names}
    holders = {name: pieces for name, pieces in holders.items() if pieces}
    places: list[TiedPlace] = []
    files = []
    for choice in places_for(said, about, holders, paths, code):
        if pieces := code.place(choice.path, choice.symbol, is_whole=choice.is_whole):
            around = Surroundings(pieces, code)
            settings = [] if places else [s for name in holders for s in settings_of(name, code)]
            if said.amounts and not any(values.is_stated(v, said) for _, v in around.values):
                settings += [s for s in around.distant_values if values.is_stated(s[2], said)]
            places.append(_observed(choice, around, said, [each[1:] for each in settings]))
            files += [*around.files, *(path for path, *_ in settings)]
    files += [pieces[0].path for pieces in holders.values()]
    packages, manifests = dependencies.named_by(said, code)
    files += manifests
    watched = tuple(dict.fromkeys(files))
    names = {name: pieces[0].role == Role.SOURCE for name, pieces in holders.items()}
    digest = version_of(watched, code.files)
    return Tie(statement_of(content), digest, watched, tuple(places), names, tuple(paths), packages)


def _observed(
    choice: Choice, around: Surroundings, said: Mentions, more: Iterable[tuple[str, str]]
) -> TiedPlace:
    """Write down what a place has in common with a fact. `more` are values from elsewhere."""
    own = tuple(term for term in said.terms if around.has_lasting(term, nearby=False))
    elsewhere = (term for term in said.terms if term not in around.own)
    near = tuple(term for term in elsewhere if around.has_lasting(term, nearby=True))
    local = tuple(term for term in said.terms if term not in own + near and around.has(term))
    kept = _values_to_keep([*around.values, *more], said, is_about=choice.weight == 1)
    return TiedPlace(*choice, around.shape, around.sample, own, near, local, kept)


def _values_to_keep(
    found: Iterable[tuple[str, str]], said: Mentions, *, is_about: bool
) -> dict[str, str]:
    """Choose the literals that a fact states or names, and the numbers of the code it is about."""
    kept: list[tuple[float, int, str, str]] = []
    for name, literals in values.by_name(found).items():
        stated = [literal for literal in literals if values.is_stated(literal, said)]
        share = values.share_named(name, said)
        is_number = any(map(values.is_telling_number, stated or literals[:1]))
        is_constant = name.isupper() or any(values.is_verbatim(each, said) for each in stated)
        is_plain = len(literals) == 1 and literals[0].count(" ") < _WORDS_OF_A_MESSAGE
        is_wanted = share >= 0.5 or (is_about and is_number)
        if (stated and (share or is_number or is_constant)) or (is_plain and is_wanted):
            kept.append((-share - bool(stated), len(kept), name, (stated or literals)[0]))
    return {name: literal for *_, name, literal in sorted(kept)[:_MOST_VALUES]}
