import json
import random
import time

import pytest

from glia_workers import GliaError, Memory
from glia_workers.core.recall.views import duplicates
from tests.support import digest, ids, modules, run, sql, until, write
from tests.systems import IS_WINDOWS

WORDS = ["lease", "worker", "queue", "retry", "backoff", "token", "session", "cookie", "cache"]


def pass_time(project, ticks):
    sql(project.store("project"), "UPDATE activity SET tick = tick + ?", ticks)


def test_plain_recall_writes_nothing_and_an_adapting_one_changes_no_knowledge(memory, project):
    memory.learn("A walrus.", id="a")
    before, stored = digest(memory), sql(project.store("project"), "SELECT revision FROM meta")
    memory.recall("walrus")
    assert sql(project.store("project"), "SELECT revision FROM meta") == stored
    memory.recall("walrus", adapt=True)
    shown = memory.show("a")
    assert (shown.uses, shown.confidence > 0, shown.revision, digest(memory)) == (
        1,
        True,
        1,
        before,
    )
    assert sql(project.store("project"), "SELECT magnitude FROM glyphs") == [(33,)]


def test_use_breaks_a_tie_and_never_buries_a_better_match_or_surfaces_elsewhere(memory):
    for id in "ab":
        memory.learn("Walruses like clams.", id=id)
    memory.learn("Walruses haul out on ice.", id="ice")
    assert ids(memory, "clams") == ["b", "a"]
    for _ in range(40):
        memory.feedback("a", query="what do they like")
    assert ids(memory, "clams") == ["a", "b"]
    assert ids(memory, "walruses on ice")[0] == "ice"
    assert (ids(memory, "ice"), ids(memory, "zeppelin")) == (["ice"], [])
    memory.feedback("a", "reset")
    assert (ids(memory, "clams"), memory.show("a").uses) == (["b", "a"], 0)
    assert memory.doctor(deep=True).ok


def test_reinforcing_a_hit_never_lowers_it_for_that_query(root, memory):
    chance = random.Random(0)

    def text(count):
        return " ".join(chance.sample(WORDS, count))

    write(
        root,
        {f"m{n}.py": f"def a():\n    '{text(4)}'\n\ndef b():\n    '{text(3)}'\n" for n in range(8)},
    )
    memory.scan()
    memory.import_facts({"id": f"n{n}", "content": text(chance.randint(2, 6))} for n in range(25))
    for _ in range(80):
        query = text(chance.randint(1, 3))
        before = ids(memory, query)
        chosen = chance.choice(before)
        if "#" not in chosen and chance.random() < 0.5:
            memory.confirm(chosen)
        else:
            memory.feedback(chosen, query=query)
        assert ids(memory, query).index(chosen) <= before.index(chosen)
    assert memory.doctor(deep=True).ok


def test_feedback_teaches_words_and_survives_edits_and_a_new_index(root, memory, project):
    source = "def renew(cookie):\n    return cookie\n"
    write(root, {"auth.py": source, **modules(3)})
    memory.scan()
    run(root, "feedback", "helpful", "auth.py#renew", "--query", "randomly logged out")
    write(root, {"auth.py": f"def other():\n    pass\n\n\n{source}"})
    if IS_WINDOWS:  # which deletes no file that is open
        memory.close()
    project.index.unlink()
    memory.scan()
    assert ids(memory, "why are users logged out")[0] == "auth.py#renew"
    memory.feedback("auth.py#renew", "unhelpful", query="randomly logged out")
    assert ids(memory, "why are users logged out") == []


def test_what_was_taught_matches_well_and_also_when_only_code_is_asked_for(root, memory):
    write(root, {"auth.py": "class Jar:\n    def renew(self):\n        pass\n", **modules(3)})
    memory.scan()
    memory.feedback("auth.py:renew", query="randomly logged out")
    for kind in (None, "code"):
        found = memory.recall("randomly logged out", kind=kind)
        assert (found.hits[0].symbol, found.matched_well, found.notes) == ("Jar.renew", True, [])


def test_memories_used_together_are_found_by_unbinding(root, memory):
    write(root, {"auth.py": "def renew(cookie):\n    return cookie\n"})
    memory.scan()
    memory.learn("The proxy strips headers.", id="proxy")
    memory.feedback(["proxy", "auth.py#renew"])
    (_, reached) = memory.recall("proxy", explore=True).hits
    assert (reached.id, reached.via.relation) == ("auth.py#renew", "used with")
    memory.forget("proxy", purge=True)
    assert ids(memory, "renew", explore=True) == ["auth.py#renew"]
    assert memory.doctor(deep=True).ok


def test_usage_goes_with_a_text_that_is_purged_or_replaced(memory, project):
    memory.learn("A public kiwi.", id="public")
    memory.learn("The kiwi is called narwhalword.", id="secret")
    memory.recall("kiwi narwhalword", adapt=True)
    memory.forget("secret", purge=True)
    assert memory.show("public").uses == 1
    memory.learn("Cats purr.", id="public")
    assert (memory.show("public").uses, memory.doctor(deep=True).ok) == (0, True)
    memory.close()
    assert not any(b"narwhalword" in path.read_bytes() for path in project.state.glob("*.db*"))


def test_recall_lists_the_tags_that_occur_with_its_hits(memory):
    memory.learn("Tokens are signed.", tags=["auth"])
    for text, tags in (("One.", ["auth", "oauth"]), ("Two.", ["auth", "oauth"]), ("3.", ["ops"])):
        memory.learn(text, tags=tags)
    assert memory.recall("auth tokens").related == ["oauth"]


