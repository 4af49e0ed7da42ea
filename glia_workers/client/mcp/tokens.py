"""Bearer tokens for the HTTP server. Only their hashes are kept."""

import hashlib
import hmac
import json
import os
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from glia_workers.core.errors import InputError
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files

# The variables that may hold a token, each with whether that token is read-only.
_FROM_ENVIRONMENT = {"GLIA_MCP_TOKEN": False, "GLIA_MCP_READ_TOKEN": True}
_SHORTEST = 16  # the fewest characters in a token from the environment


@dataclass(frozen=True, slots=True)
class Token:
    """A token's name and rights, without its secret."""

    name: str
    read_only: bool


def add(project: Project, name: str, *, read_only: bool) -> str:
    """Create a token and return its secret, which cannot be shown again."""
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
        raise InputError("a token's name has up to 64 letters, digits, dots and dashes")
    if is_from_environment(name):
        raise InputError(f"{name} names the token in the environment; choose another name")
    path, secret = _folder(project) / f"{name}.json", f"glia_{secrets.token_urlsafe(32)}"
    if path.exists():
        raise InputError(f"there is a token {name!r} already; `glia token remove {name}` ends it")
    project.make_folders()
    with files.reporting(f"write {path}"):
        files.make_private_folder(path.parent)
        with files.scratch(path.parent) as draft:
            draft.write_text(json.dumps({"sha256": _hash(secret), "read_only": read_only}))
            files.publish(draft, path)
    return secret


def remove(project: Project, name: str) -> None:
    """Delete a stored token. One from the environment cannot be removed."""
    if name not in {token.name for token in listed(project)} - _FROM_ENVIRONMENT.keys():
        raise InputError(f"there is no stored token {name!r}; `glia token list` shows them")
    (_folder(project) / f"{name}.json").unlink()


def listed(project: Project) -> list[Token]:
    """Return all tokens, both stored and from the environment."""
    return [token for _, token in _known(project)]


def find(project: Project, secret: str) -> Token | None:
    """Return the token with this secret, if any.

    The tokens are read afresh each time, so that a removed one stops working at once.
    """
    given = _hash(secret)
    return next((t for known, t in _known(project) if hmac.compare_digest(known, given)), None)


def _known(project: Project) -> list[tuple[str, Token]]:
    """Return each token with the hash of its secret.

    Read-only tokens come first, so that a secret that is given both ways can only read.
    """
    found = []
    for name, read_only in _FROM_ENVIRONMENT.items():
        if secret := os.environ.get(name, "").strip():
            if len(secret) < _SHORTEST:
                raise InputError(f"{name} must have at least {_SHORTEST} characters")
            found.append((_hash(secret), Token(name, read_only)))
    for path in sorted(_folder(project).glob("*.json")):
        try:
            kept = json.loads(path.read_text())
            found.append((str(kept["sha256"]), Token(path.stem, bool(kept["read_only"]))))
        except (OSError, ValueError, KeyError, TypeError):
            continue  # just removed, or damaged: either way it admits nobody
    return sorted(found, key=lambda pair: not pair[1].read_only)


def is_from_environment(name: str) -> bool:
    return name in _FROM_ENVIRONMENT


def _folder(project: Project) -> Path:
    return project.state / "tokens"


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
