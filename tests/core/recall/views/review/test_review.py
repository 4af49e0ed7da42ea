import json
import shlex

import pytest

from glia_workers import InputError, Memory
from glia_workers.core.model.occasion import Occasion
from glia_workers.core.recall.views.review import waiting
from glia_workers.tasks.jobs import tally
from tests.support import git, report, repository, run, write

FILLER = "".join(f"    step_{n} = prepare(page, {n})\n" for n in range(30))
CACHE = f"def cache_page(page):\n{FILLER}    return store(page, max_age=3600)\n"
FILES = {
    "cache.py": CACHE,
    "limits.py": "UPLOAD_LIMIT = 25\nUNRELATED = 1\n",
    "upload.py": "def check_upload(size):\n    return size < UPLOAD_LIMIT\n",
}
AGE = "cache_page stores a page with a max_age of 3600 seconds."


@pytest.fixture
def doubted(root, memory):
    """A memory with the fact `age`, whose value has changed among much else."""
    repository(root, FILES)
    memory.scan()
    memory.learn(AGE, id="age", about="cache.py:cache_page")
    write(root, {"cache.py": CACHE.replace("3600", "7200").replace("prepare", "make_ready")})
    return memory


def learn_pairs(memory):
    memory.learn("We use Jest for unit tests.", id="jest")
    memory.learn("We switched from Jest to Vitest for unit tests.", id="vitest")
    memory.learn("Walruses migrate in spring.", id="short")
    memory.learn("The walruses migrate in spring.", id="long")


def listed(memory):
    return [(item.kind, [fact.id for fact in item.facts]) for item in memory.review()]


def settle(root, item, verdict):
    (command,) = [remedy.command for remedy in item.remedies if remedy.verdict == verdict]
    run(root, *shlex.split(command)[1:])


def test_the_list_has_each_thing_once_most_urgent_first_and_status_counts_it(root, doubted):
    learn_pairs(doubted)
    doubted.learn("I prefer small commits.")
    assert listed(doubted) == [
        ("doubt", ["age"]),
        ("conflict", ["jest", "vitest"]),
        ("duplicate", ["short", "long"]),
    ]
    counted = report(root, "status")["review"]
    assert (counted["total"], counted["kinds"]["doubt"], counted["is_exact"]) == (3, 1, True)
    assert [item["id"] for item in report(root, "review", "-n", "1")] == ["age"]
    assert len(report(root, "review", "--kind", "duplicate")) == 1
    assert "To review: 2." in doubted.deliver(Occasion("start", conversation="one")).text
    printed = run(root, "review", "--check", code=1).stdout
    assert "+ return store(page, max_age=7200)" in printed
    assert "$ glia conflicts supersede jest --by vitest" in printed


def test_a_diff_has_only_the_lines_that_matter(doubted):
    assert doubted.review()[0].diff.split("\n") == [
        "@@ cache.py:32",
        "- return store(page, max_age=3600)",
        "+ return store(page, max_age=7200)",
    ]


def test_a_diff_reaches_a_constant_that_inferred_code_uses(root, memory):
    repository(root, FILES)
    memory.scan()
    memory.learn("check_upload refuses a size of 25 or more.")
    write(root, {"limits.py": "UPLOAD_LIMIT = 50\nUNRELATED = 2\n"})
    assert memory.review()[0].diff == "@@ limits.py:1\n- UPLOAD_LIMIT = 25\n+ UPLOAD_LIMIT = 50"


def test_a_diff_starts_from_the_code_that_was_learned_on_or_shows_no_old_code(root, memory):
    repository(root, {"cache.py": CACHE.replace("3600", "60")})
    write(root, {"cache.py": CACHE})
    memory.scan()
    memory.learn(AGE, about="cache.py:cache_page")
    write(root, {"cache.py": CACHE.replace("3600", "7200")})
    diff = memory.review()[0].diff
    assert (diff.endswith("\n  return store(page, max_age=7200)"), "\n-" in diff) == (True, False)
    write(root, {"cache.py": CACHE})
    git(root, "commit", "-qam", "an hour")
    write(root, {"cache.py": CACHE.replace("3600", "7200")})
    assert "- return store(page, max_age=3600)" in memory.review()[0].diff


