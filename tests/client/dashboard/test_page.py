"""In a real browser."""

from playwright.sync_api import expect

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
    page.get_by_role("searchbox").fill("")  # a filter alone lists what passes it
    expect(page.locator(".hit")).to_have_count(10)
    page.get_by_label("Tags").fill("#auth")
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
    button(page, "Forget").press("Enter")
    expect(button(page, "Restore")).to_be_focused()
    assert memory.list(pinned=True) == []
    page.keyboard.press("u")
    expect(button(page, "Unpin")).to_be_visible()
    assert [fact.id for fact in memory.list(pinned=True)] == ["life"]
