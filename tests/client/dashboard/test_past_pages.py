"""Conversations and commits, in a real browser."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests import transcripts
from tests.support import git, repository, write

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
HOSTILE, SHOWN = f"{MARKUP} \x07\u202e", f"{MARKUP} \\u0007\\u202e"
CHAT = [("user", "Go on."), ("assistant", "Done.")]
REPLY = "I looked at it. Walrus uploads need a flush\nbefore the retry. Nothing else is wrong."


def is_inert(page, shown):
    expect(page.locator(shown).first).to_contain_text(SHOWN)
    assert page.locator(":is(main, dialog) :is(img, script)").count() == 0
    assert page.evaluate("() => window.ran") is None


def test_the_past_is_found_read_as_text_quoted_and_forgotten(page, url, root, memory, tmp_path):
    repository(root, {})
    write(root, {"src/auth.py": f'# {HOSTILE}\npassword = "hunter2hunter2"\n'})
    write(root, {"src/upload.py": "def upload(): ...\n"})
    git(root, "add", "src")
    git(root, "commit", "-qm", f"Flush walrus uploads {HOSTILE}\n\nOr they hang. {HOSTILE}")
    talk = [
        ("user", HOSTILE),
        *CHAT * 22,
        ("edit", "src/upload.py"),
        ("assistant", REPLY),
        *CHAT * 8,
    ]
    start = datetime.now(UTC) - timedelta(hours=2)
    transcripts.claude_code(tmp_path / "user", "s1", root, talk, start=start)
    memory.keep_conversations("claude-code")
    memory.scan()
    (whole,) = memory.conversations()

    page.goto(f"{url}#/search?q=walrus+uploads+flush")
    is_inert(page, "[aria-label=Commits]")
    page.get_by_role("link", name="Search all commits").click()
    is_inert(page, ".hit .title")
    page.locator(".hit .title").click()
    for shown in ("h1", ".message", ".line.added"):
        is_inert(page, shown)
    expect(page.locator(".line.removed").first).to_have_text("def issue_token(user):")
    assert "hunter2" not in page.content()
    expect(page.locator(".under-heading")).to_contain_text(f"made in {whole.id}#46")

    page.goto(f"{url}#/search?q=walrus+uploads+flush")
    page.get_by_role("region", name="Conversations").get_by_role("link").first.click()
    hit = page.locator(".turn.wanted")
    expect(hit).to_be_focused()
    expect(hit).to_be_in_viewport()
    expect(hit.locator("mark")).to_have_text(["Walrus", "uploads", "flush"])
    expect(page.locator(".pager").first).to_contain_text("31–60 of 63")
    made = page.get_by_role("region", name="Commits that it made").get_by_role("link")
    expect(made).to_have_text([git(root, "rev-parse", "HEAD")[:12]])

    for key in ("Tab", "Enter", "Enter"):  # its button, and then the sentence that matches
        page.keyboard.press(key)
    expect(page.get_by_label("Text")).to_have_value("Walrus uploads need a flush before the retry.")
    page.get_by_label("Text").fill("Uploads need a flush before a retry.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".toast")).to_be_visible()
    (fact,) = memory.list()
    origin = f"{whole.id}#47"
    assert (fact.content, fact.source, fact.author) == (
        "Uploads need a flush before a retry.",
        origin,
        "assistant",
    )
    page.goto(f"{url}#/fact?id={fact.id}")
    page.get_by_role("link", name=origin).click()
    page.get_by_role("link", name="Previous").first.click()
    is_inert(page, ".turn.user")

    def forget():
        page.get_by_role("button", name="Forget…").click()
        is_inert(page, "dialog.asking")
        page.get_by_role("button", name="Forget for good").click()

    page.get_by_role("button", name="Forget…").click()
    page.keyboard.press("Enter")  # which cancels
    transcripts.claude_code(tmp_path / "user", "s1", root, CHAT, start=start, first=len(talk))
    memory.keep_conversations("claude-code")
    forget()
    expect(page.locator(".toast")).to_contain_text("has changed since it was shown")
    expect(page.get_by_text("65 turns")).to_be_visible()
    forget()
    expect(page.locator(".toast")).to_contain_text("s1.jsonl")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert (memory.conversations(), len(memory.list())) == ([], 1)
