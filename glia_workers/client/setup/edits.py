"""The parts that we put into other programs' files. Each can be added repeatedly, and removed."""

import codecs
import re
import tomllib
from collections.abc import Iterable, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from glia_workers.client.setup import jsonc
from glia_workers.core.errors import InputError
from glia_workers.core.system import files

NAME, _PACKAGE = "glia", "glia_workers"
# Our hook as this release installs it, as 0.1.0 did, and as a user would write it.
_OUR_HOOK = re.compile(
    r"-m glia_workers\.client\.hooks "
    r"|-m glia_workers (--home .+ )?(session-start|event) "
    r"|(^|[/ ])glia (--home .+ )?event "
)
_BEGIN, _END = "<!-- glia:begin -->", "<!-- glia:end -->"
_TOML_KEYS = r"(?:\s*^[^#\[\s].*\n?)*"  # the lines up to the next comment or table
# The encoding that each byte order mark stands for. The empty mark comes last and always matches.
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le"}
_MARKS |= {codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}


class Part(Protocol):
    """Something that glia keeps in another program's file.

    `add` and `remove` take the file's text and return the new text. They raise ValueError for a
    text that they do not understand.
    """

    @property
    def path(self) -> Path: ...
    def add(self, text: str) -> str: ...
    def remove(self, text: str) -> str: ...


@dataclass(frozen=True, slots=True)
class _Server:
    """Our MCP server's `entry`, and the `table` of servers in the file where it belongs.

    `defaults` are further keys of the entry, in which a value of the user's own is kept.
    """

    path: Path
    table: str
    entry: dict[str, Any]
    defaults: dict[str, Any] = field(default_factory=dict)

    def _whole_entry(self, old: Any) -> dict[str, Any]:
        """Return our entry with the defaults that the `old` one lacks. A list gains our items."""
        entry = dict(self.entry)
        for key, value in self.defaults.items():
            theirs = old.get(key) if isinstance(old, Mapping) else None
            if theirs is None:
                entry[key] = value
            elif isinstance(theirs, list) and isinstance(value, list):
                entry[key] = [*theirs, *(item for item in value if item not in theirs)]
        return entry


class JsonServer(_Server):
    """Our MCP server's entry in a JSON file."""

    def add(self, text: str) -> str:
        """Set our entry key by key, so that what the user has added to it stays."""
        _require_ours(ours := jsonc.get(text, (self.table, NAME)))
        for keys, value in _values_to_set(self._whole_entry(ours), ours):
            if jsonc.get(text, (self.table, NAME, *keys)) != value:
                text = jsonc.put(text, (self.table, NAME, *keys), value)
        return text

    def remove(self, text: str) -> str:
        entry = jsonc.get(text, (self.table, NAME))
        return jsonc.delete(text, (self.table, NAME)) if _is_ours(entry) else text


class TomlServer(_Server):
    """Our MCP server's entry in a TOML file."""

    def add(self, text: str) -> str:
        """Append our entry, or update it key by key so that what the user has added stays."""
        import tomlkit

        document = tomlkit.parse(text)
        servers = document.get(self.table, {})
        _require_ours(ours := servers.get(NAME) if isinstance(servers, MutableMapping) else None)
        entry = self._whole_entry(ours)
        if ours is None:
            # Append it as text: tomlkit would put it between another table and that one's comments.
            appended = _appended(text, tomlkit.dumps({self.table: {NAME: entry}}))
            with suppress(ValueError):  # unless the servers are an inline table
                tomllib.loads(appended)
                return appended
        elif isinstance(ours, Mapping):
            missing = {key: entry[key] for key in self.defaults if key not in ours}
            document = tomlkit.parse(self._with_lines(text, tomlkit.dumps(missing)))
        for keys, value in _values_to_set(entry, ours):
            table: Any = document
            for key in (self.table, NAME, *keys[:-1]):
                if key not in table:
                    table[key] = {}
                if not isinstance(table := table[key], MutableMapping):
                    raise ValueError(f"{key} is not a table")
            if table.get(keys[-1]) != value:
                table[keys[-1]] = value
        return tomlkit.dumps(document)

    def remove(self, text: str) -> str:
        import tomlkit

        document = tomlkit.parse(text)
        servers = document.get(self.table)
        if not isinstance(servers, MutableMapping) or not _is_ours(servers.get(NAME)):
            return text
        del servers[NAME]
        # Cut its lines if that gives the same data: tomlkit would take the next table's comments.
        section = rf"(?m)(^\n)?^\[{self.table}\.{NAME}[.\]].*\n?{_TOML_KEYS}"
        cut, rest = re.sub(section, "", text), tomlkit.dumps(document)
        with suppress(ValueError):
            if tomllib.loads(cut) == tomllib.loads(rest):
                return cut
        return rest

    def _with_lines(self, text: str, lines: str) -> str:
        """Add lines after the keys of our table, unless it is written in some unusual way.

        tomlkit would put them after the comments of the next table.
        """
        if lines and (ours := re.search(rf"(?m)^\[{self.table}\.{NAME}\].*\n{_TOML_KEYS}", text)):
            longer = text[: ours.end()] + lines + text[ours.end() :]
            with suppress(ValueError):
                tomllib.loads(longer)
                return longer
        return text