def test_a_contradiction_is_announced_ranked_and_resolved_with_nothing_deleted(root, memory):
    memory.learn("Alice lives in Paris.", id="old")
    assert (
        "old  Alice lives in Paris."
        in run(root, "learn", "Alice moved to London.", "--id", "new").stderr
    )
    (listed,) = json.loads(run(root, "conflicts", "--json").stdout)
    assert (listed["ids"], listed["kind"]) == (["new", "old"], "value")
    hits = memory.recall("Paris").hits
    assert [(hit.id, hit.conflicts) for hit in hits] == [("new", ["old"]), ("old", ["new"])]

    run(root, "conflicts", "supersede", "old")
    assert (memory.conflicts(), ids(memory, "Paris")) == ([], ["new", "old"])
    assert memory.context().ids == ["new"]
    memory.undo("old")
    run(root, "conflicts", "both-hold", "old", "new")
    assert (memory.conflicts(), ids(memory, "Paris")) == ([], ["old"])
    memory.undo("new")
    assert memory.show("new").conflicts == ["old"]
    memory.both_hold("old", "new")
    assert memory.learn("Alice lives in Rome.", id="new").conflicts == ["old"]
    memory.supersede("old")
    memory.forget("new")
    assert (memory.show("old").superseded_by, memory.context().ids) == (None, ["old"])


def test_given_claims_meet_those_in_sentences_and_go_with_the_text(memory):
    memory.learn("The cache TTL is 5 minutes.", id="ttl")
    claim = {"subject": "cache", "attribute": "ttl", "value": "1 hour"}
    assert memory.learn("Wir halten es eine Stunde.", id="de", claims=[claim]).conflicts == ["ttl"]
    assert memory.learn("Etwas anderes.", id="de").conflicts == []
    with pytest.raises(GliaError, match="SUBJECT = VALUE"):
        memory.learn("x", claims=["no sign"])


def test_facts_about_other_code_or_by_other_speakers_do_not_conflict(root, memory):
    write(root, {"a.py": "x = 1\n", "b.py": "x = 2\n"})
    for name, city, seconds in (("a", "Paris", 5), ("b", "Rome", 9)):
        memory.learn(f"The timeout is {seconds} seconds.", about=f"{name}.py")
        memory.learn(f"I live in {city}.", author=name)
    assert memory.conflicts() == []


def test_an_archived_fact_leaves_the_context_is_still_found_and_revives(memory, project):
    memory.learn("A walrus.", id="old")
    memory.learn("A narwhal.", id="pinned", pinned=True)
    pass_time(project, 100_000)
    memory.learn("An orca.", id="new")
    assert memory.think().tiers == {"active": 2, "warm": 0, "cold": 0, "archived": 1}
    assert (memory.context().ids, ids(memory, "walrus")) == (["pinned", "new"], ["old"])
    assert [fact.id for fact in memory.list(tier="archived")] == ["old"]
    memory.recall("walrus", adapt=True)
    assert "old" in memory.context().ids
    assert memory.think().tiers["active"] == 3


def test_a_project_left_alone_for_a_year_recalls_as_it_did(memory, monkeypatch):
    memory.import_facts({"content": f"The {word} of a worker."} for word in WORDS)
    memory.recall("lease", adapt=True)

    def seen():
        return memory.think().tiers, memory.recall("worker lease").hits, memory.context().text

    before, now, year = seen(), time.time_ns, 366 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: now() + year)
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 1e9)
    assert seen() == before
    assert before[0]["active"] == len(WORDS)


def test_tiers_do_not_depend_on_how_often_think_ran(tmp_path):
    placed = []
    for often in (True, False):
        (tmp_path / str(often)).mkdir()
        with Memory.open(tmp_path / str(often)) as memory:
            for number in range(30):
                memory.learn(f"Fact {number}.")
                pass_time(memory._project, 150)
                if often or number == 29:
                    memory.think()
            placed.append([fact.tier for fact in memory.list()])
    assert placed[0] == placed[1]
    assert len(set(placed[0])) >= 3


def test_a_worker_ages_facts_by_itself(memory, project, start):
    memory.learn("A walrus.", id="old")
    pass_time(project, 100_000)
    start("worker")
    assert until(lambda: memory.show("old").tier == "archived")


def test_think_proposes_merging_near_duplicates_but_not_opposites(memory):
    text = "Run the database migrations on the staging cluster with make migrate"
    memory.learn(f"{text}.", id="short")
    memory.learn(f"Always {text.lower()}.", id="long")
    memory.learn(f"Do not {text.lower()}.", id="opposite")
    memory.import_facts({"content": f"Service {a} calls service {b}."} for a, b in ("XY", "YX"))
    assert [pair.ids for pair in memory.think().duplicates] == [["long", "short"]]


def test_past_its_limit_think_judges_the_closest_pairs(memory, monkeypatch):
    texts = [
        "The nightly export job writes its report to the shared drive before dawn.",
        "The nightly export job writes its report to the shared drive before dawn!",
        "Walruses haul out on the ice in large noisy herds during the winter.",
        "Walruses haul out on the ice in large noisy herds during the long winter.",
    ]
    memory.import_facts({"id": f"n{n}", "content": text} for n, text in enumerate(texts))
    assert len(memory.think().duplicates) == 2
    monkeypatch.setattr(duplicates, "_MOST_JUDGED", 1)
    assert [sorted(pair.ids) for pair in memory.think().duplicates] == [["n0", "n1"]]


def test_usage_and_claims_survive_a_repair(memory, project):
    memory.learn("The port is 80.", id="a")
    memory.learn("The port is 81.", id="b")
    memory.feedback(["a", "b"], query="zeppelin")
    sql(project.store("project"), "DELETE FROM cues")
    assert not memory.doctor(deep=True).ok
    assert memory.doctor(repair=True).ok
    assert (ids(memory, "zeppelin"), len(memory.conflicts())) == (["b", "a"], 1)
