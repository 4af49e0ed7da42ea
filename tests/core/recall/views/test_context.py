import pytest

from glia_workers import GliaError
from glia_workers.core.recall.views.context import estimate_tokens
from tests.support import modules, run, write

LONG = "def order_report():\n" + "".join(f"    line_{n} = order({n})\n" for n in range(150))


@pytest.fixture
def shop(root, memory):
    write(
        root, {**modules(6), "report.py": LONG, "README.md": "# Shop\nSells orders.\n```\nx\n```\n"}
    )
    memory.scan()
    memory.learn("Orders ship in a day.\n## Not a heading", id="ship", source="ops.md")
    memory.learn("1. Tag the order.\n2. Push.", id="release", layer="procedural")
    memory.learn("Order import fixed.", id="second", layer="episodic", at="2024-02-02")
    memory.learn("Order import broke.", id="first", layer="episodic", at="2024-02-01")
    memory.learn("Order of work: tests first.", id="mine", layer="working", session="s")
    memory.learn("订单" * 200 + " order", id="wide")
    return memory


@pytest.mark.parametrize("query", ["order", None])
def test_a_context_fits_its_budget_states_each_hit_once_and_says_when_it_was_cut(shop, query):
    for budget in (50, 90, 200, 700, 5000):
        found = shop.context(query, budget=budget)
        assert len(found.text) / 4 <= estimate_tokens(found.text) == found.tokens <= budget
        assert len(set(found.ids)) == len(found.ids)
        assert (f"least {found.omitted} more not shown" in found.text) == (found.omitted > 0)
    assert shop.context(query, budget=90).omitted


def test_code_comes_with_its_lines_and_is_cut_at_a_line(shop):
    text = shop.context("order_report", budget=300).text
    title, body = text.split("## Code\n")[1].split("```")[:2]
    last = int(title.split()[0].removeprefix("report.py:1-"))
    assert "(cut; ends at 151)" in title
    assert body.strip("\n").split("\n") == LONG.split("\n")[:last]


def test_with_no_query_it_is_every_layer_and_nothing_that_the_repository_shows(root, shop):
    text = run(root, "context", "--session", "s").stdout
    headings = [line for line in text.split("\n") if line.startswith("## ")]
    assert headings == [f"## {h}" for h in ("This session", "Procedures", "Facts", "Episodes")]
    assert "[ship, ops.md]" in text
    assert text.index("broke") < text.index("fixed")
    assert "# Shop" not in text
    assert "mine" not in shop.context().ids


def test_a_confirmed_fact_comes_before_newer_ones_at_the_start(memory):
    for text in ("Often said.", "Often said.", "Said once."):
        memory.learn(text)
    assert memory.context().text.split("\n")[1].startswith("- Often said.")


def test_nothing_matching_is_no_text_and_a_tiny_budget_is_refused(shop):
    assert shop.context("zeppelin").text == ""
    with pytest.raises(GliaError, match="at least 50"):
        shop.context("order", budget=10)


def test_a_warning_comes_before_newer_trivia_at_the_start(memory):
    memory.learn("Never run the migrations against the replica.", id="warning")
    memory.learn("The logo is blue.", id="trivia")
    assert memory.context().ids == ["warning", "trivia"]


def test_a_long_comment_gives_way_to_its_code(root, memory):
    comment = "/**\n" + " * It retries the call, and has much more to say.\n" * 60 + " */\n"
    write(root, {"a.ts": f"{comment}function retry() {{\n  return again()\n}}\n"})
    memory.scan()
    assert "a.ts:63-65 retry\n```\nfunction retry" in memory.context("retry", budget=150).text
    assert "function retry" in run(root, "recall", "retry").stdout