@dataclass(frozen=True, slots=True)
class Hook:
    """Our hook, in the list for `event` in a client's JSON file of hooks."""

    path: Path
    event: str
    entry: dict[str, Any]
    is_versioned: bool = False  # whether the file needs `"version": 1`

    @property
    def place(self) -> tuple[Path, str]:
        """Where it stands, whatever its command."""
        return self.path, self.event

    def add(self, text: str) -> str:
        """Add our hook, in place of any other form of it."""
        keys = ("hooks", self.event)
        if self.entry in self._listed(text):
            return text
        text = self.remove(text)
        if self.is_versioned and jsonc.get(text, ("version",)) is None:
            text = jsonc.put(text, ("version",), 1)
        return jsonc.put(text, (*keys, len(self._listed(text))), self.entry)

    def remove(self, text: str) -> str:
        """Remove our hooks and keep the user's. If only the version is left, remove it too."""
        before = text
        for place, group in reversed(list(enumerate(self._listed(text)))):
            keys = ("hooks", self.event, place)
            inner = jsonc.get(text, (*keys, "hooks")) or [group]
            ours = [n for n, hook in enumerate(inner) if _our_command(hook)]
            if len(ours) == len(inner):
                text = jsonc.delete(text, keys)
                continue
            for n in reversed(ours):  # the user has put hooks of their own in our group
                text = jsonc.delete(text, (*keys, "hooks", n))
        if text != before and jsonc.get(text, ()) == {"version": 1}:
            return jsonc.delete(text, ("version",))
        return text

    def commands(self, text: str) -> list[str]:
        """Return the command of each hook of ours that the file lists for our event."""
        groups = [group for group in self._listed(text) if isinstance(group, dict)]
        hooks = [hook for group in groups for hook in group.get("hooks") or [group]]
        return list(filter(None, map(_our_command, hooks)))

    def _listed(self, text: str) -> list[Any]:
        """Return the hooks, or groups of hooks, that the file lists for our event."""
        found = jsonc.get(text, ("hooks", self.event))
        return found if isinstance(found, list) else []


@dataclass(frozen=True, slots=True)
class Plugin:
    """A file that is wholly ours, in a client's folder of plugins."""

    path: Path
    text: str

    @property
    def place(self) -> Path:
        """Where it stands, whatever its text."""
        return self.path

    def add(self, text: str) -> str:
        if text.strip() and _PACKAGE not in text:
            raise ValueError("it is another program's plugin; rename or remove that one first")
        return self.text

    def remove(self, text: str) -> str:
        return "" if _PACKAGE in text else text


@dataclass(frozen=True, slots=True)
class Block:
    """Our text in a Markdown file, between two marker comments."""

    path: Path
    body: str

    def add(self, text: str) -> str:
        block = f"{_BEGIN}\n{self.body}{_END}\n"
        if span := self._span(text):
            return text[: span[0]] + block + text[span[1] :]
        return _appended(text, block)

    def remove(self, text: str) -> str:
        span = self._span(text)
        if span is None:
            return text
        before = text[: span[0]]
        return (before[:-1] if before.endswith("\n\n") else before) + text[span[1] :]

    def _span(self, text: str) -> tuple[int, int] | None:
        """Return where our block starts and ends, markers included, or None if there is none."""
        if _BEGIN not in text and _END not in text:
            return None
        if (text.count(_BEGIN), text.count(_END)) != (1, 1) or text.find(_END) < text.find(_BEGIN):
            raise ValueError(f"it must have one {_BEGIN} followed by one {_END}")
        end = text.index(_END) + len(_END)
        return text.index(_BEGIN), end + 1 if text.startswith("\n", end) else end


