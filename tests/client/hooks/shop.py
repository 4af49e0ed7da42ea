"""A small project's files and facts, and a way to send its hooks an event."""

import json

from tests.support import run

AUTH = "def issue_token(session):\n    return sign(session, lifetime=3600)\n"
PINNED = "Never push to main."
ASKED = "The nightly export to the warehouse times out while the vacuum job runs."
PROMPT = "Why does the nightly export to the warehouse time out?"
ON_FILE = "issue_token signs with a lifetime of 3600 seconds."


def send(root, client, name, *options, **fields):
    """Return the answer of `glia event` to an event in a folder."""
    event = {"hook_event_name": name, "session_id": "one", "cwd": str(root), **fields}
    return json.loads(run(None, "event", client, *options, input=json.dumps(event)).stdout)


def reading(path, tool="Read", key="file_path"):
    return {"tool_name": tool, "tool_input": {key: str(path)}}
