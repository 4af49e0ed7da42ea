"""Finding the mentions of scripts, such as `npm run lint` or `make docs`, that are gone."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from glia_workers.core.extract import roles
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.views.review.instructions.checkout import Checkout, name_of
from glia_workers.core.recall.views.review.instructions.history import History
from glia_workers.core.recall.views.review.instructions.manifests import FAMILIES, Family
from glia_workers.core.recall.views.review.instructions.mentions import Gone, Line, Mention
from glia_workers.core.text.decoding import decode

# "Make changes" and "just test it" are English, unless they are set as code or follow "run".
_ALSO_ENGLISH = re.compile(r"(?:make|just|task|rake|composer|yarn|pnpm) (?!run )")
_RUN = re.compile(r"(?i)\b(?:run|with|using|via):? $")
_CALLED_A_SCRIPT = re.compile(r"`(?P<name>\w[\w:-]*)` (?:npm )?(?:script|target|recipe|task)\b")
# An installed script is run by its name alone. A plain word there is mostly somebody else's tool.
_RUN_BY_NAME = re.compile(r"(?:`|^\s*(?:\$ )?)(?P<name>[a-z]\w*(?:[:-]\w+)+)(?=[ `]|$)")


def gone(lines: Sequence[Line], checkout: Checkout, history: History) -> Iterator[Gone]:
    """Yield each mention of a script that some file once defined and that none does now."""
    for family in FAMILIES:
        if mentioned := [each for line in lines for each in _mentions(line, family)]:
            yield from _gone_from(family, mentioned, checkout, history)


def _mentions(line: Line, family: Family) -> Iterator[tuple[str, Mention]]:
    """Yield the name of each script that a line may run, with the words that run it."""
    for found in family.command.finditer(line.text):
        mention = Mention(line, found[0], *found.span())
        if mention.is_code or _RUN.search(mention.before) or not _ALSO_ENGLISH.match(found[0]):
            yield found["name"], mention
    for found in _CALLED_A_SCRIPT.finditer(line.text):
        yield found["name"], Mention(line, found["name"], *found.span("name"))
    if family.noun == "script":
        for found in _RUN_BY_NAME.finditer(line.text):
            mention = Mention(line, found["name"], *found.span("name"))
            # In package.json, a script such as `lint-staged` is often named for the tool it runs.
            if mention.is_code and (":" in found["name"] or family.file.match("pyproject.toml")):
                yield found["name"], mention


def _gone_from(
    family: Family, mentioned: list[tuple[str, Mention]], checkout: Checkout, history: History
) -> Iterator[Gone]:
    texts = {path: checkout.text(path) for path in checkout.files if _defines(family, path)}
    now = {path: _read(family.scripts, text) for path, text in texts.items()}
    present = {name for names in now.values() for name in names or ()}
    present.update(name for text in texts.values() for name in _read(family.tools, text) or ())
    missing = [(name, mention) for name, mention in mentioned if name not in present]
    if not missing:
        return
    for version, data in history.contents(
        [v for v in history.versions if _defines(family, v.path)]
    ):
        if not any(name.encode() in data for name, _ in missing):
            continue
        if (patterns := now.get(version.path, set())) is None:
            continue  # the file cannot be read now, and may well have the script
        had = _read(family.scripts, decode(data) or "") or ()
        for name, mention in (each for each in missing if each[0] in had):
            is_by_pattern = any(fnmatchcase(name, each.replace("%", "*")) for each in patterns)
            if not is_by_pattern and not _is_elsewhere(name, mention, checkout):
                commit = history.removal(version, name)
                yield Gone(mention, f"the {family.noun} `{name}`", version.path, commit, name)
        missing = [each for each in missing if each[0] not in had]


def _is_elsewhere(name: str, mention: Mention, checkout: Checkout) -> bool:
    """Return whether a script that is named without its runner is now of another family."""
    return mention.written == name and any(
        name in (_read(family.scripts, checkout.text(path)) or ())
        for family in FAMILIES
        for path in checkout.files
        if _defines(family, path)
    )


def _defines(family: Family, path: str) -> bool:
    return bool(family.file.fullmatch(name_of(path))) and roles.role(path, "") != Role.GENERATED


def _read(reader: Callable[[str], Iterable[str]], text: str) -> set[str] | None:
    """Return the names in a file's text, or None if it is not valid."""
    try:
        return set(reader(text))
    except (ValueError, RecursionError):
        return None
