"""Recognising a transcript, and reading on from its bookmark."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from glia_workers.core.extract.transcripts import (
    claude_code,
    codex,
    cursor,
    gemini,
    lines,
    opencode,
    vscode,
)
from glia_workers.core.extract.transcripts.edits import PathNamer
from glia_workers.core.extract.transcripts.messages import Converter
from glia_workers.core.extract.transcripts.rows import Format, State
from glia_workers.core.model.conversation import Bookmark, Message, Reading, Rewind

# The first that recognises a row reads its file. A new client is added here.
_FORMATS: dict[str, Format] = {
    each.CLIENT: each for each in (claude_code, codex, gemini, vscode, cursor)
}

_OPENING_ROWS = 200  # in which a file must show that it is a transcript
# How much is read before it is stored. This bounds the memory, and the time under the write lock.
STRETCH_CHARACTERS = 1_500_000
_CHARACTERS_A_MESSAGE = 200  # what a message costs besides its text


@dataclass(frozen=True, slots=True)
class Transcript:
    """Where one conversation is recorded, with what the record itself may not say."""

    path: str
    session: str | None = None  # which conversation, if the path is OpenCode's database
    folder: str | None = None
    branch: str | None = None

    @property
    def source(self) -> str:
        """The name under which its bookmark is stored."""
        name = self.path if self.session is None else f"{self.path}#{self.session}"
        return name.encode(errors="backslashreplace").decode()


def format_of(path: Path) -> Format | None:
    """Return the format of a file of lines, or None if it is not a transcript."""
    with lines.opened(path) as file:
        return format_of_lines(file)


def format_of_lines(found: Iterable[bytes]) -> Format | None:
    for row in filter(None, map(lines.parse, islice(found, _OPENING_ROWS))):
        for each in _FORMATS.values():
            if each.recognises(row):
                return each
    return None


def folder_of(path: Path) -> str | None:
    """Return the folder in which a transcript's conversation began, if it names one."""
    if reader := format_of(path):
        state = reader.begin(path)
        with lines.opened(path) as file:
            for row in filter(None, map(lines.parse, islice(file, _OPENING_ROWS))):
                if list(reader.read(row, state)) or state.folder:
                    return state.folder
    return None


def read(transcript: Transcript, start: Bookmark, checkouts: Sequence[Path]) -> Iterator[Reading]:
    """Yield what a transcript has beyond a bookmark, in stretches that follow one another.

    A file that was rewritten is read from its start, and the store knows the turns that it has.
    """
    if transcript.session is None:
        yield from _read_lines(transcript, start, PathNamer(checkouts))
        return
    folder, found, latest = opencode.read(Path(transcript.path), transcript.session, start.offset)
    state = State(opencode.CLIENT, transcript.session, folder)
    converter = Converter(PathNamer(checkouts), transcript.branch, int(time.time()))
    if events := [event for said in found if (event := converter.event(said, state))]:
        yield Reading(transcript.source, start, Bookmark(latest), state.client, folder, events)


def weight(event: Message | Rewind) -> int:
    """Return how much of a stretch an event takes."""
    return _CHARACTERS_A_MESSAGE + (len(event.text) if isinstance(event, Message) else 0)


def _read_lines(transcript: Transcript, start: Bookmark, namer: PathNamer) -> Iterator[Reading]:
    path = Path(transcript.path)
    with lines.opened(path) as file:
        if file.resume(start):
            state, unreadable = State(**json.loads(start.state)), start.unreadable
        elif recognised := format_of(path):
            state, unreadable = recognised.begin(path), 0
            state.folder = state.folder or transcript.folder
        else:
            return  # nothing has been written to it yet
        reader = _FORMATS[state.client]
        converter = Converter(namer, transcript.branch, int(file.stat.st_mtime))
        events: list[Message | Rewind] = []
        size = 0

        def stretch(*, is_at_end: bool) -> Reading:
            proof, skipped = file.proof(is_at_end=is_at_end), unreadable + file.too_long
            end = Bookmark(file.offset, proof, json.dumps(asdict(state)), skipped)
            return Reading(transcript.source, start, end, state.client, state.folder, events)

        for line in filter(reader.may_matter, file):
            if state.is_subagent:
                return
            if (row := lines.parse(line)) is None:
                unreadable += not line.isspace()
                if (row := lines.row_after_a_cut(line)) is None:
                    continue
            for said in reader.read(row, state):
                if event := converter.event(said, state):
                    events.append(event)
                    size += weight(event)
            if size > STRETCH_CHARACTERS:
                yield (done := stretch(is_at_end=False))
                start, events, size = done.end, [], 0
        if (last := stretch(is_at_end=True)).end != start:
            yield last
