import json

import pytest

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.sources import read_bytes, read_path

ENTITIES = [
    {"name": "Kiln", "entityType": "oven", "observations": ["Fires at dawn", " "]},
    {"name": "Shed", "entityType": "place", "observations": []},
]
RELATION = {"from": "Kiln", "to": "Shed", "relationType": "stands_in"}
MEMORY = {
    "id": "7",
    "memory": "Likes blue glaze",
    "user_id": "ada",
    "categories": ["taste"],
    "created_at": "2024-05-06T07:00:00-07:00",
}
CAMEL = {"userId": "ada", "createdAt": MEMORY["created_at"]}
OPENMEMORY = {
    "user": {"id": "u", "user_id": "ada"},
    "categories": [{"id": "c", "name": "taste"}],
    "memories": [
        {"id": "7", "content": "Likes blue glaze", "category_ids": ["c"], **CAMEL},
        {"id": "8", "content": "Gone", "state": "deleted"},
    ],
    "export_meta": {},
}


def lines(*rows):
    return "\n".join(map(json.dumps, rows)).encode()


@pytest.mark.parametrize(
    "data",
    [
        lines(*({"type": "entity", **e} for e in ENTITIES), {"type": "relation", **RELATION}),
        json.dumps({"Entities": ENTITIES, "Relations": [RELATION]}, indent=1).encode("utf-16"),
    ],
)
def test_a_graph_gives_its_observations_and_relations_as_sentences(data):
    assert [(fact.content, fact.tags) for fact in read_bytes(data)] == [
        ("Kiln (oven): Fires at dawn", ["oven"]),
        ("Shed (place)", ["place"]),
        ("Kiln stands in Shed", None),
    ]


@pytest.mark.parametrize(
    "export",
    [
        MEMORY,
        [MEMORY],
        {"count": 1, "next": None, "results": [MEMORY]},
        {"memories": [MEMORY]},
        {"status": "success", "command": "list", "data": [MEMORY]},
        [{"id": "7", "memory": "Likes blue glaze", "categories": ["taste"], **CAMEL}],
        OPENMEMORY,
    ],
)
def test_every_shape_of_mem0_gives_the_same_fact(export):
    (fact,) = read_bytes(lines(export))
    assert (fact.id, fact.content, fact.tags) == ("mem0-7", "Likes blue glaze", ["taste"])
    assert (fact.author, fact.at) == ("ada", MEMORY["created_at"])


def test_mem0_keeps_its_relations_and_the_last_day_of_a_memory():
    relation = {"source": "ada", "relationship": "works_at", "target": "the_kiln"}
    export = {"results": [MEMORY | {"expiration_date": "2030-01-02"}], "relations": [relation]}
    memory, related = read_bytes(lines(export))
    assert memory.expires == "2030-01-02T23:59:59+00:00"
    assert related.content == "ada works at the kiln"


def test_the_markdown_of_mem0s_plugin_gives_a_fact_for_each_memory():
    block = "---\nid: {0}\ncreated_at: 2024-05-06\ntype: \ncategories: a, b\n---\nText {0}\n\n"
    found = read_bytes((block.format(1) + block.format(2)).encode())
    assert [(fact.id, fact.content, fact.tags, fact.at) for fact in found] == [
        (f"mem0-{n}", f"Text {n}", ["a", "b"], "2024-05-06") for n in (1, 2)
    ]


def test_mcp_memory_service_keeps_tags_and_dates_and_drops_embeddings():
    memory = {"content": "Clay dries.", "tags": ["clay"], "created_at": 1.7e9, "embedding": [0.1]}
    (fact,) = read_bytes(lines({"export_metadata": {}, "memories": [memory]}))
    assert (fact.content, fact.tags, fact.extra) == ("Clay dries.", ["clay"], None)
    assert fact.at == "2023-11-14T22:13:20+00:00"


@pytest.mark.parametrize(
    "other", [{"memory": "x"}, {"type": "entity", "name": "x"}, {"memories": [MEMORY]}]
)
def test_our_own_fact_may_have_another_tools_keys(other):
    (fact,) = read_bytes(lines({"deleted": True, **other}, {"content": "Ours.", **other}))
    assert (fact.content, fact.extra) == ("Ours.", other)


@pytest.mark.parametrize("data", [b"", b" \n", b"[]", b'{"results": []}', b'{"memories": []}'])
def test_an_empty_export_has_no_facts(data):
    assert read_bytes(data) == []


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (lines({"results": [MEMORY, {"id": "8"}]}), 'item 2 of "results": "memory" must be'),
        (b'{"results": [\n{"memory": "x"},\n{"memory" 1}]}', "not valid JSON .* on line 3"),
        (lines({"memories": ["x"]}), 'item 1 of "memories": expected an object'),
        (lines({"type": "relation", **RELATION}, {"type": "x"}), 'line 2: "type" must be'),
        (lines({"type": "entity", "name": "x", "observations": "y"}), "must be a list"),
    ],
)
def test_a_bad_record_is_named(data, reason):
    with pytest.raises(InputError, match=reason):
        read_bytes(data)


@pytest.mark.parametrize("name", ["export", "export.txt", "export.json"])
@pytest.mark.parametrize(
    "text",
    [
        '{"content": "cut\n# Heading\ntext',
        "[\n{content: 1}\ncontent,tags\na,b",
        '# my facts\n{"content": "x"}',
        'tent": "x"}\n{"content": "y"}\ncontent,tags\na,b',
        '<<<<<<< HEAD\n{"content": "x"}\n=======\n{"content": "y"}\n>>>>>>> theirs',
    ],
)
def test_broken_json_is_never_read_as_a_table_or_a_note(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=r"line 1: (not valid JSON|a git conflict)|line 2: not v"):
        read_path(tmp_path / name, None)
