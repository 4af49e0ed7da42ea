import pytest

from glia_workers.client.dashboard.curator import Curator
from glia_workers.client.dashboard.edits import Edits
from tests.support import ids, report, run

SPELLINGS = ["x,y", "x;y", " x ; y ,", '["x", "y"]', "['x', 'y']", '["x", null, "y", "x"]']


@pytest.mark.parametrize("text", SPELLINGS)
def test_tags_as_text_mean_the_same_on_every_path(root, memory, text):
    run(root, "learn", "Walrus one.", "--tags", text)
    memory.learn("Walrus two.", tags=text)
    memory.import_facts([{"content": "Walrus three.", "tags": text, "links": text}])
    with Curator.open(root) as curator:
        Edits(curator).add("Walrus four.", text, "semantic", "project")
    memory.relabel(memory.learn("Walrus five.").id, tags=text)
    assert [fact.tags for fact in memory.list()] == [["x", "y"]] * 5
    assert memory.list()[2].links == ["x", "y"]
    assert len(ids(memory, "walrus", tags=text)) == len(report(root, "list", "--tags", text)) == 5


def test_an_item_of_a_list_is_one_label_and_brackets_alone_make_no_array(root, memory):
    memory.learn("Walrus.", id="k", tags=["x;y", "[draft]"])
    assert memory.show("k").tags == ["x;y", "[draft]"]
    for text in ('["x;y"]', "[draft]"):
        assert [fact["id"] for fact in report(root, "list", "--tags", text)] == ["k"]
