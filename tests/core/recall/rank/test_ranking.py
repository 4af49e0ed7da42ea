"""Each signal does its job, and together they beat FTS5 on a copy of this repository."""

import tarfile
from pathlib import Path

import pytest

from benchmarks.ranking import needles, peers, scores, sets, unbinding
from glia_workers import Memory
from tests.support import glia, ids, modules, run, sources, write

# Model-labelled: the queries, and the files that answer them. The corpus is the project as it was
# when they were written, so that only a change to ranking can move the score.
CORPUS = Path(__file__).with_name("own-corpus.tar.xz")
QUESTIONS = sets.labelled(Path(__file__).with_name("own-queries.ndjson"), "own")


def test_on_real_code_ranking_beats_fts5_facts_surface_and_unbinding_recovers(root, memory):
    with tarfile.open(CORPUS) as archive:
        files = {file.name: archive.extractfile(file).read() for file in archive if file.isfile()}
    write(root, files)
    assert [path for q in QUESTIONS for path in q.relevant if not (root / path).exists()] == []
    memory.scan()

    def quality(rank):
        return scores.mean({"": [scores.reciprocal_rank(q, rank(q.text, 50)) for q in QUESTIONS]})

    ours = quality(lambda query, limit: sources(memory, query, limit=limit))
    assert ours >= max(0.88, quality(peers.fts5(peers.chunks(root))) + 0.1)
    assert all(needles.in_first_three(memory))
    recovered, stored, _ = unbinding.recovery(root)
    assert recovered >= 0.95 * stored > 5000


@pytest.fixture
def shop(root, memory):
    text = "def charge_card(card):\n    return gateway.charge(card)  # retry the charge\n"
    write(
        root,
        {
            "shop/billing.py": text,
            "shop/checkout.py": "def buy(card):\n    charge_card(card)\n    charge_card(card)\n",
            "shop/http.py": "def parse(request):\n    return request.contenttype\n",
            "tests/test_billing.py": "def test_charge_card():\n    charge_card(1)  # retry\n",
            "docs/billing.md": "# Charging a card\nWe retry a charge: the gateway is flaky.\n",
        },
    )
    memory.scan()
    return memory


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("charge_card", "shop/billing.py"),
        ("fix the retry when charging a card", "shop/billing.py"),
        ("where is a card charged?", "shop/billing.py"),
        ("Why do we retry a charge?", "docs/billing.md"),
        ("tests for charging a card", "tests/test_billing.py"),
        ("shop.checkout", "shop/checkout.py"),
        ('File "/srv/app/shop/checkout.py", line 2, in charge_card', "shop/checkout.py"),
        ("content type", "shop/http.py"),
    ],
)
def test_the_first_hit_is_of_the_kind_that_the_query_asks_for(shop, query, first):
    assert sources(shop, query)[0] == first


@pytest.mark.parametrize("typed", ["gatewya", "gatway", "gaateway", "agteway", "hateway", "ateway"])
def test_a_typo_is_corrected_and_said_so(shop, typed):
    found = shop.recall(typed)
    assert {hit.source for hit in found.hits} == {"shop/billing.py", "docs/billing.md"}
    assert found.notes == [f"nothing has {typed!r}, so 'gateway' was tried"]


@pytest.mark.parametrize("query", ["getaways", "gxtxway", "gatewa7", "cart"])
def test_another_word_is_not_taken_for_a_typo(shop, query):
    assert "docs/billing.md" not in sources(shop, query)


def test_one_file_and_copies_of_one_text_do_not_fill_the_list(root, memory):
    big = "".join(f"def order_{n}(order):\n    return order.total + {n}\n\n" for n in range(400))
    copies = {
        f"copies/{n}.py": "def order_total(order):\n    return order.total\n" for n in range(300)
    }
    others = {
        f"{name}.py": f"def {name}(order):\n    print(order.total)\n" for name in ("ship", "tax")
    }
    write(root, {"big.py": big, **copies, **others})
    memory.scan()
    found = sources(memory, "order total")
    assert {"ship.py", "tax.py", "big.py"} <= set(found)
    assert sum(path.startswith("copies/") for path in found) <= 3


def test_a_fact_is_in_the_first_three_among_chunks_that_match_better(root, memory):
    write(root, modules(40))
    memory.scan()
    memory.learn("Refunds need the order number.", id="fact")
    memory.learn("Lunch is at noon.")
    hits = memory.recall("task order return").hits
    assert "fact" in [hit.id for hit in hits[:3]]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert sum(hit.kind == "fact" for hit in hits) == 1


def test_a_fact_is_first_for_its_own_text_and_its_opposite_comes_next(memory):
    pairs = [
        ("Staging calls production.", "Production calls staging."),
        ("Use tabs.", "Do not use tabs."),
    ]
    # As episodes, since of two lasting facts the one that denies the older comes first.
    memory.import_facts({"content": text, "layer": "episodic"} for pair in pairs for text in pair)
    for asked, other in [*pairs, *map(reversed, pairs)]:
        assert [hit.content for hit in memory.recall(asked).hits] == [asked, other]


