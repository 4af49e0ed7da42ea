"""Which files a shell command shows or rewrites. Codex reads files in no other way.

Only the plain forms are understood, such as `sed -n 10,40p a.py` and `cat a.py | head`. A search
is not a read, and nothing is ever run or expanded.
"""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from glia_workers.core.model.occasion import Touch

_MOST_CHARACTERS = 10_000  # that are looked at; the rest of a longer command is a script's text
_VIEWERS = {"cat", "head", "tail", "sed", "nl", "bat", "less", "more", "type", "Get-Content"}
_SHELLS = {"sh", "bash", "zsh"}
_SEPARATORS = "();&|\n"
_SED_LINES = re.compile(r"(\d{1,9})(?:,(\d{1,9}))?p")
_HEAD_LINES = re.compile(r"head (?:-n ?|-)(\d{1,9})\b")
_IN_PLACE = re.compile(r"-[A-Za-z]*i|--in-place")


def touched(command: str, folder: Path) -> tuple[bool, list[Touch]]:
    """Return whether a command edits, and the files that it edits or else those that it shows."""
    read: list[Touch] = []
    edited: list[Touch] = []
    piped: list[str] = []  # the files that the command before a pipe shows
    for words, ending in _simple_commands(command[:_MOST_CHARACTERS]):
        program = Path(words[0]).name
        if program == "cd" and len(words) == 2:
            folder /= words[1]
        elif program in _SHELLS and len(words) == 3 and words[1] in ("-c", "-lc"):
            is_edit, found = touched(words[2], folder)
            (edited if is_edit else read).extend(found)
        targets = [words[n + 1] for n, word in enumerate(words[:-1]) if word in (">", ">>")]
        files = _existing(words[1:], folder) if program in (*_VIEWERS, "tee") else []
        is_in_place = program == "sed" and any(map(_IN_PLACE.match, words[1:]))
        edited += map(Touch, _existing(targets, folder))
        if is_in_place or program == "tee":
            edited += map(Touch, files)
        elif program in _VIEWERS:
            if not files and piped:  # as in `nl a.py | sed -n 10,40p`, which narrows the read
                files, read = piped, read[: -len(piped)]
            read += [Touch(file, _lines(words)) for file in files]
        piped = files if ending == "|" and program in _VIEWERS and not is_in_place else []
    return bool(edited), edited or read


def _simple_commands(command: str) -> Iterator[tuple[list[str], str]]:
    """Yield the words of each command in a line, with the operator that ends it.

    It stops at a quote that is not closed, and after a line that opens a here-document.
    """
    lexer = shlex.shlex(command + "\n", posix=True, punctuation_chars=_SEPARATORS + "<>")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    if os.name == "nt":
        lexer.escape = ""  # a backslash is part of a path there
    words: list[str] = []
    has_document = False
    with suppress(ValueError):
        for word in lexer:
            if word.strip(_SEPARATORS) or not word:
                words.append(word)
                has_document |= word == "<<"
                continue
            if words:
                yield words, word
            if has_document and "\n" in word:
                return
            words = []


def _existing(words: list[str], folder: Path) -> list[str]:
    """Return the paths of those words that name a file."""
    paths = (str(folder / word) for word in words if not word.startswith("-"))
    return list(filter(os.path.isfile, paths))


def _lines(words: list[str]) -> tuple[int, int] | None:
    """Return the lines that `sed -n` or `head` shows, or None for any other command."""
    if found := _HEAD_LINES.match(" ".join(words)):
        return 1, int(found[1])
    if words[0] == "sed" and (found := next(filter(None, map(_SED_LINES.fullmatch, words)), None)):
        return int(found[1]), int(found[2] or found[1])
    return None
