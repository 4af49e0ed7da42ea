"""Turning what a row says into a message that may be stored: its own words, redacted."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from glia_workers.core.extract.transcripts.edits import PathNamer
from glia_workers.core.extract.transcripts.injected import own_words
from glia_workers.core.extract.transcripts.rows import Said, State, Undone
from glia_workers.core.model.conversation import Message, Rewind, digest
from glia_workers.core.text.redaction import redact

# A longer message is a pasted log or file. Its start and its end have the writer's own words.
LONGEST_MESSAGE = 100_000  # characters
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")  # in output that was pasted from a terminal
_LAST_SECOND = 2**33  # a later time is a mistake
_MILLISECONDS_FROM = 10**11  # as seconds this would be in the year 5138


class Converter:
    """Makes the events of one transcript."""

    def __init__(self, namer: PathNamer, branch: str | None, now: int) -> None:
        self._namer = namer
        self._branch = branch  # for a client that names none
        self._now = now  # the time of a row that has none: when its file was last written

    def event(self, said: Said | Undone, state: State) -> Message | Rewind | None:
        """Return the event for what a row said, or None if nothing of it is to be kept."""
        if state.is_subagent:
            return None
        if isinstance(said, Undone):
            return Rewind(state.session, digest(said.id))
        text = said.text and _storable(own_words(said.text))
        files = self._namer.names(said.files, state.folder) if said.files else []
        if not (text or files):
            return None
        own_time = _seconds(said.at)
        state.at = own_time or state.at
        content = (said.speaker, text, *files)
        if said.id is None:
            slot = digest(state.trail, said.speaker, text, *_last_parts(files))
            state.trail, mark = slot.hex(), slot
        else:
            slot = digest(str(said.id))
            # OpenCode gives the messages of a fork new ids, and keeps their milliseconds.
            mark = digest(str(said.at if state.client == "opencode" else said.id), *content)
        return Message(
            state.session,
            said.speaker,
            text,
            state.at or self._now,
            slot,
            mark,
            is_weak=said.id is None or state.client == "opencode",
            has_own_time=bool(own_time) and not state.is_fork,
            branch=state.branch or self._branch,
            files=files,
        )


def _last_parts(paths: list[str]) -> list[str]:
    """Return the paths' file names, which stay the same when a worktree comes or goes."""
    return [path.rpartition("/")[2] for path in paths]


def _storable(text: str) -> str:
    """Return a text without credentials, colours or half characters, and within the limit."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()
    text = redact(_COLOUR.sub("", text).replace("\0", "").replace("\r\n", "\n"))
    if len(text) > LONGEST_MESSAGE:
        half = LONGEST_MESSAGE // 2
        left_out = len(text) - 2 * half
        text = f"{text[:half]}\n[{left_out:,} characters are left out]\n{text[-half:]}"
    return text


def _seconds(at: object) -> int:
    """Return a row's time in seconds since 1970, or 0 if it has none that makes sense."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if isinstance(at, str):
            moment = datetime.fromisoformat(at)
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        elif isinstance(at, int | float):
            seconds = at / 1000 if at >= _MILLISECONDS_FROM else at
    return int(seconds) if 0 < seconds < _LAST_SECOND else 0
