import pytest

from tests.support import ids, sources, write


@pytest.mark.parametrize(
    ("query", "written", "others"),
    [
        ("4.5.6", "v4.5.6", ["6.5.4", "14.5.6 4", "4.5.6.1", "0.4.5.6", "4.5.6-rc1"]),
        ("v4.5.6", "crane-4.5.6.tar.gz", ["v6.5.4", "v4.6.5"]),
        ("10.0.1.2", "10.0.1.2:8080", ["10.0.2.1", "10.1.0.2", "10.0.1.20 2"]),
        ("dock-34", "DOCK-34", ["DOCK-43 in 34 days", "DOCK-345 34", "DRYDOCK-34 dock"]),
        ("2031-03-04", "2031-03-04T10:00", ["2031-04-03"]),
        ("4.5", "4.5.9", ["5.4"]),
        ("which crane has 4.5.6?", "4.5.6", ["6.5.4"]),
    ],
)
def test_the_very_number_comes_before_hundreds_with_its_digits(memory, query, written, others):
    memory.learn(f"The crane {written} {'lifts crates onto every deck ' * 12}", id="right")
    memory.import_facts(
        {"content": f"Crane {others[n % len(others)]}", "session": f"s{n}", "id": f"w{n}x"}
        for n in range(300)
    )
    assert ids(memory, query)[0] == "right"


def test_the_number_decides_between_facts_and_code_and_counts_as_a_tag(root, memory):
    write(root, {"a.py": "CRANE = '4.5.6'\n", "b.py": "HOIST = '6.5.4'\n"})
    memory.scan()
    memory.learn("Use 5.4.6.", id="fact")
    memory.learn("It leaks.", id="tagged", tags=["v6.4.5"])
    assert sources(memory, "4.5.6")[0] == "a.py"
    assert [ids(memory, query)[0] for query in ("5.4.6", "6.4.5")] == ["fact", "tagged"]


@pytest.mark.parametrize("query", ["tag:urgent", "Tags:URGENT", "tag=urgent", "#urgent"])
def test_a_tag_that_the_query_names_beats_its_words(memory, query):
    memory.learn("Oil the hoist.", id="tagged", tags=["urgent"])
    memory.learn("Tag urgent crates.", id="words")
    assert ids(memory, query) == ["tagged", "words"]


def test_a_filter_in_the_query_gets_a_note_that_names_the_option(memory):
    memory.learn("Oil the hoist.", id="oil")
    found = memory.recall("hoist tag:urgent author:ann")
    assert [hit.id for hit in found.hits] == ["oil"]
    assert "--author" in found.notes[0]
    assert "--tags" in found.notes[1]
    assert "filter" not in " ".join(memory.recall("hoist path: std::path::Path").notes)