def test_an_author_or_a_date_is_not_buried_by_code(root, talk):
    write(root, {f"{n}.py": f"def say_{n}():\n    return 'what changed'\n" for n in range(9)})
    talk.scan()
    assert "Ann Lee" in [hit.author for hit in talk.recall("what did Ann say").hits[:3]]
    assert "ann" in ids(talk, "what changed in July 2023")[:3]


def test_a_hidden_fact_lends_nothing_and_corrects_nothing(memory):
    memory.learn("The codename is pineapple.", layer="working", session="s")
    memory.learn("Lunch is at noon.", session="s")
    assert [
        (found.hits, found.notes) for found in map(memory.recall, ("pineapple", "pineaple"))
    ] == [([], [])] * 2


@pytest.fixture
def talk(memory):
    said = [
        ("ask", "Ann Lee", "one", "2023-05-08", "Which database did you pick?"),
        ("other", "Cy", "two", "2023-06-20", "Lunch was late."),
        ("answer", "Bob", "one", "2023-05-08", "Postgres, for its JSON support."),
        ("ann", "Ann Lee", "three", "2023-07-01", "The deploy broke."),
        ("bob", "Bob", "four", "2024-02-10", "The deploy stalled."),
        ("timed", "Cy", "five", "2024-09-01", "The long deploy of the shop ended yesterday."),
    ]
    keys = ("id", "author", "session", "at", "content")
    memory.import_facts({**dict(zip(keys, row, strict=True)), "layer": "episodic"} for row in said)
    memory.learn("On Tuesdays only.", id="tagged", tags=["releases"], source="docs/ops.md")
    return memory


def test_an_answer_is_found_through_its_question_and_only_in_its_session(talk):
    assert sorted(ids(talk, "database")) == ["answer", "ask"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("what did Ann say of the deploy", "ann"),
        ("what did bob say of the deploy", "bob"),
        ("deploy in July 2023", "ann"),
        ("deploy on 2024-02-10", "bob"),
        ("deploy between January and March 2024", "bob"),
        ("deploy before 2024", "ann"),
        ("what happened on June 20th?", "other"),
        ("when was the deploy", "timed"),
        ("release", "tagged"),
    ],
)
def test_authors_dates_and_labels_in_a_query_count(talk, query, first):
    assert ids(talk, query)[0] == first


def test_filters_apply_before_the_cut(root, talk):
    write(root, modules(20))
    talk.scan()
    talk.import_facts(
        {"content": f"deploy task {n}", "layer": "episodic", "at": "2020-01-01"} for n in range(150)
    )
    for filters, expected in [
        ({"author": "ann lee"}, ["ann"]),
        ({"since": "2024-02-10", "until": "2024-02-10"}, ["bob"]),
        ({"since": "1d"}, ["tagged"]),
        ({"tags": ["Releases"]}, ["tagged"]),
        ({"tags": ["releases", "other"]}, []),
        ({"layer": "semantic"}, ["tagged"]),
        ({"path": "docs"}, ["tagged"]),
        ({"path": "pkg/*_7.py"}, ["pkg/module_7.py"]),
        ({"scope": "global"}, []),
    ]:
        found = ids(talk, "deploy task tuesday", limit=1, **filters)
        assert [id.split("#")[0] for id in found] == expected, filters


def test_a_path_filter_may_be_absolute_and_says_when_it_covers_nothing(root, shop):
    assert sources(shop, "charge", path=str(root / "docs")) == ["docs/billing.md"]
    assert "under the path doc" in shop.recall("charge", path="doc").notes[0]


def test_the_parts_of_an_explanation_add_up_to_the_score(root, shop, talk):
    hits = shop.recall("did Bob deploy charge_card in February 2024", explain=True).hits
    assert all(sum(hit.explain.values()) == pytest.approx(hit.score, abs=1e-3) for hit in hits)
    named = {name for hit in hits for name in hit.explain}
    assert named >= {"code text", "symbol", "file", "role", "fact text", "author", "date"}
    assert "code text" in run(root, "recall", "charge", "--explain").stdout


def test_the_order_is_the_same_in_any_process_at_any_limit_however_the_index_was_built(
    root, tmp_path, memory, monkeypatch, small_segments
):
    files = modules(8)
    write(root, files)
    memory.scan()
    expected = ids(memory, "task order", limit=40)
    assert ids(memory, "task order", limit=7) == expected[:7]
    printed = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        printed.add(glia(root, "recall", "task ordre", "--explore", "--json").stdout)
    assert len(printed) == 1
    (tmp_path / "backwards").mkdir()
    with Memory.open(tmp_path / "backwards") as other:
        for name in reversed(files):
            write(other.root, {name: files[name]})
            other.scan()
        assert ids(other, "task order", limit=40) == expected
