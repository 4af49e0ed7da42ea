"""From a whole issue to the function to change."""

import pytest

from glia_workers import Memory
from tests.histories import commit, grow
from tests.support import report, write

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": """from shop.money import to_cents


class Cart:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)

    def grand_total(self):
        return sum(to_cents(item.price) for item in self.items)
""",
    "shop/money.py": """def to_cents(amount):
    return int(amount * 100)


def spell(amount):
    return f"{amount:.2f}"
""",
    "shop/stock.py": """def reserve(shelf, count):
    if count > shelf.left:
        raise ValueError(f"only {shelf.left} remain on the shelf for this order")
    shelf.left -= count


def release(shelf, count):
    shelf.left += count
""",
    "shop/orders.py": """def remain_on_order(order):
    "Only what is for this order remains on the shelf."
    return [line for line in order if line.shelf]


def cancel(order):
    order.clear()
""",
    "shop/post.py": "def label(parcel):\n    return parcel.street\n",
    "shop/courier.py": "def weigh(parcel):\n    return parcel.grams\n",
    "tests/test_cart.py": """from shop.cart import Cart


def test_grand_total():
    cart = Cart()
    assert cart.grand_total() == 0
""",
    "docs/cart.md": "# The cart\n\nThe tutorial calls `grand_total` on a cart to show its total.\n",
}
# Enough words for an issue, none of which the project has.
PLEA = (
    "We saw it twice yesterday, and my colleague could make it happen again today. Please help us."
)
TOTAL = f"Cart.grand_total is a penny short\n{PLEA}\n```\nCart().grand_total()\n```"
CRASH = """Traceback (most recent call last):
  File "/home/me/try.py", line 4, in <module>
  File "/opt/site-packages/shop/orders.py", line 90, in cancel
  File "/opt/site-packages/shop/stock.py", line 2, in release
  File "/opt/site-packages/other/money.py", line 2, in to_cents
KeyboardInterrupt
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    weigh = {"shop/courier.py": SHOP["shop/courier.py"].replace("grams", "kilos")}
    grow(root, commit("Start", SHOP, day=0), commit("Handle customs forms abroad", weigh, day=1))
    write(root, SHOP | weigh)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLIA_HOME", str(tmp_path_factory.mktemp("home")))
        with Memory.open(root) as memory:
            memory.scan()
            yield memory


def found(memory, issue, **options):
    hits = memory.recall(issue, kind="code", explain=True, **options).hits
    return {f"{hit.source}:{hit.symbol}": hit for hit in hits}


def test_the_innermost_frame_in_the_project_comes_first_by_its_name(shop):
    hits = found(shop, CRASH)
    assert list(hits)[:2] == ["shop/stock.py:release", "shop/orders.py:cancel"]
    assert "shop/money.py:to_cents" not in hits  # that frame is of another package


def test_a_named_function_leads_to_its_helper_and_stands_above_its_test_and_docs(shop):
    hits = found(shop, TOTAL)
    assert next(iter(hits)) == "shop/cart.py:Cart.grand_total"
    assert hits["shop/money.py:to_cents"].explain["callees"] > 0  # with none of the issue's words
    assert "shop/money.py:spell" not in hits


def test_an_error_message_finds_the_line_that_raises_it(shop):
    issue = f"Cannot buy\n{PLEA}\nValueError: only 3 remain on the shelf for this order"
    hits = found(shop, issue)
    assert hits["shop/stock.py:reserve"].explain["quotation"] > 0
    assert "quotation" not in hits["shop/orders.py:remain_on_order"].explain


def test_a_like_commit_votes_for_its_file(shop):
    hits = found(shop, f"A parcel is stuck at customs abroad\n{PLEA}")
    assert next(iter(hits)) == "shop/courier.py:weigh"
    assert "commits" not in hits["shop/post.py:label"].explain


def test_a_title_can_ask_for_the_docs(shop):
    issue = f"The tutorial in the documentation is unclear\n{PLEA}"
    assert next(iter(found(shop, issue))).startswith("docs/cart.md")


def test_the_parts_add_up_and_filters_apply(shop):
    for hit in found(shop, TOTAL).values():
        assert sum(hit.explain.values()) == pytest.approx(hit.score, abs=0.002)
    assert {hit.source for hit in found(shop, TOTAL, path="tests").values()} == {
        "tests/test_cart.py"
    }
    assert not found(shop, TOTAL, path="nowhere/")


def test_the_command_reads_an_issue_from_stdin(shop):
    hits = report(shop.root, "recall", "-", "--kind", "code", input=CRASH)["hits"]
    assert [hit["id"] for hit in hits] == [hit.id for hit in found(shop, CRASH).values()]


@pytest.mark.parametrize(
    "issue",
    [f"{PLEA}\n{PLEA}", "```\n" * 40, "... !\n" * 40, "x.py:" + "9" * 5000 + "\n."],
    ids=["unknown words", "fences", "signs", "a frame elsewhere"],
)
def test_an_issue_about_nothing_here_finds_nothing(shop, issue):
    assert not found(shop, issue)


def test_facts_are_found_too_and_code_follows_a_save(memory, root):
    write(root, SHOP)
    assert not memory.recall(CRASH).hits  # nothing is indexed yet
    memory.scan()
    memory.learn("A cart's grand total is short by a penny if a price is a float.", id="penny")
    assert "penny" in [hit.id for hit in memory.recall(TOTAL).hits[:3]]
    assert "shop/money.py:to_cents" in found(memory, TOTAL)

    write(root, {"shop/cart.py": SHOP["shop/cart.py"].replace("to_cents", "spell")})
    (root / "shop/stock.py").unlink()
    memory.scan()
    helpers = {name for name in found(memory, TOTAL) if name.startswith("shop/money.py:")}
    assert helpers == {"shop/money.py:spell"}
    assert next(iter(found(memory, CRASH))) == "shop/orders.py:cancel"
