"""`show` of a file or a definition, in Python, on the command line and over MCP."""

import json
from contextlib import closing

import psutil
import pytest

from glia_workers import Memory
from glia_workers.client.mcp.tools import Show
from glia_workers.client.mcp.workspace import Agent, Workspace
from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.views.code.fitting import BUDGET
from glia_workers.core.recall.views.context import estimate_tokens
from tests.support import downgrade_index, ids, is_alive, report, run, sql, until, write

TILL = """LIMIT = 5


class Till:
    def open(self):
        return round_up(1)

    def close(
        self,
        force=False,  # even with money in it
    ):
        def count():
            return 1

        return count()


class Kiosk(Till):
    def open(self):
        pass


def round_up(cents):
    return cents
"""
FILES = {
    "shop/till.py": TILL,
    "shop/day.py": "from shop.till import Till\n\n\n"
    "def start(any):\n    Till().open()\n    any.open()\n",
    "tests/test_day.py": "from shop.day import start\n\n\ndef test_start():\n    start(1)\n",
    "README.md": "# Shop\n\nText.\n\n## Opening hours\n\nNine.\n",
}


@pytest.fixture
def shop(root, memory):
    write(root, FILES)
    memory.scan()
    return memory


@pytest.fixture
def show_over_mcp(project, monkeypatch):
    monkeypatch.setattr(Workspace, "keep_current", lambda _: None)
    monkeypatch.setattr(Workspace, "index_notes", lambda _: [])
    with closing(Workspace(project, named=True)) as workspace:
        yield lambda **given: Show(**given).run(Agent(workspace, "mcp-1", "bot"))


def symbols(entries):
    return [entry.symbol for entry in entries]


def test_a_method_comes_with_its_callers_callees_overrides_tests_and_facts(root, shop):
    shop.learn("It beeps.", id="beep", about="shop/till.py:Till.open")
    shop.learn("Of another method.", about="shop/till.py:Till.close")
    shown = shop.show("shop/till.py:Till.open")
    assert shown.content == "    def open(self):\n        return round_up(1)"
    assert (symbols(shown.callees), symbols(shown.subtypes)) == (["round_up"], ["Kiosk.open"])
    assert [(test.symbol, test.through) for test in shown.tests] == [("test_start", "start")]
    assert [fact.id for fact in shown.facts] == ["beep"]
    as_json = report(root, "show", "Till.open")
    assert as_json["id"] == "shop/till.py#Till.open"
    assert [(c["source"], c["line"], c["symbol"], c["certain"]) for c in as_json["callers"]] == [
        ("shop/day.py", 5, "start", True),
        ("shop/day.py", 6, "start", False),
    ]
    assert "shop/day.py: 5 start, 6? start" in run(root, "show", "Till.open").stdout


def test_a_class_lists_its_members_and_their_facts(shop):
    shop.learn("It beeps.", id="beep", about="shop/till.py:Till.open")
    shown = shop.show("Till")
    assert [m.signature for m in shown.members] == [
        "def open(self)",
        "def close(self, force=False)",
    ]
    assert (symbols(shown.subtypes), symbols(shown.callers)) == (["Kiosk"], ["start"])
    assert [fact.id for fact in shown.facts] == ["beep"]


def test_a_file_gives_its_outline_importers_and_even_its_stale_facts(root, shop):
    shop.learn("Half up.", id="half", about="shop/till.py:round_up")
    write(root, {"shop/till.py": TILL.replace("def round_up", "def rounded")})
    assert "may have changed" in shop.show("shop/till.py").notes[0]
    shop.scan()
    shown = shop.show("shop/till.py")
    assert symbols(shown.outline)[:3] == ["LIMIT", "Till", "Till.open"]
    assert [(each.source, each.line) for each in shown.importers] == [("shop/day.py", 1)]
    assert [(fact.id, fact.stale) for fact in shown.facts] == [("half", True)]
    assert shop.show("day.py").imports == ["shop/till.py"]
    assert shop.show("README.md").outline[-1].lines == [5, 7]


@pytest.mark.parametrize(
    "name",
    [
        *("Till.close", "Till::close", "Till#close", "Till.close()", "close", "till.Till.close"),
        *("shop/till.py:close", "./shop/till.py:Till.close", "till.py:Till.close"),
        *("shop/till.py#Till.close", "shop/till.py:9", "{root}/shop/till.py:Till::close"),
    ],
)
def test_a_definition_is_found_however_it_is_named(root, shop, name):
    assert shop.show(name.format(root=root)).id == "shop/till.py#Till.close"


def test_a_path_that_starts_with_a_dot_is_taken_from_the_current_folder(root, shop, monkeypatch):
    monkeypatch.chdir(root / "tests")
    assert report(root, "show", "../shop/till.py:round_up")["symbol"] == "round_up"


