"""Editing JSON in place, so that comments, trailing commas and layout stay as their owner had them.

Every function raises ValueError, with a line number, for text that is not JSON with comments.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = Sequence[str | int]

_BLANK = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)  # white space and comments
_SCALAR = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|[-+.\w]+')


@dataclass(slots=True)
class _Node:
    """A parsed JSON value, with its positions in the text."""

    start: int
    end: int = 0
    value: Any = None
    children: dict[str | int, "_Node"] = field(default_factory=dict)
    member: int = 0  # where its key starts or, in a list, where the value does
    comma: int | None = None  # where the comma after it is, if it has one


def get(text: str, keys: Keys) -> Any:
    """Return the value at these keys, or None if there is none."""
    found = _descend(text, keys)
    return found[-1].value if len(found) > len(keys) else None


def put(text: str, keys: Keys, value: object) -> str:
    """Set a value, making the objects on the way to it. An index past a list's end appends."""
    if _skip(text, 0) == len(text):
        needs_new_line = text.strip() and not text.endswith("\n")  # after a comment
        text += "\n{}\n" if needs_new_line else "{}\n"
    found = _descend(text, keys)
    node, missing = found[-1], keys[len(found) - 1 :]
    if not missing or node.value is None:
        written = _dump(text, _nested(missing, value), _indent(text, node.member))
        return text[: node.start] + written + text[node.end :]
    is_list = isinstance(missing[0], int)
    if not isinstance(node.value, list if is_list else dict):
        raise _fault(text, node.start, "a list" if is_list else "an object")
    label = "" if is_list else f"{json.dumps(missing[0])}: "
    last = max(node.children.values(), key=lambda child: child.start, default=None)
    outer = _indent(text, node.start)
    inner = _indent(text, last.member) if last else outer + _indent_step(text)
    member = label + _dump(text, _nested(missing[1:], value), inner)
    at = len(text[: node.end - 1].rstrip())
    added = f"\n{inner}{member}"
    if last is None:
        line_break = "" if "\n" in text[at : node.end] else f"\n{outer}"
        return text[:at] + added + line_break + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{added},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{added}{text[at:]}"


def delete(text: str, keys: Keys) -> str:
    """Remove a value, and each object or list around it that is then blank."""
    found = _descend(text, keys)
    if len(found) <= len(keys):
        return text
    parent, node = found[-2:]
    if len(keys) > 1 and not _without(text, parent, node, inside=True).strip():
        return delete(text, keys[:-1])
    return _without(text, parent, node)


def _without(text: str, parent: _Node, node: _Node, *, inside: bool = False) -> str:
    """Return the text without a node and its comma.

    With `inside`, return only what is then left between the parent's brackets.
    """
    start = len(text[: node.member].rstrip())
    before, after = text[:start], text[node.end :]
    if node.comma is not None:
        after = text[node.end : node.comma] + text[node.comma + 1 :]
    elif commas := [c.comma for c in parent.children.values() if c.comma is not None]:
        before = text[: max(commas)] + text[max(commas) + 1 : start]
    ends = [child.end for child in parent.children.values() if child.end <= start]
    gap = text[max(ends, default=parent.start) : start]
    if "//" in gap and after.split("\n")[0].strip():  # a comment must not swallow what follows
        before += text[start : node.member]
    whole = before + after
    return whole[parent.start + 1 : parent.end - 1 - len(text) + len(whole)] if inside else whole


def _descend(text: str, keys: Keys) -> list[_Node]:
    """Parse the text, and return the root and then the node at each key, as far as they exist."""
    if (start := _skip(text, 0)) == len(text):
        return []
    try:
        found = [_parse(text, start)]
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if (end := _skip(text, found[0].end)) < len(text):
        raise _fault(text, end, "the end of the file")
    for key in keys:
        if key not in found[-1].children:
            break
        found.append(found[-1].children[key])
    return found


def _parse(text: str, start: int) -> _Node:
    """Parse the value that begins at `start`."""
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closer is None:
        token = _SCALAR.match(text, start)
        try:
            value = json.loads(token[0] if token else "", strict=False)
        except ValueError:
            raise _fault(text, start, "a value") from None
        return _Node(start, token.end() if token else start, value)
    node, at = _Node(start), _skip(text, start + 1)
    while not text.startswith(closer, at):
        member = at
        key: str | int = len(node.children)
        if closer == "}":
            if not text.startswith('"', at):
                raise _fault(text, at, "a key in double quotes")
            name = _parse(text, at)
            key, at = name.value, _skip(text, name.end)
            if not text.startswith(":", at):
                raise _fault(text, at, "a colon")
            at = _skip(text, at + 1)
        child = node.children[key] = _parse(text, at)
        child.member, at = member, _skip(text, child.end)
        if text.startswith(",", at):
            child.comma, at = at, _skip(text, at + 1)
        elif not text.startswith(closer, at):
            raise _fault(text, at, f"a comma or {closer}")
    values = {key: child.value for key, child in node.children.items()}
    node.end, node.value = at + 1, values if closer == "}" else list(values.values())
    return node


def _skip(text: str, at: int) -> int:
    """Return the first position from `at` on that is neither white space nor in a comment."""
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at


def _fault(text: str, at: int, expected: str) -> ValueError:
    """Return the error that says what was expected at a position, and on which line."""
    line = text.count("\n", 0, at) + 1
    return ValueError(f"{expected} was expected on line {line}")


def _nested(keys: Keys, value: object) -> object:
    """Wrap a value in an object or a list for each key, with the first key outermost."""
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def _dump(text: str, value: object, indent: str) -> str:
    """Return a value as JSON in the text's style, for a line that is indented by `indent`."""
    return json.dumps(value, indent=_indent_step(text), ensure_ascii=False).replace(
        "\n", "\n" + indent
    )


def _indent_step(text: str) -> str:
    """Return the text's step of indentation: that of its first indented key, or two spaces."""
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "


def _indent(text: str, at: int) -> str:
    """Return the indentation of the line that holds a position."""
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]
