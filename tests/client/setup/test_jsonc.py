import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glia_workers.client.setup import jsonc

SCALARS = st.none() | st.booleans() | st.integers() | st.text('a"\\/*,}é', max_size=5)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab/"), inner), max_leaves=8
)


@given(st.dictionaries(st.text("ab"), VALUES, min_size=1), VALUES, st.sampled_from([None, 2, "\t"]))
def test_putting_and_deleting_gives_the_same_bytes_back(document, value, indent):
    text = json.dumps(document, indent=indent)
    changed = jsonc.put(text, ("servers", "glia"), value)
    assert json.loads(changed) == {**document, "servers": {"glia": value}}
    assert jsonc.delete(changed, ("servers", "glia")) == text


@pytest.mark.parametrize(
    "text",
    [
        '// top\n{\n  "a": 1 // why\n}\n',
        '{\n  "servers": {\n    "other": {}, // kept\n    // "old": {},\n  },\n}\n',
        '{\n  "servers": {\n    /* none yet */\n  }\n}',
        '{"url": "http://x/*y*/", "servers": {"other": 1}}',
        "{\n  // nothing\n}\n",
    ],
)
def test_comments_and_trailing_commas_stay(text):
    changed = jsonc.put(text, ("servers", "glia"), {"args": ["x"]})
    assert jsonc.get(changed, ("servers", "glia", "args")) == ["x"]
    assert jsonc.delete(changed, ("servers", "glia")) == text


def test_a_comment_never_swallows_what_followed_a_deleted_value():
    text = '{"a": 1, // why\n "glia": 2, "b": 3}'
    assert jsonc.get(jsonc.delete(text, ("glia",)), ()) == {"a": 1, "b": 3}


@pytest.mark.parametrize(
    "text", ['{\n"a": 1\n"b": 2}', "{\n\n/* open", '{}\n\n{"a"', "{\n\n'a':1}"]
)
def test_what_is_not_json_is_named_by_line(text):
    with pytest.raises(ValueError, match="line 3"):
        jsonc.put(text, ("x",), 1)
