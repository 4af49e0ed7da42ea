from contextlib import ExitStack

import pytest

from glia_workers import Memory
from tests.support import git, repository
from tests.tasks.facts.clones import pull, push


@pytest.fixture
def team(tmp_path):
    """Two clones that both know the facts `a` and `b`."""
    git(
        tmp_path,
        "clone",
        "-q",
        "--bare",
        repository(tmp_path / "seed", {"x.py": "x = 1"}),
        "origin.git",
    )
    with ExitStack() as stack:
        for name in ("ann", "bob"):
            git(tmp_path, "clone", "-q", "origin.git", name)
        ann, bob = (stack.enter_context(Memory.open(tmp_path / name)) for name in ("ann", "bob"))
        ann.learn("A one.", id="a")
        ann.learn("B one.", id="b")
        push(ann)
        assert pull(bob).created == 2
        yield ann, bob
