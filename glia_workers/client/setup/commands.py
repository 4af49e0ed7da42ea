"""The command lines by which other programs run glia."""

import os
import re
import shlex
import sys
from collections.abc import Collection
from pathlib import Path

from glia_workers.client.hooks import events

HOOK_MODULE = "glia_workers.client.hooks"


def glia(*arguments: str) -> list[str]:
    """Return the command line that runs glia with this interpreter.

    An editor does not have the shell's PATH. `-P` keeps the project's own modules from standing in
    for ours.
    """
    return [sys.executable, "-P", "-m", "glia_workers", *arguments]


def hook(client: str, without: Collection[str]) -> list[str]:
    """Return the command line of a client's hooks, with these kinds of delivery off.

    It names a module and not a script: for a script that has been uninstalled, Python exits with 2,
    which makes clients block the prompt.
    """
    off = [word for kind in events.KINDS if kind in without for word in ("--without", kind)]
    return [sys.executable, "-P", "-m", HOOK_MODULE, client, *home_option(), *off]


def home_option() -> list[str]:
    """Return `--home` with its folder if GLIA_HOME is set, as a client may not pass that on."""
    home = folder_in("GLIA_HOME")
    return ["--home", str(home)] if home else []


def quoted(words: list[str]) -> str:
    """Return a command line as one text, for this system's shells."""
    return windows_line(words) if os.name == "nt" else shlex.join(words)


def windows_line(words: list[str]) -> str:
    """Join words and absolute paths into a line for any of Git Bash, PowerShell and cmd.

    Git Bash would drop backslashes. PowerShell takes a line that opens with a quote for a text and
    not a command, so the quote opens after a path's first slash.
    """
    words = [word.replace("\\", "/") for word in words]
    return " ".join(
        word if re.fullmatch(r"[\w./:-]+", word) else word.replace("/", '/"', 1) + '"'
        for word in words
    )


def folder_in(variable: str) -> Path | None:
    """Return the absolute folder that an environment variable names, or None if it is not set."""
    named = os.environ.get(variable)
    return Path(named).expanduser().absolute() if named else None
