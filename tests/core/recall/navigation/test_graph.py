from glia_workers.core.model.symbols import Use
from glia_workers.core.recall.navigation.graph import Caller
from tests.support import sql

PROJECT = {
    "app/__init__.py": "",
    "app/base.py": """\
class Store:
    limit = 3
    def save(self, item) -> None:
        def inner(): ...
def cached(function): ...
""",
    "app/disk.py": """\
from . import base
from .base import cached
class Disk(base.Store):
    @cached
    def save(self, item):
        self.flush()
        super().save(item)
    def flush(self): ...
class Fast(Disk): ...
""",
    "tests/test_disk.py": """\
from app.base import Store
def test_it(store: Store):
    store.save(1)
""",
}


def symbols(found):
    return [each.symbol for each in found]


def test_definitions_are_found_by_their_symbols_and_listed_in_order(scanned):
    with scanned(PROJECT) as graph:
        assert symbols(graph.find("save")) == ["Store.save", "Disk.save"]
        assert graph.find("ave") == graph.find("flush", "app/base.py") == []
        [save] = graph.find("Store.save")
        assert (save.source, save.kind, save.lines) == ("app/base.py", "method", [3, 4])
        assert save.signature == "def save(self, item) -> None"
        outline = ["Store", "Store.limit", "Store.save", "cached"]
        assert symbols(graph.outline("app/base.py")) == outline
        assert symbols(graph.members(graph.find("Disk")[0])) == ["Disk.save", "Disk.flush"]
        assert graph.is_test("tests/test_disk.py") and not graph.is_test("app/disk.py")


def test_calls_bases_and_imports_are_followed_both_ways(scanned):
    with scanned(PROJECT) as graph:
        store, save, override, fast, cached = (
            graph.find(name)[0] for name in ("Store", "Store.save", "Disk.save", "Fast", "cached")
        )
        in_test = ("tests/test_disk.py", 3, "test_it")
        assert graph.references(save, Use.CALL) == [
            Caller("app/disk.py", 7, "Disk.save", True, in_test=False),
            Caller(*in_test, True, in_test=True),
        ]
        assert Caller(*in_test, False, in_test=True) in graph.references(override, Use.CALL)
        assert [(r.line, r.certain) for r in graph.references(cached, Use.OTHER)] == [(4, True)]
        callees = [(each.target.symbol, each.line) for each in graph.callees(override)]
        assert callees == [("Disk.flush", 6), ("Store.save", 7)]
        assert symbols(graph.bases(fast)) == ["Disk", "Store"]
        assert symbols(graph.subtypes(store)) == ["Disk", "Fast"]
        assert graph.subtypes(save) == [override]
        assert graph.imports("app/disk.py") == ["app/base.py"]
        importers = [(each.source, each.line) for each in graph.importers("app/base.py")]
        assert importers == [("app/disk.py", 1), ("tests/test_disk.py", 1)]


def test_a_go_type_implements_each_interface_whose_methods_it_has(scanned):
    files = {
        "a.go": "package a\ntype Door interface { Open(); Shut() }\n"
        "type Gate struct{}\ntype Tin struct{}\nfunc use(d Door) { d.Open() }",
        "b.go": "package a\nfunc (Gate) Open() {}\nfunc (*Gate) Shut() {}\nfunc (Tin) Open() {}",
    }
    with scanned(files) as graph:
        [gate] = graph.subtypes(graph.find("Door")[0])
        assert gate.symbol == "Gate"
        assert symbols(graph.members(gate)) == ["Gate.Open", "Gate.Shut"]
        callers = graph.references(graph.find("Gate.Open")[0], Use.CALL)
        assert callers == [Caller("a.go", 5, "use", False, in_test=False)]


def test_a_save_rewrites_only_its_own_rows_and_callers_elsewhere_follow(scanned, root):
    def callers(graph):
        targets = graph.find("area")
        return [t.symbol for t in targets for r in graph.references(t, Use.CALL) if r.certain]

    making = "from shapes import *\ndef make() -> {}: ..."
    files = {
        "shapes.py": "class Circle:\n  def area(self): ...\nclass Square:\n  def area(self): ...",
        "making.py": making.format("Circle"),
        "use.py": "from making import make\nmake().area()",
    }
    with scanned(files) as graph:
        assert callers(graph) == ["Circle.area"]
        saved = graph.files.at("making.py").row
    index = root / ".glia" / "index.db"
    sql(index, "CREATE TABLE written (file INTEGER)")
    for table in ("definitions", "imports", "refs"):
        for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
            note = f"INSERT INTO written VALUES ({row}.row >> 28)"
            sql(index, f"CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN {note}; END")
    with scanned({"making.py": making.format("Square") + "\n"}) as graph:
        assert callers(graph) == ["Square.area"]
    assert sql(index, "SELECT DISTINCT file FROM written") == [(saved,)]
