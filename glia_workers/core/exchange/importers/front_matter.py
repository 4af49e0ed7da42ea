"""Reading the fields at the top of a note.

They are seldom valid YAML (`globs: *.ts` is not), so they are read line by line, as text.
"""

import re

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.importers.document import fold

_FIELD = re.compile(r"""(\s*+)["']?([\w-]++)["']?[ \t]*+:(.*)""")
_QUOTED = re.compile(r"""(?:"((?:[^"\\]|\\.)*+)"|'((?:[^']|'')*+)')\s*+(?:#.*)?""")
_BLOCK_SIGNS = ("|", "|-", "|+", ">", ">-", ">+")  # the text is on the lines below
_ITEM = re.compile(
    r"(?:\{[^{}\n]*+\}|[^,\n])++"
)  # a comma inside a glob's braces separates nothing


def split(lines: list[str]) -> tuple[dict[str, str], int]:
    """Return a note's fields, and the index of the first line after them."""
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if lines[start].strip() != "---":
        return {}, 0
    rest = range(start + 1, len(lines))
    end = next((number for number in rest if lines[number].rstrip() in ("---", "...")), None)
    inside = [line for line in lines[start + 1 : end] if line.strip() and line[0] != "#"]
    if not inside or not _FIELD.fullmatch(inside[0]):
        return {}, 0  # a horizontal rule
    if end is None:
        raise InputError("the front matter is never closed; end it with a line of ---")
    return fields(inside), end + 1


def fields(lines: list[str]) -> dict[str, str]:
    """Return the text of each field by its folded key. Those under `metadata` count as fields."""
    found: dict[str, list[str]] = {}
    value: list[str] = []
    outer = ""
    for line in lines:
        field = _FIELD.fullmatch(line)
        if field and not field[1]:
            outer = fold(field[2])
            value = found[outer] = [field[3]]
        elif field and outer in ("", "metadata"):
            value = [field[3]]
            found.setdefault(fold(field[2]), value)
        else:
            value.append(line)
    return {key: _joined(value) for key, value in found.items()}


def text(value: str) -> str:
    """Return a field as one line, without the quotes around it."""
    line = " ".join(value.split())
    if quoted := _QUOTED.fullmatch(line):
        return re.sub(r'\\(["\\])', r"\1", quoted[1] or "") + (quoted[2] or "").replace("''", "'")
    return line


def items(value: str) -> list[str]:
    """Return the distinct items of a field, whether it has brackets, dashes or only commas."""
    listed = "\n".join(re.split(r"(?:^|\s)#\s", line)[0] for line in value.split("\n")).strip()
    if listed.startswith("[") and listed.endswith("]"):
        listed = listed[1:-1]
    found = (item.strip().removeprefix("- ").strip(" \t\"'") for item in _ITEM.findall(listed))
    return list(dict.fromkeys(filter(None, found)))


def _joined(lines: list[str]) -> str:
    """Join the lines of a value. YAML's words for nothing give an empty text."""
    first, *rest = (line.strip() for line in lines)
    value = "\n".join(rest if first in _BLOCK_SIGNS else [first, *rest]).strip()
    return "" if value in ("null", "~") else value
