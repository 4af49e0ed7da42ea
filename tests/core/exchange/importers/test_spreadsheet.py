import pytest

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.sources import read_bytes, read_path

TABLE = 'content,tags,at,pinned\n"Glaze, then ""fire""\nit","a,b",2024-03-31,true\nZoë sweeps,,,\n'


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode(),
        f"```csv\n{TABLE}```".encode(),
        TABLE.replace("\n", "\r\n").encode("utf-16"),
        f"# Notes\nText, as exported\n\n{TABLE},,,\n\n".encode("utf-8-sig"),
        'sep=;\nText;TAGS;Created At;Pinned\n"Glaze, then ""fire""\nit";a,b;31.03.2024;YES\n'
        "Zoë sweeps".encode(),
        '\tat\tpinned\ttags\tcontent\n0\t2024-03-31\t1\ta;b\t"Glaze, then ""fire""\nit"\n'
        "1\t\t\t\tZoë sweeps".encode(),
    ],
)
def test_a_table_gives_the_same_facts_however_it_was_saved(data):
    assert [(fact.content, fact.tags, fact.at, fact.pinned) for fact in read_bytes(data)] == [
        ('Glaze, then "fire"\nit', ["a", "b"], "2024-03-31", True),
        ("Zoë sweeps", None, None, None),
    ]


def test_in_a_table_of_one_column_a_comma_is_text():
    found = read_bytes(b'content\nOne, two\n"Three, four"\n' + b"long " * 40_000)
    assert [fact.content[:11] for fact in found] == ["One, two", "Three, four", "long long l"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('content,tags\nfine,a\n"cut,a\nmore,b', "line 3: not valid CSV"),
        ("Title\ncontent,tags\nOne, two,a", "line 3: the row has 3 cells"),
        ("content,tags,\nOne, two,a", "line 2: column 3 holds 'a' but has no name"),
        ("content,tags\n,a", "line 2: a fact needs some text"),
        ("content,Content\na,b", "2 columns are named 'content'"),
        ("text,note\na,b", "ambiguous whether 'text' or 'note'"),
        ("content,date\na,01/02/2024", "line 2: .* is ambiguous"),
        ("content,tags\n<<<<<<< HEAD\na,b", "line 2: a git conflict"),
        ("content,successes\na,2\nTotal,2", "line 3: .* total"),
        ("Clay dries,a", 'must be named "content"'),
    ],
)
def test_a_broken_or_ambiguous_table_is_refused_with_the_cause(tmp_path, text, reason):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=reason):
        read_path(tmp_path / "t.csv", None)


def test_a_text_that_could_be_a_table_or_a_note_is_refused():
    with pytest.raises(InputError, match="could be a table or Markdown"):
        read_bytes(b"# Cache\nText, images\nand video")
