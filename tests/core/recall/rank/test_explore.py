import pytest

from glia_workers.core.hdm.regions import Region
from glia_workers.core.recall.results import Via
from tests.support import digest, ids, modules, run, write

FILES = {
    "pay.py": "from log import audit\n\n\ndef refund(order):\n    audit(order)\n",
    "log.py": "def audit(event):\n    pass\n\n\ndef unrelated():\n    pass\n",
    "web.py": "import undo\n\n\ndef cancel(request):\n    return undo.undo(request)\n",
    "undo.py": "def undo(x):\n    '''Walrus.'''\n",
    "app.py": "import undo\n",
    "base.py": "class Base:\n    '''Narwhal.'''\n",
    "child.py": "import base\n\n\nclass Child(base.Base):\n    x = 1\n",
}


def reached(memory, query, **options):
    hits = memory.recall(query, explore=True, **options).hits
    return {(hit.id.split("#@")[0], hit.via.relation, hit.via.id) for hit in hits if hit.via}


@pytest.fixture
def shop(root, memory):
    write(root, FILES)
    memory.scan()
    return memory


def test_callees_callers_importers_and_heirs_are_reached_and_say_how(root, shop):
    assert reached(shop, "refund") == {("log.py#audit", "called by", "pay.py#refund")}
    assert reached(shop, "walrus") == {
        ("web.py#cancel", "calls", "undo.py#undo"),
        ("web.py", "imports the file of", "undo.py#undo"),
        ("app.py", "imports the file of", "undo.py#undo"),
    }
    assert reached(shop, "narwhal") >= {("child.py#Child", "inherits", "base.py#Base")}
    assert "← called by pay.py#refund" in run(root, "recall", "refund", "--explore").stdout


def test_members_and_links_come_from_the_regions_sums(root, shop, monkeypatch):
    write(root, {"pen.py": "class Pen:\n    '''Okapi.'''\n\n    def open(self):\n        pass\n"})
    shop.scan()
    shop.learn("Tapirs swim.", links=[shop.learn("They need a pond.", id="pond").id])
    assert [id for id, *_ in reached(shop, "okapi") | reached(shop, "tapirs")].count("pond") == 1
    assert reached(shop, "okapi") == {("pen.py#Pen.open", "member of", "pen.py#Pen")}
    monkeypatch.setattr(Region, "bound_part", lambda region: region.total * 0)
    assert reached(shop, "okapi") == reached(shop, "tapirs") == set()


def test_no_namesake_is_reached_and_filters_hold(root, shop):
    write(root, {"other.py": "def audit(x):\n    pass\n", "package.json": '{\n"audit": 1\n}\n'})
    shop.scan()
    assert [id for id, *_ in reached(shop, "refund")] == ["log.py#audit"]
    assert reached(shop, "refund", path="pay.py") == set()


def test_every_caller_is_reached_if_there_is_room(root, shop):
    callers = "".join(f"def step_{n}():\n    back(1)\n\n\n" for n in range(7))
    write(root, {"steps.py": f"from undo import undo as back\n\n\n{callers}"})
    shop.scan()
    found = {id for id, relation, _ in reached(shop, "walrus", limit=20) if relation == "calls"}
    assert found == {"web.py#cancel", *(f"steps.py#step_{n}" for n in range(7))}


def test_the_other_results_keep_their_order(root, memory):
    imports = (f"from pkg.module_{(n + 1) % 20} import *\n\n\n" for n in range(20))
    write(root, {path: next(imports) + text for path, text in modules(20).items()})
    memory.scan()
    hits = memory.recall("task_3_4 order", explore=True).hits
    direct = [hit.id for hit in hits if not hit.via]
    assert (len(hits), len({hit.id for hit in hits}), len(direct)) == (10, 10, 7)
    assert direct == ids(memory, "task_3_4 order")[:7]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_linked_facts_are_reached_both_ways_until_the_link_is_removed(memory):
    memory.learn("Keys rotate monthly.", id="keys", scope="global")
    memory.learn("Walrus tokens are signed.", id="signing", links=["keys", "not yet"])
    assert memory.recall("walrus", explore=True).hits[1].via == Via("linked from", "signing")
    assert reached(memory, "rotate") == {("signing", "links to", "keys")}
    assert digest(memory)
    memory.learn("Walrus tokens are signed.", id="signing", links=[])
    assert reached(memory, "walrus rotate") == reached(memory, "walrus") == set()
    assert memory.stats().regions == 2
