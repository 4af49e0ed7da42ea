"""In a real browser."""

from playwright.sync_api import expect

from glia_workers import Occasion
from glia_workers.core.model.fact import Draft
from glia_workers.tasks.jobs.learn import learn_job
from tests.support import repository

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_searching_mapping_and_curating_by_keyboard_and_by_mouse(page, url, memory):
    memory.learn("Tokens last an hour.", id="life", tags=["auth"], about="src/auth.py:issue_token")
    memory.import_facts({"id": f"n{n}", "content": f"Note {n}."} for n in range(30))
    page.goto(url)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("session tok")
    hit = page.locator(".hit", has_text="src/auth.py:1–4")
    expect(hit.locator("mark")).to_have_text(["issue_token", "session", "token"])
    expect(hit.locator(".t-keyword").first).to_have_text("def")
    hit.locator("summary").click()
    expect(hit.locator(".why table")).to_contain_text("The query's words are in this code")
    page.get_by_label("Kind").select_option("fact")
    expect(page.locator(".hit .title")).to_have_text(["life"])

    page.get_by_role("main").get_by_role("link", name="Map").click()
    page.locator(".node", has_text="issue_token").click()
    expect(page.locator(".right .node .name")).to_have_text(["sign"])
    expect(page.locator(".left .node .name")).to_have_text(["Tokens last an hour.", "auth.py"])
    expect(page.locator(".edges path")).to_have_count(3)

    page.keyboard.press("2")
    expect(page.locator(".rows li")).to_have_count(25)
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".rows li")).to_have_count(6)
    page.locator(".facets").get_by_role("link", name="#auth").click()
    expect(page.locator(".rows .title")).to_have_text(["life"])
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="History")).to_be_visible()
    button(page, "Edit").click()
    page.get_by_label("Text").fill("Tokens last a day.")
    memory.learn("Tokens last an age.", id="life")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Tokens last an age.")
    button(page, "Save mine over it").click()
    expect(page.locator(".history li").first.locator("ins")).to_have_text(["a day"])
    assert (memory.show("life").content, memory.show("life").tags) == (
        "Tokens last a day.",
        ["auth"],
    )

    button(page, "Pin").click()
    expect(button(page, "Unpin")).to_be_visible()
    button(page, "Forget").click()
    expect(button(page, "Restore")).to_be_visible()
    assert memory.list(pinned=True) == []
    page.keyboard.press("u")
    expect(button(page, "Unpin")).to_be_visible()
    assert [fact.id for fact in memory.list(pinned=True)] == ["life"]


def test_one_click_resolves_a_conflict_confirms_a_fact_or_retries_a_job(
    page, url, root, memory, pipeline
):
    repository(root, {})
    memory.learn("Tokens last an hour.", id="life", about="src/auth.py:issue_token")
    memory.learn("The session timeout is 30 minutes.", id="short")
    memory.learn("The session timeout is 2 hours.", id="long")
    code = root / "src/auth.py"
    code.write_text(code.read_text().replace("3600", "900"))
    memory.scan()
    job = learn_job(Draft("Cookies are signed.", "cookies"), "project")
    pipeline.submit([job], hold=True)
    pipeline.ledger.fail([job.uuid], "the disk was unplugged", max_attempts=1)

    page.goto(f"{url}#/review")
    expect(page.locator("#to-review")).to_have_text("2")
    expect(page.locator(".stale .removed")).to_contain_text("expiry = 3600")
    expect(page.locator(".stale .added")).to_contain_text("expiry = 900")
    button(page.locator(".side", has_text="30 minutes"), "Keep this one").click()
    expect(page.locator(".conflict")).to_have_count(0)
    button(page, "Still true").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert (memory.show("long").superseded_by, memory.show("life").stale) == ("short", False)

    page.get_by_role("link", name="Operations").click()
    expect(page.get_by_role("row", name="logo.png")).to_contain_text("binary")
    button(page.get_by_role("row", name="the disk was unplugged"), "Retry").click()
    expect(page.get_by_text("No job has failed.")).to_be_visible()
    assert memory.show("cookies").content == "Cookies are signed."


def test_markup_is_text_in_every_view(page, url, root, memory):
    for number in (30, 60):
        text = f"The walrus timeout is {number} seconds. {MARKUP}"
        labels = {"tags": ["<b>"], "author": MARKUP, "source": "javascript:window.ran=1"}
        memory.learn(text, id=f"{MARKUP}{number}", **labels)
    (root / "<b>.html").write_text(f"walrus {MARKUP}")
    memory.scan()
    memory.deliver(Occasion("prompt", MARKUP, "c1", prompt="What is the walrus timeout?"))

    def is_inert(shown, text=MARKUP):
        expect(page.locator(shown).first).to_contain_text(text)
        assert page.locator(":is(main, #toasts) :is(img, script)").count() == 0
        assert page.evaluate("() => window.ran") is None

    for view, shown in (
        ("search?q=walrus&kind=code", "pre.code"),
        ("facts", ".rows"),
        ("review", ".conflict"),
        ("deliveries", ".delivery"),
        ("map", ".node"),
    ):
        page.goto(f"{url}#/{view}")
        is_inert(shown)
    page.locator(".node").first.click()
    is_inert(".centre")
    page.locator(".centre .title").click()
    is_inert(".history")
    button(page, "Forget").click()
    is_inert(".toast", "<img src=x")
