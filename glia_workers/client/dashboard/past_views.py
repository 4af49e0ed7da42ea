"""What the page can ask about a conversation or a commit."""

import re
from dataclasses import asdict
from pathlib import Path

from glia_workers.client.dashboard import differences, highlight
from glia_workers.client.dashboard.routes import Json, Offset, Questions
from glia_workers.core.errors import InputError
from glia_workers.core.model.conversation import Turn
from glia_workers.core.recall.past import sentences
from glia_workers.core.recall.past.conversations.selection import iso
from glia_workers.core.recall.views.drift import Drift
from glia_workers.core.system import git_log
from glia_workers.core.text.decoding import decode
from glia_workers.core.text.redaction import is_secret_file, redact

_TURNS, _ROWS = 30, 400  # on a page of a conversation, and of a file's changes
_LARGEST_COMPARED = 1_000_000  # bytes; a larger file is generated
_FENCED = re.compile(r"^(```.*?(?:^```[ \t]*$|\Z))", re.MULTILINE | re.DOTALL)


class PastViews(Questions):
    """The routes that open conversations and commits."""

    def conversation(self, id: str, offset: Offset | None = None, q: str = "") -> Json:
        """Return the page of a conversation at `offset`, or else that with the turn so named."""
        page = self._memory.dialogue(id, offset, _TURNS)
        whole = page.conversation
        return {
            "conversation": whole,
            "turns": [_described(turn, q) for turn in page.turns],
            "named": page.named,
            "linked": self._memory.links_of(whole.id),
            "indexed": self._memory.indexed(whole.files),
            "offset": page.offset,
            "total": whole.turns,
            "size": _TURNS,
        }

    def commit(self, id: str, q: str = "") -> Json:
        """Return a commit with its whole message, and which of its files can be opened."""
        found = self._memory.commit(id)
        painted = highlight.lines(found.content, None, q)
        return asdict(found) | {"painted": painted, "indexed": self._memory.indexed(found.files)}

    def commit_file(self, id: str, path: str, offset: Offset = 0) -> Json:
        """Return a page of the lines that a commit changed in a file, or why none are shown."""
        found = self._background.commit(id)
        if path not in found.files:
            raise InputError(f"the commit {found.id} did not change {path!r}")
        versions = _versions(self._background.root, str(found.commit), path)
        if isinstance(versions, str):
            return {"rows": [], "total": 0, "size": _ROWS, "reason": versions}
        rows = list(differences.rows(versions))
        return {"rows": rows[offset : offset + _ROWS], "total": len(rows), "size": _ROWS}


def _described(turn: Turn, query: str) -> Json:
    """Describe a turn. Its text is in parts: sentences, the gaps between them, and fenced code."""
    parts = []
    for place, block in enumerate(_FENCED.split(turn.text)):
        if place % 2:
            parts.append(("code", block))
        else:
            pieces = enumerate(sentences.split(block.strip("\n")))
            parts += [("gap" if n % 2 or not s.strip() else "sentence", s) for n, s in pieces if s]
    marked = highlight.marked([[(text, "")] for _, text in parts], query)
    return {
        "position": turn.position,
        "speaker": turn.speaker,
        "at": iso(turn.at),
        "files": turn.files,
        "parts": [(kind, line) for (kind, _), line in zip(parts, marked, strict=True)],
    }


def _versions(root: Path, commit: str, path: str) -> Drift | str:
    """Return a file's text before and after a commit, redacted, or else why it cannot be shown."""
    if is_secret_file(path):
        return "it holds keys or credentials"
    blobs = git_log.contents(root, [(f"{commit}^", path), (commit, path)])
    if blobs == [None, None]:
        return "git does not have it"
    if any(len(blob or b"") > _LARGEST_COMPARED for blob in blobs):
        return "it is too large"
    texts = [decode(blob) if blob else "" for blob in blobs]
    if None in texts:
        return "it is binary"
    before, now = (redact(text or "").removesuffix("\n") for text in texts)
    return Drift(path, 1, now, before)
