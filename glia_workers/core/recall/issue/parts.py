"""Reading a pasted issue by its parts: title, prose, code, traceback and error messages.

Templates and lists of versions, which say nothing about where the fault is, are left out.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_FEWEST_WORDS = 20  # in an issue that has no traceback
_LONGEST_TITLE = 200  # characters
_LONGEST_LINE = 2000  # the rest of a line is data, and would only slow the patterns

_INNERMOST_LAST = "most recent call last"  # only Python prints its frames in this order
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FENCE = re.compile(r"\s*(```|~~~|\{\{\{|\}\}\})[^`]*$")
_PROMPT = re.compile(r"\s*(>>>|\.\.\.:?|In \[\d*\]:|\$)(?=\s|$)")
_INDENTED = re.compile(r"(\t| {4})\s*+(?![-*+] )")
_FILE = r"(?<![\w.@~+/\\-])(?P<path>[\w.@~+/\\-]+\.[a-zA-Z]{1,5})"
_FRAMES = tuple(
    re.compile(pattern)
    for pattern in (
        r'File "(?P<path>[^"]+)", line (?P<line>\d+)(?:, in (?P<name>[\w.]+))?',  # Python
        r"\bat (?:async |new )?(?P<name>[\w.$<>/]+)(?: \[as \w+\])? ?"  # JavaScript and the JVM
        r"\((?P<path>[^()]*?\.\w+):(?P<line>\d+)",
        # pytest, IPython, Ruby, Go, Rust, PHP and C#, a compiler's message, or a link to a line
        _FILE + r"(?::|#L|\(|:line )(?P<line>\d+)(?:[:,)]+ ?in [`']?(?P<name>[\w.#]+))?",
        _FILE + r" in (?P<name>[\w.]+)\(",  # older IPython
    )
)
_ERROR = re.compile(
    r"(?:Error|Exception|Warning|\b(?:ERROR|WARNING|FATAL|error|warning|panic))"
    r"(?: ?\[\w+\])?: (?P<message>.+)"
)
_HEADING = re.compile(r"\s*(#{1,6} .{,50}|\*\*[^*]{,50}\*\*:?|Description)\s*$")
_CHECKBOX = re.compile(r"\s*[-*] \[[ xX]\]")
_VERSION = re.compile(r"\d\.\d")
_ABOUT_VERSIONS = re.compile(r"version|platform|plugins:|python|\bos\b", re.IGNORECASE)
_LISTED_VERSION = re.compile(r"\W*+[\w.@/-]++[\s:=@^~\"]++v?\d++\.\d\S*+(\s++\S++){,2}\s*$")
_MOST_BESIDE_A_VERSION = 8  # words in a line that only reports a version
_LINK = re.compile(r"https?://\S+|<link>")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s")


class Frame(NamedTuple):
    """A place in a file that a traceback, a compiler or a link points to."""

    path: str  # as written, with forward slashes
    line: int  # 0 if it is not given
    name: str  # the last part of the function's name, or "" if it is not given


@dataclass(slots=True)
class Issue:
    """The parts of an issue. All but the title are lists of lines."""

    title: str
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # snippets, commands and their output
    errors: list[str] = field(default_factory=list)  # the messages, without their kinds
    frames: list[Frame] = field(default_factory=list)  # the innermost last


def read(text: str) -> Issue | None:
    """Return the parts of a text, or None if it is too short to be an issue."""
    lines = [line[:_LONGEST_LINE] for line in _COMMENT.sub("", text).strip().splitlines()]
    if not lines:
        return None
    issue = Issue(_take_title(lines))
    is_fenced = False
    for line in lines:
        if _FENCE.match(line):
            is_fenced = not is_fenced
        elif line.strip() and _INNERMOST_LAST not in line:
            _file_line(issue, line, is_fenced=is_fenced)
    if _INNERMOST_LAST not in text and not any(f.path.endswith(".py") for f in issue.frames):
        issue.frames.reverse()
    return issue if issue.frames or len(text.split()) >= _FEWEST_WORDS else None


def _take_title(lines: list[str]) -> str:
    """Remove the first line or sentence from the lines and return it, unless it is code."""
    first = lines[0]
    if _FENCE.match(first) or _PROMPT.match(first) or first.startswith("Traceback"):
        return ""
    title, *rest = [first] if len(first) <= _LONGEST_TITLE else _SENTENCE_END.split(first, 1)
    if not _ERROR.search(title) and not _frame(title):
        lines[:1] = rest
    return title


def _file_line(issue: Issue, line: str, *, is_fenced: bool) -> None:
    """Add a line to the part that it belongs to, if any."""
    is_code = is_fenced or bool(_PROMPT.match(line) or _INDENTED.match(line))
    if frame := _frame(line):
        issue.frames.append(frame)
        if is_code or line.lstrip().startswith(("File ", "at ")):
            return
    if error := _ERROR.search(line):
        issue.errors.append(error["message"])
    elif _reports_a_version(line) or (not is_fenced and _is_template(line)):
        return
    (issue.code if is_code else issue.prose).append(_LINK.sub(" ", line))


def _frame(line: str) -> Frame | None:
    found = next(filter(None, (pattern.search(line) for pattern in _FRAMES)), None)
    if found is None:
        return None
    given = found.groupdict()
    name = re.split(r"[.#]", given["name"] or "")[-1]
    return Frame(given["path"].replace("\\", "/"), int((given.get("line") or "0")[:9]), name)


def _is_template(line: str) -> bool:
    return bool(_HEADING.match(line) or _CHECKBOX.match(line)) or "_No response_" in line


def _reports_a_version(line: str) -> bool:
    if "__version__" in line:
        return True
    if not _VERSION.search(line):
        return False
    is_short = len(line.split()) <= _MOST_BESIDE_A_VERSION or " -- " in line or " | " in line
    return bool(_LISTED_VERSION.match(line) or (is_short and _ABOUT_VERSIONS.search(line)))