@pytest.mark.parametrize(
    "verdicts",
    [
        ("confirm", "keep_newer", "merge"),
        ("replace", "keep_older", "both_hold"),
        ("outdated", "both_hold", "dismiss"),
        ("dismiss", "dismiss", "merge"),
    ],
)
def test_each_printed_command_settles_its_item(root, doubted, verdicts):
    learn_pairs(doubted)
    for item, verdict in zip(doubted.review(), verdicts, strict=True):
        settle(root, item, verdict)
    assert listed(doubted) == []
    assert len(doubted.list()) >= 5


def test_commands_hold_for_global_facts_and_awkward_ids(root, memory):
    memory.learn("The timeout is 30 seconds.", id="-old 'one'", scope="global")
    memory.learn("The timeout is 60 seconds.", id="$(new)", scope="global")
    (item,) = memory.review()
    assert memory.review(scope="project") == []
    settle(root, item, "keep_newer")
    assert memory.show("-old 'one'").superseded_by == "$(new)"


def test_a_dismissed_doubt_keeps_its_warning_and_returns_for_a_new_reason(root, doubted):
    with pytest.raises(InputError, match="no item 'nothing'"):
        doubted.dismiss("age", "nothing")
    assert doubted.dismiss("age") == ["age"]
    write(root, {"cache.py": CACHE.replace("3600", "7200") + "\n\ndef other(): ...\n"})
    assert (listed(doubted), doubted.show("age").doubt >= 0.5) == ([], True)
    write(root, {"cache.py": CACHE.replace("3600", "5")})
    assert listed(doubted) == [("doubt", ["age"])]


def test_a_fresh_clone_fails_the_check_until_the_item_is_settled_and_shared(
    root, doubted, tmp_path
):
    def share():
        doubted.snapshot()
        git(root, "add", "-A")
        git(root, "commit", "-qm", "share")

    share()
    git(tmp_path, "clone", "-q", root, "first")
    (item,) = json.loads(run(tmp_path / "first", "review", "--check", "--json", code=1).stdout)
    assert (item["id"], "max_age=3600" in item["diff"]) == ("age", True)
    doubted.dismiss("age")
    share()
    git(tmp_path, "clone", "-q", root, "second")
    run(tmp_path / "second", "review", "--check")


def test_a_fact_from_an_older_brain_file_is_tied_before_it_is_judged(root):
    repository(root, FILES)
    fact = {"id": "age", "content": AGE, "commit": git(root, "rev-parse", "HEAD").strip()}
    write(root, {"brain.ndjson": json.dumps(fact) + "\n", "cache.py": CACHE.replace("3600", "9")})
    with Memory.open(root) as memory:
        assert memory.review(read_only=True) == []
        assert listed(memory) == [("doubt", ["age"])]


def test_confirm_takes_many_ids_and_confirms_all_or_none(root, memory):
    for id in ("one", "two"):
        memory.learn(f"Fact {id}.", id=id)
    run(root, "confirm", "one", "missing", code=1)
    assert memory.show("one").confirmations == 0
    assert [done["id"] for done in report(root, "confirm", "one", "two")] == ["one", "two"]
    assert report(root, "confirm", "one")["status"] == "confirmed"
    assert (memory.confirm("two").id, memory.confirm(["two"])[0].id) == ("two", "two")


def test_older_facts_of_a_large_memory_are_counted_from_the_workers_tally(
    memory, pipeline, monkeypatch
):
    monkeypatch.setattr(waiting, "AT_ONCE", 2)
    monkeypatch.setattr(waiting, "FEW", 2)
    learn_pairs(memory)
    memory.learn("I prefer small commits.")
    assert (memory.status().review.total, memory.status().review.is_exact) == (0, False)
    assert tally.queue_if_due(pipeline.stores, pipeline.queue)
    assert pipeline.queue.step([tally.TALLY.name])
    assert not tally.queue_if_due(pipeline.stores, pipeline.queue)  # one count at a time
    assert pipeline.ledger.unfinished([tally.TALLY.name]) == 1
    while pipeline.queue.step([tally.TALLY.name]):
        pass
    assert memory.status().review.kinds == {"conflict": 1}
    assert "To review: 1." in memory.deliver(Occasion("start", conversation="one")).text
    memory.review()
    assert memory.status().review.kinds == {"conflict": 1, "duplicate": 1}
    memory.supersede("jest")
    assert memory.status().review.kinds == {"duplicate": 1}
    assert "To review" not in memory.deliver(Occasion("start", conversation="two")).text
