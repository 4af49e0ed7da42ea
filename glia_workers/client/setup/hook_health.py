"""What `glia doctor` says of hooks: which are installed, and when each last ran."""

import shlex
import shutil
from datetime import UTC, datetime

from glia_workers.client.hooks import events, last_runs
from glia_workers.client.setup import clients, edits, hook_entries
from glia_workers.core.errors import GliaError
from glia_workers.tasks.admin.finding import OK, WARNING, Finding

_CHECK = "hooks"


def findings() -> list[Finding]:
    """Return a finding for each installed hook, or one that says that there is none."""
    found = [finding for name in events.CLIENTS for finding in _of_client(name)]
    return found or [Finding(_CHECK, OK, "not installed; `glia setup CLIENT` would add them")]


def _of_client(name: str) -> list[Finding]:
    again = f"run `glia setup {name}`"
    try:
        installed = _installed(name)
    except (GliaError, ValueError) as error:
        return [Finding(_CHECK, WARNING, f"{name}: {error}")]
    found = [_of_hook(name, event) for event in installed]
    lines = list(installed.values())
    if any("session-start" in line for line in lines):
        detail = f"{name} has the hook of release 0.1, which speaks only at start-up; {again}"
        found.append(Finding(_CHECK, WARNING, detail))
    for program in sorted({line[0] for line in lines if "-m" in line}):
        if not shutil.which(program):
            found.append(Finding(_CHECK, WARNING, f"{name} runs {program}, which is gone; {again}"))
    return found


def _of_hook(client: str, event: str) -> Finding:
    """Return the finding for one installed hook."""
    run = last_runs.last(client, event)
    if run is None:
        return Finding(_CHECK, OK, f"{client} {event}: installed, and has never run")
    when = f"{datetime.fromtimestamp(run.at, UTC):%Y-%m-%dT%H:%M:%SZ}"
    detail = f"{client} {event}: installed, last ran at {when}"
    if run.fault:
        return Finding(_CHECK, WARNING, f"{detail} with no answer: {run.fault}")
    return Finding(_CHECK, OK, detail)


def _installed(client: str) -> dict[str, list[str]]:
    """Return the command line of each of our hooks in a client's file, by its event."""
    parts = clients.described(client).hooks
    if not edits.mentions_us(parts[0].path):
        return {}
    text = edits.text_of(parts[0].path)
    installed = {}
    for part in parts:
        if isinstance(part, edits.Hook):
            try:
                lines = part.commands(text)
            except ValueError as error:
                raise ValueError(f"{part.path} cannot be read: {error}") from None
            if lines:
                words = shlex.split(lines[0])  # release 0.1 put the variable before the program
                installed[part.event] = [w for w in words if not w.startswith("GLIA_HOME=")]
        elif words := hook_entries.plugin_command(text):
            installed = dict.fromkeys(hook_entries.event_names(client), words)
    return installed
