import json

import pytest

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import sources

FACTS = [{"id": "a", "content": "Zoë\u2028pays", "tags": ["x", "y"]}, {"content": "two"}]
LINES = "\n".join(json.dumps(fact, ensure_ascii=False) for fact in FACTS)


@pytest.mark.parametrize(
    "data",
    [
        ("\n" + LINES.replace("\n", "\r\n\r\n") + "\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(FACTS, indent=2).encode(),
        LINES.replace('["x", "y"]', '"x, y"').encode(),
    ],
)
def test_other_ways_of_saving_give_the_same_facts(data):
    assert sources.read_bytes(data) == sources.read_bytes(LINES.encode())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2023-05-08", "2023-05-08"),
        ("2023/05/08", "2023-05-08"),
        ("May 8th, 2023", "2023-05-08"),
        ("31.03.2024", "2024-03-31"),
        ("1:56 pm on 8 May, 2023", "2023-05-08T13:56:00"),
        ("2023-05-08 13:56Z", "2023-05-08T13:56:00+00:00"),
        ("Mon, 08 May 2023 13:56:00 +0200", "2023-05-08T13:56:00+02:00"),
        (1683554160, "2023-05-08T13:56:00+00:00"),
    ],
)
def test_ordinary_date_spellings_are_understood(written, meant):
    (fact,) = sources.read_bytes(json.dumps({"content": "x", "at": written}).encode())
    assert fact.at == meant


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"content": "cut', "not valid JSON"),
        ("<<<<<<< HEAD", "conflict marker"),
        ('"text"', "expected an object"),
        ('{"text": "x"}', '"content"'),
        ('{"content": "x", "layer": "deep"}', "no layer 'deep'"),
        ('{"content": "x", "successes": "n/a"}', "whole number"),
        ('{"content": "x", "tags": {"a": 1}}', '"tags"'),
        ('{"content": "x", "at": "01/02/2024"}', "ambiguous"),
        ('{"content": "x", "at": "May 8"}', "needs a year"),
        ('{"content": "\\ud800"}', "not valid Unicode"),
        ('{"content": "x", "a": ' + "[" * 99 + "]" * 99 + "}", "limit is 64"),
        ('{"a": ' * 100_000, "nesting"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_reason(line, reason):
    with pytest.raises(InputError, match=rf"the input, line 3: .*{reason}"):
        sources.read_bytes(f"{LINES}\n{line}\n".encode())
