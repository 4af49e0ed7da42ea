"""Sharing facts between clones of one repository."""

from tests.support import git


def known(memory):
    return {fact.id: fact.content for fact in memory.list()}


def push(memory):
    memory.snapshot()
    git(memory.root, "add", "-A")
    git(memory.root, "commit", "-qm", "facts", "--allow-empty")
    git(memory.root, "pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    git(memory.root, "push", "-q", "origin", "HEAD:main")
    return memory.scan().merged


def pull(memory):
    git(memory.root, "pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    return memory.scan().merged
