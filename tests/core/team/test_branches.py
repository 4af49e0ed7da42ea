"""A fact reaches the server at once, and its branch reaches a teammate later, if ever."""

from tests.core.recall.annotate.branches.conftest import AUTH, BILLING, commit, unmerged
from tests.support import git, repository


def test_a_teammates_unpushed_work_is_unmerged_until_its_squash_is_pulled(machine, tmp_path):
    repository(tmp_path / "ann", {"auth.py": AUTH})
    git(tmp_path, "clone", "-q", "ann", "bob")
    ann, bob = (machine(name, GLIA_PROJECT="shop") for name in ("ann", "bob"))
    git(ann.root, "switch", "-qc", "feature")
    commit(ann.root, {"billing.py": BILLING})
    ann.learn("charge_card must be idempotent.", id="k")
    ann.learn("I prefer small commits.")
    assert (len(bob.list()), unmerged(ann), unmerged(bob)) == (2, {}, {"k": "feature"})
    git(ann.root, "switch", "-q", "main")
    git(ann.root, "merge", "-q", "--squash", "feature")
    commit(ann.root, {})
    git(bob.root, "pull", "-q", "--ff-only", "origin", "main")
    assert unmerged(bob) == {}
