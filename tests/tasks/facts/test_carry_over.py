import json

import pytest

from glia_workers.core.extract import code, extraction, file_reader, selection
from glia_workers.core.extract.chunks import Span, cut
from glia_workers.core.model.symbols import Symbols
from glia_workers.core.recall.annotate.places import FilePlaces, Place
from glia_workers.tasks.facts import carry_over
from tests.support import write

CODE = "def limit():\n    return 'walrus'\n\n\ndef other():\n    return 'walrus' * 2\n"


@pytest.fixture
def upgrade(root, memory, monkeypatch):
    """Anchor two facts, and return a function that makes redaction treat their code otherwise."""
    write(root, {"a.py": CODE})
    memory.scan()
    memory.learn("An old wording.", id="k", about="a.py:limit")
    memory.learn("It gives a walrus.", id="k")
    memory.learn("All of it.", id="file", about="a.py")

    def apply():
        for module in (selection, file_reader, carry_over):
            monkeypatch.setattr(module, "RECIPE", 99)
        monkeypatch.setattr(extraction, "redact", lambda text: text.replace("walrus", "hidden"))

    return apply


@pytest.mark.parametrize("first", ["scan", "learn"])
def test_no_fact_turns_stale_because_a_release_reads_its_code_differently(memory, upgrade, first):
    upgrade()
    if first == "learn":
        memory.learn("It doubles.", about="a.py:other")
    memory.scan()
    assert "hidden" in memory.fetch("a.py:limit").content
    assert memory.list(stale=True) == []
    memory.undo("k")
    assert memory.show("k").content == "An old wording."


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_file_that_a_release_skips_makes_its_fact_stale_only_if_it_changed(
    root, memory, upgrade, monkeypatch, is_edited
):
    upgrade()
    monkeypatch.setattr(file_reader, "decode", lambda *_: None)  # so that it counts as binary
    write(root, {"a.py": f"{CODE}X = 1\n"} if is_edited else {})
    assert memory.scan().skipped == {"a.py": "binary"}
    assert memory.show("k").stale == is_edited


def test_a_fact_about_a_pdf_is_fresh_in_a_new_clone_until_the_file_is_deleted(root, memory):
    write(root, {"spec.pdf": "%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n%%EOF\n"})
    fact = {"id": "k", "content": "Legal wrote it.", "about": "spec.pdf", "anchors": ["4d0f" * 3]}
    memory.import_facts([fact])
    assert memory.scan().skipped == {"spec.pdf": "binary"}
    assert memory.show("k").doubt == 0
    (root / "spec.pdf").unlink()
    assert memory.show("k").stale


@pytest.mark.parametrize("was_scanned", [False, True])
def test_a_real_change_is_not_excused_by_an_upgrade(root, memory, upgrade, was_scanned):
    write(root, {"a.py": CODE.replace("return 'walrus'\n", "return None\n")})
    if was_scanned:
        memory.scan()
    upgrade()
    memory.scan()
    assert [fact.id for fact in memory.list(stale=True)] == ["k", "file"]


@pytest.mark.parametrize(
    ("old", "about"),
    [
        (Span("Gate.public", 2, 4), "a.hpp:Gate.swing"),
        (Span("swing", 3, 4), "a.hpp:Gate.swing"),
        (Span("class", 0, 6), "a.hpp:Gate"),
        (Span("nonsense", 4, 8), "a.hpp"),
    ],
)
def test_a_fact_follows_code_that_a_release_names_differently(
    root, memory, monkeypatch, old, about
):
    text = (
        "class Gate {\n  OBJECT\npublic:\n  void swing() {\n    go(); }\n  int a;\n};\n\nint b;\n"
    )
    write(root, {"a.hpp": text})
    with monkeypatch.context() as earlier:
        earlier.setattr(code, "outline", lambda *_: code.Outline([old], [], Symbols()))
        for module in (selection, file_reader, carry_over):
            earlier.setattr(module, "RECIPE", 1)
        memory.learn("It swings.", id="k", about=f"a.hpp:{old.symbol}")
    memory.scan()
    assert (memory.show("k").about, memory.list(stale=True)) == (about, [])
    write(root, {"a.hpp": text.replace("go", "stop")})
    memory.scan()
    assert [fact.id for fact in memory.list(stale=True)] == ["k"]


def test_facts_about_what_was_plain_text_stay_fresh_in_a_new_clone(root, memory, tmp_path):
    text = "-- Why.\nLIMIT = 3\n\nfunction f()\n  return 1\nend\n"
    chunks = cut(text.split("\n"), [], 1500)
    anchor = FilePlaces("a.lua", chunks, by_first_release=True).named("")[0].fingerprint
    facts = [{"id": p, "content": p, "about": p, "anchors": [anchor]} for p in ("a.lua", "b.lua")]
    write(root, {"a.lua": text, "b.lua": text.replace("3", "4")})
    write(tmp_path, {"facts.ndjson": "\n".join(map(json.dumps, facts))})
    memory.import_facts(tmp_path / "facts.ndjson")
    memory.scan()
    assert [fact.id for fact in memory.list(stale=True)] == ["b.lua"]


@pytest.mark.parametrize("is_scanned_first", [False, True])
def test_an_old_fact_learns_to_see_past_a_regex(root, memory, monkeypatch, is_scanned_first):
    text = "function ok(url) {\n  return /:\\/\\//.test(url) && url.length < 5\n}\n"
    write(root, {"a.js": text})
    with monkeypatch.context() as earlier:
        earlier.setattr(Place, "anchors", property(lambda place: [place.fingerprint]))
        for module in (selection, file_reader, carry_over):
            earlier.setattr(module, "RECIPE", 1)
        memory.learn("Addresses are short.", id="k", about="a.js:ok")
    if is_scanned_first:
        memory.scan()
    assert not memory.show("k").stale
    write(root, {"a.js": text.replace("5", "6")})
    memory.scan()
    assert memory.show("k").stale


def test_a_fact_that_was_confirmed_as_gone_is_tied_to_its_code_again(root, memory, monkeypatch):
    write(root, {f"src/{name}.py": f"def handler():\n    return {name}\n" for name in "ab"})
    with monkeypatch.context() as earlier:
        for module in (selection, file_reader, carry_over):
            earlier.setattr(module, "RECIPE", 1)
        memory.scan()
    lost = {"id": "k", "content": "It handles.", "about": "app/a.py:handler"}
    memory.import_facts([{**lost, "anchors": ["0" * 12, "gone"]}])
    assert not memory.show("k").stale
    memory.scan()
    assert not memory.show("k").stale
    write(root, {"src/a.py": "def handler():\n    return 1\n"})
    assert memory.show("k").stale
