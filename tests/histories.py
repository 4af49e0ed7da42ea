"""Making git histories quickly: one process for any number of commits."""

import subprocess

from tests.support import git

DAY = 86_400
START = 1_700_000_000  # 14 November 2023


def commit(message, files=None, *, day=None, at=None, author="Ann Lee <ann@example.com>"):
    """A commit for `grow`. A file's content is None to delete it."""
    return message, files or {}, START + day * DAY if day is not None else at, author


def grow(root, *commits, branch="main", start=None):
    """Add commits to a branch, check it out, and return their hashes, oldest first."""
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", branch)
    elif start is None:
        start = "HEAD"
    stream = b""
    for number, (message, files, at, author) in enumerate(commits):
        who = f"{author} {at or START + number * 60} +0200"
        stream += f"commit refs/heads/{branch}\nauthor {who}\ncommitter {who}\n".encode()
        stream += _data(message) + (f"from {start}^0\n".encode() if start and not number else b"")
        for path, content in files.items():
            gone = f"D {path}\n".encode()
            stream += (
                gone if content is None else f"M 644 inline {path}\n".encode() + _data(content)
            )
    subprocess.run(
        ["git", "-C", root, "fast-import", "--quiet", "--force"], input=stream, check=True
    )
    git(root, "checkout", "-qf", branch)
    return git(root, "rev-list", "--reverse", f"-{len(commits)}", "HEAD").split()


def subjects(memory, query="*", **options):
    hits = memory.recall(query, kind="commit", **{"limit": 100, **options}).hits
    return [hit.content.partition("\n")[0] for hit in hits]


def _data(text):
    return b"data %d\n%b\n" % (len(text.encode()), text.encode())
