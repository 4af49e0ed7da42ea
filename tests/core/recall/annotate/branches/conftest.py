import pytest

from tests.support import git, repository, write

AUTH = "TIMEOUT = 30\n\n\ndef login(user):\n    return check(user)\n\n\ndef logout():\n    end()\n"
BILLING = "import stripe\n\n\ndef charge_card(order):\n    return stripe.pay(order.total)\n"


def commit(root, files, message="change"):
    write(root, files)
    git(root, "add", "-A")
    git(root, "commit", "-qm", message)


def unmerged(memory):
    return {fact.id: fact.unmerged for fact in memory.list() if fact.unmerged}


@pytest.fixture
def on_feature(root, memory):
    """A memory whose checkout is on a new branch, with no changes yet."""
    repository(root, {"auth.py": AUTH, "README.md": "A shop. Run the tests with pytest.\n"})
    memory.scan()
    git(root, "switch", "-qc", "feature")
    return memory


@pytest.fixture
def on_main(root, on_feature):
    """The same back on main, which has moved on, with one fact about the branch and one general."""
    commit(root, {"billing.py": BILLING})
    on_feature.learn("Cards are charged at once.", id="k", about="billing.py:charge_card")
    on_feature.learn("I prefer small commits.", id="general")
    git(root, "switch", "-q", "main")
    commit(root, {"other.py": "X = 1\n"})
    return on_feature
