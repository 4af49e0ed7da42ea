import pytest

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.sources import read_bytes

NOTE = """# Studio
Open daily.
## Kiln
### Firing
```sh
# not a heading
{"content": "x"}
```

Glaze
-----
| content | tags |
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_section_is_a_fact_under_its_headings(encoding):
    assert [fact.content for fact in read_bytes(NOTE.replace("\n", "\r\n").encode(encoding))] == [
        "Studio\n\nOpen daily.",
        'Studio > Kiln > Firing\n\n```sh\n# not a heading\n{"content": "x"}\n```',
        "Studio > Glaze\n\n| content | tags |",
    ]


@pytest.mark.parametrize(
    "field",
    [
        "globs: *.{ts, tsx},docs/",
        'Globs: ["*.{ts,tsx}", "docs/**"]',
        "globs: [*.{ts,tsx},\n  docs/**]",
        "applyTo: '*.{ts,tsx}, ./docs/**'",
        'paths:\n  - "*.{ts,tsx}"  # the app\n  - docs/**',
        "paths:\n- *.{ts,tsx}\n- docs\\**",
    ],
)
def test_globs_become_what_a_fact_is_about_even_in_invalid_yaml(field):
    (fact,) = read_bytes(f"---\ndescription: Style: strict\n{field}\n---\nNo any.".encode())
    assert (fact.content, fact.about) == ("Style: strict\n\nNo any.", "*.{ts,tsx}, docs/**")


def test_front_matter_gives_a_name_tags_and_a_date():
    head = 'name: "Kiln"\ndescription: >\n  When\n  to fire\nglobs:\ndate: 2024-03-31\n'
    (fact,) = read_bytes(f"---\n{head}metadata:\n  type: feedback\n---\nAt dawn.".encode())
    assert fact.content == "Kiln\n\nWhen to fire\n\nAt dawn."
    assert (fact.tags, fact.at, fact.about) == (["feedback"], "2024-03-31", None)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("---\nSweep first.\n\n---\nThen mop.", "Sweep first."),
        ("# Never fire on Fridays", "Never fire on Fridays"),
        ("[![badge](a)](b)\n# Studio\nOpen.", "badge"),
    ],
)
def test_a_note_of_an_odd_shape_keeps_its_text(text, kept):
    assert kept in read_bytes(text.encode())[0].content


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("---\nglobs: *.ts\nNo any.", "line 1: the front matter is never closed"),
        ("# A\n\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> b", "line 3: a git conflict"),
        ("Only some words.", "Nor is it CSV"),
    ],
)
def test_a_broken_note_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        read_bytes(text.encode())


def test_importing_a_note_again_keeps_what_was_added_to_its_fact(memory, root):
    note = root / "style.md"
    note.write_text("---\nglobs: '*.ts'\n---\n# Types\nNo any.")
    memory.import_facts(note)
    (fact,) = memory.list()
    memory.pin(fact.id)
    memory.learn(fact.content, id=fact.id, tags=[*fact.tags, "mine"])
    assert memory.import_facts(note).unchanged == 1

    note.write_text("# Types\nNo any, and no unknown.")
    assert memory.import_facts(note).updated == 1
    (fact,) = memory.list()
    assert "no unknown" in fact.content
    assert (fact.pinned, fact.tags, fact.about) == (True, ["mine"], None)
