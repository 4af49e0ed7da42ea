"""The packages, tools and images that a project declares, and those of them that a fact names.

Their names are often plain words ("We use Jest"), which nothing else would take for code.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain

from glia_workers.core.hdm import tokens
from glia_workers.core.model.doubt import Doubt
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.mentions import NUMBER, Mentions

_DROPPED = 0.85
_LEFT_OVER, _STILL_USED = 0.6, 0.35  # if tests or settings still have its name, or the source does
_OTHER_VERSION = 0.9
_MOST_MANIFESTS, _MOST_NAMED = 16, 4
_NAME, _SPEC = r"([A-Za-z][\w.-]*+)", r"[~^<>=!]*+ ?\d[\w.,<>=!*]{0,30}+"
_REQUIREMENT = rf"{_NAME}(?:\[[\w,-]*+\])? ?((?=[~<>=!]){_SPEC})?"
_IMAGE = rf"(?:[\w.-]++/)*+{_NAME}(?::([\w.-]{{1,30}}))?"
# For each kind of file, patterns that give a name and then a version, which may be empty.
_DECLARATIONS = {
    r"(package|composer)\.json": [  # `@angular/core` is Angular, and not "core"
        rf'"@?{_NAME}(?:/[\w.-]++)?": *+"({_SPEC}|\*|latest)',
        rf'/([a-z]++-[\w-]++)": *+"({_SPEC})',
        rf'"packageManager": *+"{_NAME}@({_SPEC})',
    ],
    r"requirements[\w.-]*\.(txt|in)": [rf"^{_REQUIREMENT}"],
    r"pyproject\.toml|Cargo\.toml|Pipfile|setup\.cfg": [
        rf"(?:^|[\[,])[ \t]*+[\"']{_REQUIREMENT}[\"'; ]",
        rf'^{_NAME} = (?:\{{ ?version = )?"({_SPEC}|\*)',
        r"^\[tool[.:]([\w-]++)()",
    ],
    r"Gemfile": [rf"^[ \t]*+gem [\"']{_NAME}[\"'](?:, [\"']({_SPEC}))?"],
    r"go\.mod": [r"^(go) (\d\S*)", rf"/{_NAME}(?:/v\d++)? v(\d[\d.]*+)"],
    r"pom\.xml": [rf"<artifactId>{_NAME}</artifactId>(?:\s*+<version>({_SPEC}))?"],
    r"build\.gradle(\.kts)?": [rf"[\"'][\w.-]++:{_NAME}(?::({_SPEC}))?[\"']"],
    r"(docker-)?compose[\w.-]*\.ya?ml": [rf"\bimage: [\"']?{_IMAGE}"],
    r"\.nvmrc|\.(node|python|ruby)-version": [r"\A\.(\w++)\S*+\s++v?(\d[\d.]*+)"],
    r"Dockerfile": [rf"^FROM {_IMAGE}", rf'^(?:CMD|ENTRYPOINT) (?:\[ ?")?{_NAME}()'],
}
MANIFEST = re.compile(rf"(?:^|/)(?:{'|'.join(_DECLARATIONS)})$")
# Words that lead to those files in the index.
_IN_THEIR_PATHS = (
    "package composer requirements pyproject cargo pipfile setup gemfile mod pom gradle compose "
    "dockerfile nvmrc version"
)
_NO_DEPENDENCY = {"version", "edition", "types"}
_WORD = re.compile(r"[A-Za-z]\w*+(?:-\w++)*+")
_LONGER_FORM = re.compile(r"(?<=\w{4})(?:ql|db|js)$")  # PostgreSQL, MongoDB and NodeJS
# What tells the package `requests` from "requests are retried".
_BEFORE = re.compile(r"(?i)(?:\b(?:us(?:e[sd]?|ing)|with|on|by|via|through|is|run|to) |[`/])$")
_AFTER = re.compile(r" (?:v?\d|(?:library|package|gem|crate|module|framework)\b)")
_AFTER_THE_FIRST = re.compile(r" (?:is|runs|handles|does|for)\b")
_VERSION = re.compile(r"(?:\.js)?`?(?:[ @:=><~^]++[a-z]++){0,3}?[ @:=><~^]++v?(\d++(?:\.\d++)*+)")


def named_by(said: Mentions, code: Code) -> tuple[dict[str, str], list[str]]:
    """Return the words of a fact that are dependencies, each with its version, and their files."""
    words = [word for word in _WORD.finditer(said.text) if _is_a_name(word, said)]
    declared = _declared(code) if words else {}
    found: dict[str, str] = {}
    files: list[str] = []
    for word in words:
        if (versions := _versions(word[0], declared)) and len(found) < _MOST_NAMED:
            stated = _VERSION.match(said.text, word.end())
            fitting = (each for each in versions.values() if stated and _fits(stated[1], each))
            found[word[0]] = found.get(word[0]) or next(fitting, "")
            files += versions
    return found, files


def dependencies_changed(named: Mapping[str, str], said: Mentions, code: Code) -> Iterator[Doubt]:
    """Yield a finding for each dependency that is gone, or has left the version in the fact."""
    declared = _declared(code) if named else {}
    for word, was in named.items():
        if not _versions(word, declared):  # it may be in a file that no scan has seen yet
            code.look_harder_for(_LONGER_FORM.sub("", word.lower()))
            declared = _declared(code)
        if not (versions := _versions(word, declared)):
            if piece := next(chain(code.holding(word.lower()), code.holding(word)), None):
                value = _STILL_USED if piece.role == Role.SOURCE else _LEFT_OVER
                yield Doubt(value, f"`{word}` is no longer a dependency")
            else:
                yield Doubt(_DROPPED, f"`{word}` is no longer in the code")
        elif was and (now := list(filter(NUMBER.search, versions.values()))):
            stated = [number for number in said.numbers if _fits(number, was)]
            if not any(_fits(number, each) for number in stated for each in now):
                yield Doubt(_OTHER_VERSION, f"`{word}` was {was}, is {now[0]}")


def _is_a_name(word: re.Match[str], said: Mentions) -> bool:
    """Return whether a word stands in a fact as a name does, and is not advised against."""
    before = said.text[max(word.start() - 12, 0) : word.start()]
    is_first = before.rstrip()[-1:] in ".!?"
    stands_out = _AFTER_THE_FIRST.match(said.text, word.end()) if is_first else word[0][0].isupper()
    if not (stands_out or _BEFORE.search(before) or _AFTER.match(said.text, word.end())):
        return False
    return not said.shunned.issuperset(tokens.terms(word[0]))


def _fits(stated: str, version: str) -> bool:
    """Return whether "17" or "17.0" is the version that `^17.0.2` or `17-alpine` asks for."""
    first = NUMBER.search(version)
    return bool(first and f"{first[1]}.0.0.".startswith(f"{stated}."))


def _versions(word: str, declared: Mapping[str, dict[str, str]]) -> dict[str, str]:
    name = word.lower().replace("_", "-")
    return declared.get(name) or declared.get(_LONGER_FORM.sub("", name), {})


def _declared(code: Code) -> dict[str, dict[str, str]]:
    """Return the version of each dependency, by its name and then by the file that declares it."""
    found: dict[str, dict[str, str]] = {}
    for path in code.paths_like(MANIFEST, _IN_THEIR_PATHS)[:_MOST_MANIFESTS]:
        text = "\n".join(piece.reading.code for piece in code.place(path, "", is_whole=True))
        for name, version in _declared_in(path.rpartition("/")[2], text).items():
            found.setdefault(name, {})[path] = version
    return found


@lru_cache(4 * _MOST_MANIFESTS)
def _declared_in(file_name: str, text: str) -> dict[str, str]:
    patterns = next(each for kind, each in _DECLARATIONS.items() if re.fullmatch(kind, file_name))
    if file_name.startswith("."):  # which has a version only, and the tool in its name
        text = f"{file_name.replace('nvmrc', 'node')}\n{text}"
    found: dict[str, str] = {}
    for pattern in patterns:
        for written, version in re.findall(pattern, text, re.M):
            if (name := written.lower().replace("_", "-")) not in _NO_DEPENDENCY:
                found[name] = found.get(name) or version
    return found
