import os

import pytest

from glia_workers.core.system.git_rules import GitRules
from tests.support import git, repository, write


def test_only_staging_an_ignored_file_changes_the_rules(root):
    repository(root, {".gitignore": "*.log\n", "a.log": "", "b.log": ""})
    git(root, "add", "-f", "a.log")
    rules = GitRules(root)
    write(root, {"new.py": ""})
    git(root, "add", "new.py")
    assert not rules.have_changed()
    git(root, "rm", "-q", "--cached", "a.log")
    git(root, "add", "-f", "b.log")  # the index keeps its size
    assert rules.have_changed()


@pytest.mark.parametrize("file", ["above", "user's", "configured"])
def test_a_rule_file_outside_the_folder_is_noticed(root, tmp_path, file):
    repository(root, {"app/a.py": ""})
    path = root / ".gitignore" if file == "above" else tmp_path / "ignores"
    if file == "configured":
        git(root, "config", "core.excludesFile", path)
    elif file == "user's":
        path = tmp_path / os.environ["XDG_CONFIG_HOME"] / "git" / "ignore"
    rules = GitRules(root / "app")
    assert not rules.have_changed()
    write(path.parent, {path.name: "*.py\n"})
    assert rules.have_changed()