def test_what_has_no_chunk_of_its_own_is_shown_by_its_lines(shop):
    shown = shop.show("count")
    assert (shown.lines, shown.content.split()) == ([12, 13], ["def", "count():", "return", "1"])
    assert symbols(shown.callers) == ["Till.close"]
    assert shop.show("LIMIT").content == "LIMIT = 5"


def test_namesakes_are_listed_an_id_wins_and_a_wrong_name_is_refused(root, shop):
    assert symbols(shop.show("open").choices) == ["Till.open", "Kiosk.open"]
    assert "shop/till.py:Kiosk.open  def open(self)" in run(root, "show", "open").stdout
    shop.learn("A fact.", id="Till")
    shop.learn("Another.", id="close-of-day")
    assert isinstance(shop.show("Till"), Fact)
    assert shop.show("close").symbol == "Till.close"
    with pytest.raises(InputError, match="did you mean round_up"):
        shop.show("shop/till.py:round_op")
    for name in ("nothing", "", ":", "../x.py", "/", "a\0b", "\udc80"):
        with pytest.raises(InputError):
            shop.show(name)


def test_the_error_for_a_wrong_name_speaks_of_code_too(shop):
    with pytest.raises(InputError, match=r"choose from Kiosk\.open, Till\.open"):
        shop.feedback("shop/till.py:open")
    with pytest.raises(InputError, match="no file, definition or commit has that name"):
        shop.show("round_upp")


def test_a_qualified_name_recalls_the_member_and_a_plain_one_the_class(shop):
    for query in ("Till.open", "Till::open", "Till.open()"):
        assert ids(shop, query)[0] == "shop/till.py#Till.open"
    assert ids(shop, "Till")[0] == "shop/till.py#Till"


def calling(prefix, count):
    functions = (f"def {prefix}_number_{n}():\n    round_up({n})\n" for n in range(count))
    return "from shop.till import round_up\n" + "".join(functions)


def test_a_reply_fits_its_budget_and_leads_to_every_caller(root, shop, show_over_mcp):
    write(root, {"use.py": calling("use", 600), "tests/test_a.py": calling("test", 50)})
    shop.scan()
    every = [(c["source"], c["line"]) for c in report(root, "show", "round_up")["callers"]]
    assert len(every) == 651
    printed = run(root, "show", "round_up").stdout
    assert estimate_tokens(printed) <= BUDGET
    assert "--full" in printed
    assert "test_number" not in printed
    assert "test_number_49" in run(root, "show", "round_up", "--full").stdout

    reply, seen = show_over_mcp(id="round_up"), []
    assert not reply.data["tests"]
    while True:
        assert estimate_tokens(json.dumps(reply.data)) <= BUDGET
        seen += [(each["source"], each["line"]) for each in reply.data["callers"]]
        if "callers" not in reply.data.get("cut", ()):
            break
        assert f"part=callers and offset={len(seen)}" in reply.text
        reply = show_over_mcp(id="round_up", part="callers", offset=len(seen))
    assert seen == every


def test_mcp_shows_files_and_choices_and_refuses_an_unknown_part(shop, show_over_mcp):
    assert show_over_mcp(id="shop/day.py").data["outline"][0]["signature"] == "def start(any)"
    assert len(show_over_mcp(id="open").data["choices"]) == 2
    with pytest.raises(InputError, match="choose from facts, members, callers"):
        show_over_mcp(id="Till", part="content")
    with pytest.raises(InputError, match="defines no nope"):
        show_over_mcp(id="shop/day.py:nope")


@pytest.fixture
def first_format(root, shop):
    """Leave an index as release 0.1.0 made it, and return its path."""
    shop.close()
    downgrade_index(root)
    return root / ".glia/index.db"


def test_an_index_of_the_first_format_answers_without_being_written(root, first_format):
    with Memory.open(root) as memory:
        hits = memory.recall("round_up", explore=True, limit=20).hits
    assert hits[0].id == "shop/till.py#round_up"
    assert sql(first_format, "PRAGMA user_version") == [(1,)]


def test_an_index_of_the_first_format_upgrades_itself_once_code_is_shown(root, first_format):
    others = set(psutil.Process().children())
    with Memory.open(root) as memory:
        shown = memory.show("round_up")
        (scan,) = set(psutil.Process().children()) - others
        assert (shown.content, shown.callers) == ("def round_up(cents):\n    return cents", [])
        assert "earlier release" in shown.notes[0]
        until(lambda: not is_alive(scan.pid))
        assert not memory.show("round_up").notes
        assert symbols(memory.show("round_up").callers) == ["Till.open"]
