"""Team mode's settings: the server that has the project's facts, and the project's names there."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.project import config_file
from glia_workers.core.system import git

FOLDERS = "team*"  # in the state folder; each has a replica and a queue
_URL = re.compile(
    r"postgres(?:ql)?://(?:[^:@/]*(?::(?P<password>[^@/]*))?@)?"
    r"(?P<hosts>(?:(?:\[[^]@/]*\]|[^:@/?,]*)(?::\d*)?,?)*+)(?P<database>/[^@?]*)?(?:\?(?P<more>.*))?"
)
_REMOTE = re.compile(r"(?:[\w+]+://(?:.*@)?([^/:]+)(?::\d*)?/|(?:.*@)?([^/:]{2,}):(?!//))(.*)")
_MOST_HOPS = 3  # how many origins that are folders are followed, from a clone of a clone


@dataclass(frozen=True, slots=True)
class Team:
    """The PostgreSQL server that holds a project's facts in team mode."""

    url: str = field(repr=False)
    name: str | None = None  # the project's name on the server; None derives it from git

    @classmethod
    def configured(cls, home: Path) -> "Team | None":
        """Return the team that the environment or the user's settings name, or None.

        A project's own files cannot set it.
        """
        given = os.environ.get("GLIA_DATABASE_URL")  # empty turns the user's setting off
        if given is None:
            own = config_file.toml(home / "config.toml", if_it_has="database_url")
            given = str(own.get("database_url", ""))
        if not (url := given.strip()):
            return None
        if not _URL.fullmatch(url):  # never show it: any part of it may be the password
            raise InputError(
                "the setting database_url must read postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
                "with any @, / or % in the password percent-encoded"
            )
        name = os.fsencode(os.environ.get("GLIA_PROJECT", "")).decode(errors="replace").strip()
        limits.require_within("GLIA_PROJECT", len(name), 200)
        return cls(url, name or None)

    @property
    def folder(self) -> str:
        """The name of the team's subfolder in the state folder.

        It does not depend on the URL, so that a new address or password strands no queued fact.
        """
        return f"team-{_hash(self.name)}" if self.name else "team"

    @property
    def server(self) -> str:
        """The URL without its user, password and options, which is safe to show."""
        parts = _URL.fullmatch(self.url)
        assert parts
        return f"postgresql://{parts['hosts']}{parts['database'] or ''}"

    def scrubbed(self, message: str) -> str:
        """Return the first line of a message from the driver, without any password."""
        parts = _URL.fullmatch(self.url)
        assert parts
        more = parts["more"] or ""
        found = [parts["password"], *re.findall(r"password=([^&]*)", more)]
        found += [unquote(parts["password"] or ""), *parse_qs(more).get("password", ())]
        message = message.replace(self.url, self.server)
        for secret in sorted(filter(None, found), key=len, reverse=True):
            message = message.replace(secret, "***")
        return " ".join(message.strip().split("\n")[0].split())

    def aliases(self, root: Path, cache: Path) -> list[str]:
        """Return the names that the server may know this project by, the surest first.

        A shallow clone lacks the first commit, and a fork has another origin, so both are used.
        """
        if self.name:
            return [named(self.name)]
        within = (git.run(root, "rev-parse", "--show-prefix") or "").strip()
        return [f"{alias} {within}".strip() for alias in _git_aliases(root, cache, _MOST_HOPS)]

    def new_name(self, root: Path, aliases: list[str]) -> str:
        """Return the name for a project that the server does not know yet."""
        return self.name or f"{re.sub(r'[^A-Za-z0-9]+', '-', root.name)[:40]}-{_hash(aliases[0])}"


def named(name: str) -> str:
    """Return the alias of a project that is given by name."""
    return f"name {name}"


def _git_aliases(folder: Path, cache: Path | None, hops: int) -> list[str]:
    """Return a repository's aliases: its origin, then its first commit.

    An origin that is a folder gives its own aliases, for up to `hops` steps.
    """
    origin = (git.run(folder, "config", "--get", "remote.origin.url") or "").strip()
    found = []
    if remote := _REMOTE.fullmatch(origin):
        path = remote[3].strip("/").removesuffix(".git")
        found.append(f"origin {remote[1] or remote[2]}/{path}".lower())
    elif origin and hops:
        if origin.startswith("file://"):
            from urllib.request import url2pathname

            origin = url2pathname(urlsplit(origin).path)
        found += _git_aliases(folder / origin, None, hops - 1)
    if commit := _first_commit(folder, cache):
        found.append(f"commit {commit}")
    return list(dict.fromkeys(found))


def _first_commit(folder: Path, cache: Path | None) -> str:
    """Return the repository's first commit, or "" if it has none or is shallow.

    The answer is kept in the file `cache`, because git walks the whole history to find it.
    """
    with suppress(OSError, ValueError):
        if cache and (known := cache.read_text()):
            return known
    if git.run(folder, "rev-parse", "--is-shallow-repository") != "false\n":
        return ""
    walk = ("rev-list", "--first-parent", "--max-parents=0")
    commits = git.run(folder, *walk, "HEAD", "--") or git.run(folder, *walk, "--branches") or ""
    commit = commits.partition("\n")[0]
    with suppress(OSError):
        if cache:
            cache.touch(mode=0o600)
            cache.write_text(commit)
    return commit


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
