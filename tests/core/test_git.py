from glia_workers.core.git import head
from tests.support import git, repository


def test_the_head_is_what_git_says_wherever_it_keeps_it(root, tmp_path):
    repository(root, {"a.py": "a = 1\n"})
    git(root, "checkout", "-qb", "fix/größe")
    git(root, "worktree", "add", "-q", "-b", "other", str(tmp_path / "linked"))
    commit = git(root, "rev-parse", "HEAD").strip()
    for _ in ("loose", "packed"):
        assert head(root) == {"branch": "fix/größe", "commit": commit}
        assert head(tmp_path / "linked") == {"branch": "other", "commit": commit}
        git(root, "pack-refs", "--all")
    git(root, "checkout", "-q", "--detach")
    assert head(root) == {"commit": commit}
