"""A later commit on a fact's subject adds to its doubt, unless it is the work that it tells of."""

from datetime import UTC, datetime, timedelta

from tests.support import git, repository

SAID = "SOCKS proxies are unsupported."


def commit(root, message, days):
    when = (datetime.now(UTC) + timedelta(days=days)).isoformat(timespec="seconds")
    git(root, "commit", "--allow-empty", "-qm", message, "--date", when)


def test_only_a_commit_well_after_a_fact_casts_doubt_and_never_enough_alone(root, memory):
    repository(root, {"client.py": "def connect():\n    pass\n"})
    memory.learn(SAID, id="socks")
    memory.learn("I prefer small commits.", id="general")
    commit(root, "Say that SOCKS proxies are unsupported", days=1)
    commit(root, "Tidy the imports", days=40)
    memory.scan()
    assert memory.show("socks").doubt == 0
    commit(root, "Connect through SOCKS proxies", days=60)
    memory.scan()
    fact = memory.show("socks")
    assert 0.1 < fact.doubt < 0.5 and '"Connect through SOCKS proxies"' in fact.doubt_reason
    assert memory.show("general").doubt == 0
