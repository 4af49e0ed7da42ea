"""Reading which decision records (ADRs, RFCs, PEPs) are superseded, and by which."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

_MARKUP = r"[ \t>*_|:#`\"'~.+-]{0,40}+"
_SUPERSEDED = "super[sc]eded|replaced|obsoleted"
# A status starts its line, or follows a label. So a sentence that merely has the word is none.
_STATUS = re.compile(
    rf"^{_MARKUP}(?P<label>status{_MARKUP})?(?:(?:accepted|deprecated)[,;\s~–-]++)?"
    r"(?P<this>this (?:adr|decision|record|rfc|proposal)(?: record)? (?:is|was|has been) )?"
    rf"(?:(?P<old>{_SUPERSEDED})|(?P<new>super[sc]edes|replaces|obsoletes))(?![a-z])(?P<rest>.*)",
    re.IGNORECASE | re.MULTILINE,
)
_UNDER_A_LABEL = re.compile(r"\bstatus\W*+(?:(?:accepted|deprecated)\W*+)?\Z", re.IGNORECASE)
_RECORD_PATH = re.compile(
    r"(?:^|[/_-])(?:adr|rfc|pep|decision|proposal)|(?:^|/)\d{1,5}[-_]\D", re.IGNORECASE
)
_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:md|markdown|mdx|rst|adoc|txt)\b")
_NUMBER = re.compile(r"(?<![\d.])(?<!\d-)\d{1,5}(?!\d|[-.]\d)")  # and not a part of a date
_LONGEST_LINE = 400  # characters of a status that are read


def superseded(
    passages: Iterable[tuple[str, str]], siblings: Callable[[str], Sequence[str]]
) -> dict[str, str | None]:
    """Return the path of each superseded record, with its successor's if that can be found.

    `passages` are paths with some of their text, and `siblings` gives the paths in a folder.
    Either record may say it: "Status: superseded by ADR-7", or "Supersedes ADR-3".
    """
    found: dict[str, str | None] = {}
    for path, text in passages:
        for status in _statuses(path, text):
            rest = status["rest"][:_LONGEST_LINE]
            named = list(_named(path, rest, siblings(posixpath.dirname(path))))
            if status["new"]:
                is_partial = re.search(r"\b(?:part\w*|sections?)\b", rest, re.IGNORECASE)
                found |= {old: found.get(old) or path for old in named if not is_partial}
            elif named or not re.match(
                rf"{_MARKUP}by(?![a-z]){_MARKUP}(?:\W*$|n/?a|none|null|[\[<{{])",
                rest,
                re.IGNORECASE,
            ):
                found[path] = named[0] if named else found.get(path)
    return found


def _statuses(path: str, text: str) -> Iterator[re.Match[str]]:
    """Yield the lines of a passage that say what its record supersedes or is superseded by."""
    is_record = bool(_RECORD_PATH.search(path))
    for status in _STATUS.finditer(text):
        word = "old" if status["old"] else "new"
        start = status.start(word)
        is_labelled = status["this"] or _UNDER_A_LABEL.search(
            status.string[max(start - 80, 0) : start]
        )
        is_field = re.match(r"(?:[-_ ]by)?[*_]*:", status["rest"], re.IGNORECASE)
        if is_labelled or (is_record and (is_field or status[word].startswith("Super"))):
            yield status


def _named(path: str, text: str, siblings: Sequence[str]) -> Iterator[str]:
    """Yield the other records of a folder that a text names, by their files or else by number."""
    files = {posixpath.basename(name) for name in _FILE.findall(text)}
    others = [each for each in siblings if each != path]
    if linked := [each for each in others if posixpath.basename(each) in files]:
        yield from linked
        return
    # Numbers count only up to where a title or a reason starts, as in "ADR-7: Use Postgres 16".
    listed = re.split(r"(?<=\d)[\]):.]*\s+(?!and\b|&)|\b(?:in|on|since|because)\b", text)[0]
    for number in _NUMBER.findall(listed):
        for each in others:
            own = re.search(r"\d+", posixpath.basename(each))
            if own and own[0].lstrip("0") == number.lstrip("0"):
                yield each
