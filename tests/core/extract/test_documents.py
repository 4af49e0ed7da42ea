import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glia_workers.core.extract.extraction import extract


def outline(path, text):
    return [(chunk.symbol, *chunk.lines) for chunk in extract(path, text).chunks]


def test_markdown_is_cut_at_headings_but_not_inside_code_or_front_matter():
    text = "--- \ntitle: x\n--- \n# One\ntext\n```sh\n# a comment\n```\n\nTwo\n---\nmore\n"
    assert outline("a.md", text) == [("", 1, 3), ("One", 4, 8), ("Two", 10, 12)]


def test_a_heading_with_no_text_opens_the_next_section():
    assert outline("a.md", "# Guide\n\n## Install\nrun it\n") == [("Install", 1, 4)]


def test_restructured_text_is_cut_at_both_kinds_of_title():
    text = "=====\nIntro\n=====\nhello\n\nUsage\n-----\nworld\n"
    assert outline("a.rst", text) == [("Intro", 1, 4), ("Usage", 6, 8)]


def test_gherkin_is_cut_by_scenario_in_any_language():
    text = "# language: de\nFunktionalität: Kasse\n\n  @eilig\n  Szenario: Zahlen\n    Wenn ich zahle\n\n  Szenario: Abbrechen\n    Wenn ich gehe\n"
    assert outline("a.feature", text)[-2:] == [("Zahlen", 4, 6), ("Abbrechen", 8, 9)]


def test_gherkin_that_does_not_parse_is_text():
    assert outline("a.feature", "just some words\n") == [("", 1, 1)]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.toml",
            "x = 1\n\n# The pool.\n[db.pool]\nsize = 3\n[[job]]\nn = 1\n",
            [("", 1, 1), ("db.pool", 3, 5), ("job", 6, 7)],
        ),
        ("a.ini", "[mail]\nhost = a\n[web]\nport = 1\n", [("mail", 1, 2), ("web", 3, 4)]),
        ("a.yml", "name: ci\non: push\njobs:\n  test:\n    run: x\n", [("", 1, 2), ("jobs", 3, 5)]),
        (
            "a.json",
            json.dumps({"name": "a", "scripts": {"t": "x"}}, indent=2),
            [("", 1, 2), ("scripts", 3, 6)],
        ),
    ],
)
def test_configuration_is_cut_by_section_or_key(path, text, expected):
    assert outline(path, text) == expected


def test_unknown_text_is_packed_by_paragraph():
    paragraphs = [f"Paragraph {n}.\n" + "words " * 150 for n in range(3)]
    assert [c.content for c in extract("notes.xyz", "\n\n".join(paragraphs)).chunks] == paragraphs


PIECES = [
    "def f():",
    "  needle",
    "class A {",
    "}",
    "# h",
    "===",
    "",
    "[s]",
    "k:",
    "é\u2028\x0c",
    "x " * 4000,
]


@given(
    st.sampled_from([".py", ".js", ".md", ".rst", ".yml", ".toml", ".feature", ""]),
    st.lists(st.sampled_from(PIECES), max_size=25),
)
def test_every_line_with_a_word_is_in_a_chunk_that_has_its_line_number(suffix, lines):
    chunks = extract("a" + suffix, "\n".join(lines)).chunks
    assert len({chunk.id for chunk in chunks}) == len(chunks)
    for number, line in enumerate(lines, 1):
        if "needle" in line:
            (chunk,) = [c for c in chunks if c.lines[0] <= number <= c.lines[1]]
            assert chunk.content.split("\n")[number - chunk.lines[0]] == line
