"""The start-up hook that release 0.1 installed. It is the only hook of such a set-up."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from glia_workers.client.hooks import answering, last_runs, thin_client
from glia_workers.client.hooks.events import CURSOR_PROMPT, Event
from glia_workers.core.model.occasion import Occasion
from glia_workers.core.project.paths import home_folder
from glia_workers.core.system import files

CONVERSATIONS = "conversations"  # in the home folder; has an empty file for each that got context
_MOST_CONVERSATIONS = 500  # one that is older than these gets the context again if it is resumed


def run(client: str, folder: Path | None) -> None:
    """Read a client's event on stdin, and print the answer with the start-up context."""
    name = "sessionStart" if client == "cursor" else "SessionStart"
    deadline = time.time() + thin_client.patience()
    thin_client.answer_safely(client, lambda event, _: _text_for(event, folder, deadline), name)


def _text_for(event: Event, folder: Path | None, deadline: float) -> str:
    """Return the text to put before the model at the start of a session, which may be empty.

    Cursor sends a prompt without waiting for its start hook. So it runs this at each prompt too,
    and gets the text then unless the conversation has had it.
    """
    last_runs.record(event)
    if answering.is_answered_elsewhere(event):
        return ""
    conversation = event.conversation if event.client == "cursor" else ""
    if event.name == CURSOR_PROMPT:
        is_due = conversation and _mark_as_served(conversation)
        return _context(event, folder, deadline) if is_due else ""
    text = _context(event, folder, deadline)
    if conversation:
        with suppress(OSError):
            _mark_as_served(conversation)
    return text


def _context(event: Event, folder: Path | None, deadline: float) -> str:
    """Return the start-up context of the project in which an event happened."""
    occasion = Occasion(
        "compacted" if event.kind == "compacted" else "start",
        event.client,
        event.conversation,
        deadline=deadline,
        is_only_hook=True,
    )
    with answering.opened(str(folder or ""), event.folder) as memory:
        return memory.deliver(occasion).text if memory else ""


def _mark_as_served(conversation: str) -> bool:
    """Record that a conversation is given the context, and return whether that is news."""
    folder = home_folder() / CONVERSATIONS
    files.make_private_folder(folder)
    name = hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:16]
    try:
        (folder / name).touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return False
    with suppress(FileNotFoundError):  # another hook is tidying up too
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_CONVERSATIONS]:
            old.unlink()
    return True
