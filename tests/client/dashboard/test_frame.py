"""What every view shares, in a real browser: position, focus, filters and narrow screens."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from glia_workers import Occasion
from tests.client.dashboard.test_page import MARKUP, button
from tests.support import git, repository

NARROW = {"width": 380, "height": 700}
# What is too wide (only code and the log may scroll sideways), and what was made from markup.
FAULTS = """() => [
    ...[...document.querySelectorAll("html, .top nav, .card")]
        .filter((each) => each.scrollWidth > each.clientWidth),
    ...document.querySelectorAll(":is(main, #toasts) :is(img, script)"),
].map((each) => each.cloneNode().outerHTML).concat(window.ran ?? [])"""


def test_back_and_reload_keep_the_position_and_no_action_drops_the_focus(page, url, memory):
    memory.import_facts(
        {"id": f"n{n}", "content": f"Walrus {n}.", "tags": ["odd" if n % 2 else "even"]}
        for n in range(70)
    )
    memory.learn("Shave it.", id="how", layer="procedural", tags=["odd"])

    def title(number):
        return page.locator("[data-item]").nth(number)

    def comes_back(number, to_see):
        """Open an item, and find it as it was after Back and after a reload."""
        title(number).focus()
        name, scroll = title(number).text_content(), page.evaluate("() => scrollY")
        assert scroll > 0
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="History")).to_be_visible()
        for move in (page.go_back, page.reload):
            move()
            expect(page.locator(":focus")).to_have_text(name)
            expect(to_see).to_be_visible()
            expect(page.locator("[aria-busy]")).to_have_count(0)
            assert page.evaluate("() => scrollY") == pytest.approx(scroll, abs=1)

    page.goto(url)
    page.get_by_role("searchbox").fill("walrus")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Page 2")).to_be_visible()
    page.locator(".why summary").nth(7).click()
    comes_back(8, page.locator(".why table").nth(7))
    expect(page.get_by_role("searchbox")).to_have_value("walrus")

    page.keyboard.press("2")
    facets = page.locator(".facets a")
    facets.get_by_text("#even").click()
    even = [
        "All",
        "Pinned0",
        "Forgotten",
        "Project35",
        "Semantic35",
        "Active35",
        "#odd36",
        "#even35",
    ]
    expect(facets).to_have_text(even)
    expect(page.locator(":focus")).to_have_text("#even35")
    comes_back(20, page.get_by_role("heading", name="35 facts"))

    pinned, forgotten, following = (title(n).text_content() for n in (20, 21, 22))
    rows = page.locator(".rows li")
    rows.nth(20).get_by_role("button", name="Pin").press("Enter")
    expect(page.locator(":focus")).to_have_text("Unpin")
    rows.nth(21).get_by_role("button", name="Forget").press("Enter")
    expect(page.locator(":focus")).to_have_text(following)
    page.locator("#toasts").get_by_role("button", name="Undo").press("Enter")
    expect(rows.get_by_role("link", name=forgotten, exact=True)).to_be_visible()
    expect(page.locator(":focus")).to_have_text(following)
    facets.get_by_text("Pinned").click()
    expect(page.locator(".rows .title")).to_have_text([pinned])
    expect(facets.filter(has_text="#")).to_have_text(["#even1"])


def test_a_long_review_is_found_again_as_far_as_it_was_loaded(page, url, memory):
    limits = [(f"{first}_{last}", n) for first in "ab" for last in "tuvwxyz" for n in (1, 2)]
    memory.import_facts({"content": f"MAX_{name.upper()} is {n}."} for name, n in limits)
    page.goto(f"{url}#/review?kind=conflict")
    cards = page.locator(".agenda [data-item]")
    expect(cards.nth(9)).to_be_attached()
    page.get_by_role("button", name="Show more").click()
    expect(cards).to_have_count(14)
    cards.nth(12).focus()
    key, top = cards.nth(12).get_attribute("data-key"), cards.nth(12).bounding_box()["y"]
    memory.forget(cards.first.locator(".side a").first.text_content())
    page.reload()
    expect(cards).to_have_count(13)
    expect(page.locator(":focus")).to_have_attribute("data-key", key)
    assert page.locator(":focus").bounding_box()["y"] == pytest.approx(top, abs=1)


def test_every_view_shows_markup_as_text_and_fits_a_narrow_screen(page, url, root, memory):
    long = "a_very_long_name_" * 6
    files = {f"src/{long}.py": f"def {long}(): pass  # {MARKUP}", "<b>.html": f"{long} {MARKUP}"}
    repository(root, {f"src/{long}/{long}.png": b"\0\0", **files})
    memory.scan()
    labels = {"tags": [long[:40], "<b>"], "author": MARKUP, "source": "javascript:window.ran=1"}
    for minutes in (5, 9):
        text = f"{MARKUP} The {long} timeout is {minutes} minutes."
        memory.learn(text, id=f"{MARKUP}{long}{minutes}", **labels)
    memory.backup()
    memory.deliver(Occasion("prompt", MARKUP, "c1", prompt=f"What is the timeout of {long}?"))
    head, fact = git(root, "rev-parse", "HEAD").strip(), quote(f"{MARKUP}{long}5")

    def is_inert_and_fits(shown, text=MARKUP):
        expect(page.locator(shown).first).to_contain_text(text)
        assert page.evaluate(FAULTS) == [], page.url

    page.set_viewport_size(NARROW)
    for view, *shown in (
        (f"search?q={long}", ".hit:has-text('<b>.html') pre"),
        ("review", ".conflict"),
        ("map", ".node"),
        (f"map?id={fact}", ".centre"),
        (f"code?id={long}", ".source"),
        (f"commit?id={head}", "[aria-label=Changes]"),
        ("deliveries", ".delivery"),
        ("operations", "tr:has-text('kB')", "project"),
        (f"fact?id={fact}", ".history"),
    ):
        page.goto(f"{url}#/{view}")
        is_inert_and_fits(*shown)
    button(page, "Forget").click()
    is_inert_and_fits(".toast", "<img src=x")
    page.keyboard.press("2")
    is_inert_and_fits(".rows li")
    expect(page.locator(".rows li").first).to_be_in_viewport()
    page.get_by_text("Filters").click()
    page.locator(".facets").get_by_role("link", name="Pinned").click()
    expect(page.get_by_role("heading", name="0 pinned facts")).to_be_in_viewport()
    expect(page.locator(":focus")).to_have_text("Filters")

    page.goto(f"{url}#/code?id={long}")
    code = page.locator(".source pre")
    code.evaluate("(pre) => pre.scrollTo(200, 0)")
    page.reload()
    expect(code).to_have_js_property("scrollLeft", 200)