def apply(adding: Iterable[Part], removing: Iterable[Part] = ()) -> list[Path]:
    """Remove and add parts, and return the files that changed.

    No file is changed unless all of them can be read and understood.
    """
    files: dict[Path, _File] = {}
    for part, is_added in (*((p, False) for p in removing), *((p, True) for p in adding)):
        file = files.get(part.path.resolve()) or _File(part.path)
        files[part.path.resolve()] = file
        try:
            file.text = part.add(file.text) if is_added else part.remove(file.text)
        except ValueError as error:
            raise InputError(f"{part.path} was left alone, as was all else: {error}") from None
    return [file.path for file in files.values() if file.save()]


def text_of(path: Path) -> str:
    """Return the text of another program's file, which is empty if there is no such file."""
    return _File(path).text


def mentions_us(path: Path) -> bool:
    """Return whether a file mentions glia, in UTF-8 or UTF-16.

    Other files are not parsed, because a client that was never set up may have a broken one.
    """
    try:
        return b"glia" in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


class _File:
    """A text file being edited.

    It is saved in the encoding and with the line ends that it had, and through any link to it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with files.reporting(f"read {path}"):
            data = path.read_bytes() if path.exists() else b""
        self._mark = next(mark for mark in _MARKS if data.startswith(mark))
        try:
            text = data[len(self._mark) :].decode(_MARKS[self._mark], "surrogateescape")
        except UnicodeError as error:
            raise InputError(f"{path} was left alone, as was all else: {error}") from None
        self._is_crlf = text.count("\r\n") == text.count("\n") > 0
        self.text = self._read = text.replace("\r\n", "\n") if self._is_crlf else text

    def save(self) -> bool:
        """Write the text if it has changed, and return whether it has.

        A file that is left empty is deleted, unless it is a link.
        """
        if self.text == self._read:
            return False
        text = self.text.replace("\n", "\r\n") if self._is_crlf else self.text
        real = self.path.resolve()
        with files.reporting(f"write {self.path}"):
            if "".join(text.split()) in ("", "{}") and not self.path.is_symlink():
                real.unlink()
            else:
                real.parent.mkdir(parents=True, exist_ok=True)
                data = self._mark + text.encode(_MARKS[self._mark], "surrogateescape")
                files.write_text_file(real, data, through=real.parent)
        return True


def _values_to_set(entry: dict[str, Any], old: Any) -> list[tuple[tuple[str, ...], object]]:
    """Return each value of our entry with the keys that lead to it.

    If the `old` entry gives glia other arguments, those stay.
    """
    line = "args" if "args" in entry else "command"  # OpenCode lists the program with them
    theirs = list(old.get(line, ())) if isinstance(old, Mapping) else []
    theirs = theirs[1:] if line == "command" else theirs
    theirs = theirs[theirs.index(_PACKAGE) + 1 :] if _PACKAGE in theirs else theirs
    if "mcp" in theirs and theirs != ["mcp"]:
        entry = {**entry, line: entry[line][: entry[line].index(_PACKAGE) + 1] + theirs}
    values: list[tuple[tuple[str, ...], object]] = []
    for key, value in entry.items():
        if isinstance(value, dict):
            values += [((key, inner), each) for inner, each in value.items()]
        else:
            values.append(((key,), value))
    return values


def _is_ours(entry: object) -> bool:
    """Return whether a server's entry starts this package, or `glia mcp` as a user would write it.

    The entry's name does not tell, because the original GLIA's server has the same one.
    """
    if _PACKAGE in str(entry):
        return True
    if not isinstance(entry, Mapping):
        return False
    line = entry.get("command")
    program, *arguments = line if line and isinstance(line, list) else (line, entry.get("args"))
    return Path(str(program)).stem == NAME and "mcp" in str(arguments)


def _our_command(hook: object) -> str:
    """Return the command of a hook's entry if it runs glia, and otherwise ""."""
    line = str(hook.get("command")) if isinstance(hook, Mapping) else ""
    return line if _OUR_HOOK.search(line) else ""


def _require_ours(entry: object) -> None:
    """Raise ValueError if another program's server has our name."""
    if entry and not _is_ours(entry):
        raise ValueError(f"it has another server called {NAME}; rename or remove that one first")


def _appended(text: str, addition: str) -> str:
    """Return the text with an addition at its end, after a blank line unless the text is empty."""
    return text.removesuffix("\n") + "\n\n" + addition if text else addition
