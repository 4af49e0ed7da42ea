"""What the lines of an instruction file mention: names from code, paths and commands.

This errs towards finding too much. Only history can show that a mention was ever ours.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

_LONGEST_LINE = 2000  # characters that are read of one line
_MOST_LINES = 5000  # of one file; no agent is given more
_FENCE = re.compile(r"\s*(?:```|~~~)")
_SPAN = re.compile(r"`([^`]+)`")
_URL = re.compile(r"\[[^][]*+\]\([a-z]++://[^\s)]*|\b[a-z]++://[^\s)`]*")  # with a link's text
_PATH = re.compile(r"(?<![\w./~$*{}<>\\-])(?:@(?=[\w.]))?([\w./*@%+-]++)")
_EMPHASIS = re.compile(r"^(\*{1,2})([^*]+)\1$")
_HAS_SUFFIX = re.compile(r"\.[A-Za-z][\w-]*$|^[A-Z]\w*file$")
_NAME = re.compile(r"(?<![\w/.-])[^\W\d]\w*+(?:(?:\.|::|#)[^\W\d]\w*+)*+(?![/-]\w|/)")
_SHAPED = re.compile(r"[^\W_]_+[^\W_]|^_\w|^[a-z]+[A-Z][a-z]|^(?:[A-Z][a-z0-9]+){2,}$")
_BRANDS = re.compile(r"Git[A-Z]\w+|\w+Script|OpenApi|PyTorch|PyCharm|PowerShell|WebSockets?")
_CALLED_CODE = r"function|method|class|helper|decorator|fixture|hook|constant|property|macro"
_IS_CALLED_CODE = re.compile(rf"`? (?:{_CALLED_CODE})\b")
_WAS_CALLED_CODE = re.compile(rf"(?:\b(?:{_CALLED_CODE}) `?|@)$")
# A line that says that something is gone is right, and stays so.
_GONE = r"removed|deleted|dropped|renamed|replaced|retired|superseded"
_IS_SAID_GONE = re.compile(
    rf"(?i)[`*()/]* (?:\w+ )?(?:(?:was|were|has been|have been) (?:{_GONE}|moved)|(?:is|are) gone"
    r"|no longer exists?|does(?: not|n['’]t) exist)\b"
)
_WAS_SAID_GONE = re.compile(
    rf"(?i)\b(?:formerly|previously|used to be|there is no|(?:we|have|has) (?:{_GONE})"
    r"|(?:renamed|moved|migrated|switched) from|replace[sd] the (?:old|former)|the former"
    r"|the removed)(?: the| an?| old| called| named| in)* [`*]*$"
)
_SHUNS = re.compile(r"(?i)\b(?:never|not|don['’]t|avoid|instead of|rather than)\b")
_CONTEXT = 60  # characters before a mention in which those phrases are looked for


class Line(NamedTuple):
    """One line of an instruction file."""

    file: str
    number: int
    text: str
    is_code: bool  # whether it is inside a fence

    @property
    def folder(self) -> str:
        """The folder that the file gives instructions for, which is above any `.cursor/rules`."""
        return re.sub(r"(^|/)\.[^/]+(/.*)?$", "", self.file.rpartition("/")[0])


class Mention(NamedTuple):
    """Some words of a line, and where they start and end."""

    line: Line
    written: str
    start: int
    end: int

    @property
    def is_code(self) -> bool:
        """Whether it is in backticks or in a fence."""
        return self.line.is_code or self.line.text.count("`", 0, self.start) % 2 == 1

    @property
    def is_said_to_be_gone(self) -> bool:
        after = _IS_SAID_GONE.match(self.line.text, self.end)
        return bool(after or _WAS_SAID_GONE.search(self.before))

    @property
    def is_shunned(self) -> bool:
        """Whether its sentence advises against it."""
        return bool(_SHUNS.search(re.split(r"[.;] ", self.line.text[: self.start])[-1]))

    @property
    def is_called_code(self) -> bool:
        """Whether it is called with brackets, or the line says that it is a function or such."""
        text = self.line.text
        is_named = _IS_CALLED_CODE.match(text, self.end) or _WAS_CALLED_CODE.search(self.before)
        return text.startswith("(", self.end) or (self.is_code and bool(is_named))

    @property
    def before(self) -> str:
        return self.line.text[max(self.start - _CONTEXT, 0) : self.start]


class Gone(NamedTuple):
    """A mention of something that the repository had and has no more."""

    mention: Mention
    what: str  # such as "the script `lint`"
    path: str  # where it was
    commit: str | None  # that removed it, or None if that is not committed
    word: str | None = None  # that has left the file, if the file itself is not what is gone
    now: str | None = None  # where it has moved


def lines_of(file: str, text: str) -> Iterator[Line]:
    """Yield the lines of a file that say something."""
    is_code = False
    for number, written in enumerate(text.split("\n", _MOST_LINES)[:_MOST_LINES], 1):
        if _FENCE.match(written):
            is_code = not is_code
        elif written.strip():
            yield Line(file, number, written[:_LONGEST_LINE], is_code)


def paths(line: Line) -> Iterator[Mention]:
    """Yield what may be a path. Of a glob, that is the folder before its first wildcard."""
    for found in _PATH.finditer(_without_urls(line)):
        written = _EMPHASIS.sub(r"\2", unquote(found[1].rstrip(".")))
        if "*" in written:
            written = written[: written.rfind("/", 0, written.index("*")) + 1]
        if "/" in written or _HAS_SUFFIX.search(written):
            yield Mention(line, written, found.start(1), found.end(1))


def names(line: Line) -> Iterator[Mention]:
    """Yield what is written as a definition's name is, perhaps after its class or its module."""
    whole = set(_SPAN.findall(line.text))
    for found in _NAME.finditer(_without_urls(line)):
        mention, parts = Mention(line, found[0], *found.span()), parts_of(found[0])
        is_shaped = any(map(is_shaped_as_code, parts))
        is_set_off = found[0] in whole and (len(parts) > 1 or found[0][0].isupper())
        if is_shaped or is_set_off or mention.is_called_code:
            yield mention


def parts_of(name: str) -> list[str]:
    """Split a name such as `Router.add` or `Router::add`."""
    return re.split(r"\.|::|#", name)


def is_shaped_as_code(word: str) -> bool:
    """Return whether a word has underscores or inner capitals, and so is no ordinary word."""
    return bool(_SHAPED.search(word)) and not _BRANDS.fullmatch(word)


def _without_urls(line: Line) -> str:
    return _URL.sub(lambda url: " " * len(url[0]), line.text)
