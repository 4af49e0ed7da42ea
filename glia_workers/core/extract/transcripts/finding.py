"""Finding transcripts: under a path that the user names, or where a client keeps a project's."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote, urlsplit

from platformdirs import user_config_path

from glia_workers.core.errors import InputError
from glia_workers.core.extract.transcripts import lines, opencode, reading
from glia_workers.core.extract.transcripts.reading import Transcript
from glia_workers.core.project.paths import DATABASE_NAMES, enclosing_project

# In a folder, a file with another ending is looked at only if it starts as JSON does.
_ENDINGS = (".jsonl", ".ndjson", ".json", ".zst", ".db", ".sqlite")
_SQLITE = b"SQLite format 3\0"
_EDITORS = ("Code", "Code - Insiders", "VSCodium")
_EDITOR_SERVERS = (".vscode-server", ".vscode-server-insiders")


def among(paths: Iterable[Path], *, by_ending: bool) -> list[Transcript]:
    """Return the transcripts that these files hold, told by their content, oldest first.

    The order makes an original the owner of the turns that a later fork copied.
    """
    found = []
    for path in _oldest_first(paths):
        # Opening one of our databases would drop our locks. macOS keeps attributes in `._` files.
        if not path.name.startswith((*DATABASE_NAMES, "._")):
            with suppress(OSError, lines.TooLargeError):
                with path.open("rb", 0) as file:
                    start = file.read(len(_SQLITE))
                if start[:1] == b"{" or path.suffix.lower() in _ENDINGS or not by_ending:
                    found += _in_file(path, is_database=start == _SQLITE)
    return found


def of_client(client: str, checkouts: Sequence[Path], changed_since: float) -> list[Transcript]:
    """Return a client's transcripts of work in these checkouts, oldest first."""
    guessed = {
        path: folder
        for path, folder in _candidates(client, checkouts)
        if _last_change(path) >= changed_since
    }
    found = []
    for path in _oldest_first(guessed):
        with suppress(InputError):  # one bad file must not hide the others
            if client == opencode.CLIENT:
                found += _in_database(path, changed_since)
            else:
                found.append(Transcript(str(path), folder=reading.folder_of(path) or guessed[path]))
    return [each for each in found if each.folder and is_inside(each.folder, checkouts)]


def is_inside(folder: str, checkouts: Sequence[Path]) -> bool:
    """Return whether a folder belongs to one of the checkouts, and not to a project within it."""
    with suppress(OSError, ValueError, RuntimeError):
        if Path(folder).is_absolute():
            path = Path(folder).resolve()
            return any(map(path.is_relative_to, checkouts)) and (
                (nearest := enclosing_project(path)) is None
                or any(checkout.is_relative_to(nearest) for checkout in checkouts)
            )
    return False


def _in_file(path: Path, *, is_database: bool) -> list[Transcript]:
    if is_database:
        with suppress(InputError):  # so it is not OpenCode's, as far as anyone can tell
            if opencode.may_be_its_database(path):
                return _in_database(path, 0)
        return []
    return [Transcript(str(path))] if reading.format_of(path) else []


def _in_database(path: Path, changed_since: float) -> list[Transcript]:
    whole = Transcript(str(path))
    sessions = opencode.sessions(path, int(changed_since * 1000))
    return [replace(whole, session=each.id, folder=each.folder) for each in sessions]


def _candidates(client: str, checkouts: Sequence[Path]) -> Iterator[tuple[Path, str | None]]:
    """Yield each file that may be a transcript, with the folder that its place suggests."""
    home = Path.home()
    match client:
        case "claude-code":
            yield from _anywhere(
                _moved("CLAUDE_CONFIG_DIR", home / ".claude"), "projects/*/*.jsonl"
            )
        case "codex":
            for place in ("sessions", "archived_sessions"):
                folder = _moved("CODEX_HOME", home / ".codex") / place
                yield from _anywhere(folder, "**/rollout-*.jsonl*")
        case "gemini":
            # A project's folder used to be named by a hash, and to have no `.project_root`.
            hashed = {sha256(os.fsencode(root)).hexdigest(): str(root) for root in checkouts}
            for path in _moved("GEMINI_CLI_HOME", home).glob(".gemini/tmp/*/chats/session-*.json*"):
                yield path, hashed.get(path.parents[1].name)
        case "cursor":
            slugs = {_slug(str(root)): str(root) for root in checkouts}
            for project in home.glob(".cursor/projects/*"):
                if root := slugs.get(_slug(project.name)):
                    for pattern in ("agent-transcripts/*.jsonl", "agent-transcripts/*/*.jsonl"):
                        yield from ((path, root) for path in project.glob(pattern))
        case "vscode":
            users = [user_config_path(name, appauthor=False, roaming=True) for name in _EDITORS]
            for user in users + [home / name / "data" for name in _EDITOR_SERVERS]:
                for path in user.glob("User/workspaceStorage/*/*/transcripts/*.jsonl"):
                    yield path, _workspace_folder(path.parents[2])
        case "opencode":
            data = _moved("XDG_DATA_HOME", home / ".local" / "share")
            yield from _anywhere(data, "opencode/opencode*.db")


def _anywhere(folder: Path, pattern: str) -> Iterator[tuple[Path, None]]:
    return ((path, None) for path in folder.glob(pattern))


def _moved(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def _workspace_folder(storage: Path) -> str | None:
    """Return the folder that one of VS Code's workspace storages belongs to."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        address = json.loads((storage / "workspace.json").read_bytes())["folder"]
        return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(urlsplit(address).path))
    return None


def _last_change(path: Path) -> float:
    """Return when a regular file or its write-ahead log was last written, or -1 if it is none."""
    times = [-1.0]
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            times += [status.st_mtime, status.st_ctime]  # a file that is moved in keeps its mtime
            times.append(Path(f"{path}-wal").stat().st_mtime)
    return max(times)


def _oldest_first(paths: Iterable[Path]) -> list[Path]:
    dated = []
    for path in paths:
        with suppress(OSError):
            if path.is_file():  # reading a pipe would use it up
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated)]
