"""Real transcripts, each set with one-line descriptions of the work in them."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.extract.transcripts import lines

_CHECKPOINTS = "entire/checkpoints/v1"


class Described(NamedTuple):
    """A description, and the sessions that it may mean."""

    text: str
    relevant: set[str]


def summaries(folder: Path) -> list[Described]:
    """Claude Code's own titles. It writes them as `summary` rows, which are not indexed."""
    sessions, titles = {}, set()
    for path in sorted(folder.glob("*.jsonl")):
        with path.open("rb") as file:
            for row in filter(None, map(lines.parse, file)):
                if row.get("type") == "summary":
                    titles.add((row["summary"], row["leafUuid"]))
                elif "uuid" in row:
                    sessions[row["uuid"]] = row["sessionId"]
    return [Described(text, {sessions[leaf]}) for text, leaf in sorted(titles) if leaf in sessions]


def commit_subjects(repository: Path, folder: Path) -> list[Described]:
    """The subjects of the commits that Entire recorded. Their transcripts go into `folder`.

    Entire keeps the transcripts on a branch, and names a commit's in a trailer of its message.
    """

    def git(*arguments: str) -> bytes:
        command = ["git", "-C", str(repository), *arguments]
        return subprocess.run(command, capture_output=True, check=True).stdout

    sessions: dict[str, set[str]] = defaultdict(set)  # by checkpoint
    longest: dict[str, tuple[int, str]] = {}  # each session's size and blob
    for entry in git("ls-tree", "-r", "-l", _CHECKPOINTS).decode().splitlines():
        _, _, blob, size, path = entry.split(maxsplit=4)
        if path.endswith("/full.jsonl") and size.isdigit():
            about = git("show", f"{_CHECKPOINTS}:{path.removesuffix('full.jsonl')}metadata.json")
            session = json.loads(about)["session_id"]
            sessions["".join(path.split("/")[:2])].add(session)
            longest[session] = max(longest.get(session, (0, "")), (int(size), blob))
    folder.mkdir(parents=True, exist_ok=True)
    for session, (_, blob) in longest.items():
        (folder / f"{Path(session).name}.jsonl").write_bytes(git("cat-file", "blob", blob))
    subjects: dict[str, set[str]] = defaultdict(set)
    for message in git("log", "--all", "--format=%B%x00").decode(errors="replace").split("\0"):
        named = re.findall(r"Entire-Checkpoint: (\w+)", message)
        if len(named) == 1 and named[0] in sessions:  # a squashed merge names several
            subject = re.sub(r" \(#\d+\)$", "", message.strip().splitlines()[0])
            subjects[subject] |= sessions[named[0]]
    return [Described(*each) for each in sorted(subjects.items())]
