"""What tests share: real files, real repositories and real processes."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import quote

import apsw
import psutil
from click.testing import CliRunner

from glia_workers.client.cli import cli

GLIA = [sys.executable, "-m", "glia_workers"]


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    settings = ["-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"]
    command = ["git", *identity, *settings, "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def repository(folder, files):
    folder.mkdir(exist_ok=True)
    write(folder, files)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "start", "--allow-empty")
    return folder


def url_of(folder):
    """The URL to clone a folder by. Git on Windows wants the drive right after the two slashes."""
    return f"file://{quote(folder.as_posix(), safe='/:')}"


def glia(root, *arguments, code=0, **options):
    """Run the real command, and insist on its exit code and on no traceback."""
    command = [*GLIA, *(["-C", root] if root else []), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=100, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stderr
    return done


def run(root, *arguments, code=0, **options):
    """The same in this process, which is quicker."""
    words = [*(["-C", root] if root else []), *arguments]
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result


def report(root, *arguments, **options):
    """The command's JSON. It gets a process of its own only if there are options for one."""
    return json.loads((glia if options else run)(root, *arguments, "--json", **options).stdout)


def until(condition, seconds=55):
    """Wait for a condition, and return its value.

    The default is long enough to start three processes in turn beside the fault harness. It stays
    under the minute after which a silent process is replaced, which would hide a fault under test.
    """
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)  # most conditions cost a few milliseconds, which others could use
    return value


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def sql(path, query, *values):
    connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE)
    try:
        connection.set_busy_timeout(10_000)
        return connection.execute(query, values).fetchall()
    finally:
        connection.close()


@contextmanager
def write_lock(path):
    connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE)
    connection.set_busy_timeout(10_000)
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
    finally:
        connection.close()


def bytes_of(*paths):
    """Read files that this process may have open as databases, without dropping its locks."""
    if sys.platform == "win32":  # where a lock outlasts that, but its own bytes cannot be read
        return b"".join(p.read_bytes() for p in paths if not p.name.endswith(("-shm", ".lock")))
    return subprocess.run(["cat", *paths], capture_output=True, check=False).stdout


def downgrade_index(root):
    """Make a project's code index look as release 0.1.0 left it."""
    index = root / ".glia/index.db"
    for table in ("definitions", "imports", "refs", "ties", "tie_terms", "ties_made"):
        sql(index, f"DROP TABLE {table}")
    sql(index, "UPDATE files SET signature = 'old', hash = '1' || substr(hash, instr(hash, '-'))")
    sql(index, "PRAGMA user_version = 1")


def delete_database(path):
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def delete_repository(folder):
    """Delete a folder's `.git`. Git's objects are read-only, which Windows will not delete."""
    for path in (folder / ".git").rglob("*"):
        path.chmod(0o700)
    shutil.rmtree(folder / ".git")


def sources(memory, query, **options):
    return [hit.source for hit in memory.recall(query, **options).hits]


def ids(memory, query, **options):
    return [hit.id for hit in memory.recall(query, **options).hits]


def digest(memory):
    health = memory.doctor(deep=True)
    assert health.digest, health.findings
    return health.digest


def obeying_permissions():
    """For `preexec_fn`: root gives up the right to ignore file modes."""
    if sys.platform == "linux" and os.geteuid() == 0:
        import ctypes

        drop_from_bounding_set, override, read_and_search = 24, 1, 2
        for capability in (override, read_and_search):
            assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0


def modules(count):
    """A package of files that call each other."""
    return {
        f"pkg/module_{n}.py": "".join(
            f"def task_{n}_{k}(order):\n    return task_{(n + 1) % count}_{k}(order) + {k}\n\n\n"
            for k in range(12)
        )
        for n in range(count)
    }
