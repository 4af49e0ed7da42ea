"""In a real browser: a click acts on what was on the screen, and can be taken back."""

import pytest
from playwright.sync_api import expect

from glia_workers.client.dashboard import typed_tags
from tests import transcripts
from tests.client.dashboard.conftest import AUTH
from tests.client.dashboard.test_page import MARKUP, button
from tests.support import git, repository, write

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
TIMES_ASKED = "(address) => performance.getEntriesByName(address).length"


def state(memory):
    return {fact.id: (fact.record(), fact.confirmations) for fact in memory.list()}


def test_an_action_on_what_has_changed_is_refused_and_shows_the_change(page, url, root, memory):
    repository(root, {})
    memory.learn("Tokens last an hour.", id="life", about="src/auth.py:issue_token")
    memory.learn("The session timeout is 30 minutes.", id="short")
    memory.learn("The session timeout is 2 hours.", id="long")
    write(root, {"src/auth.py": AUTH.replace("3600", "900")})
    page.goto(f"{url}#/review")
    doubt, conflict = page.locator(".stale"), page.locator(".conflict")
    expect(doubt.locator(".evidence .removed")).to_contain_text("expiry = 3600")
    expect(doubt.locator(".evidence .added")).to_contain_text("expiry = 900")
    expect(conflict).to_be_visible()

    def is_refused(card, control, shown):
        before = state(memory)
        control.click()
        expect(card.locator(".changes")).to_contain_text(shown)
        assert state(memory) == before

    write(root, {"src/auth.py": AUTH.replace("3600", "60")})
    is_refused(doubt, button(doubt, "Still true"), "expiry = 60")
    expect(doubt.locator(".changes .removed")).to_contain_text("expiry = 900")
    memory.relabel("life", tags=[MARKUP])
    is_refused(doubt, button(doubt, "Forget"), MARKUP)
    memory.learn("The session timeout is 45 minutes.", id="short")
    keep = button(conflict.locator(".side", has_text="45 minutes"), "Keep this one")
    is_refused(conflict, button(conflict, "Both hold"), "45 minutes")
    memory.pin("short")  # the one that is kept, which the action does not write to
    is_refused(conflict, keep, "was pinned")
    memory.forget("long")
    is_refused(page.locator(".review", has_text="no longer waits"), keep, "long was forgotten")

    write(root, {"src/auth.py": f"import os\n\n\n{AUTH.replace('3600', '60')}"})  # the same code
    button(doubt, "Still true").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert memory.show("life").doubt == 0

    page.goto(f"{url}#/fact?id=life")
    expect(page.locator(".anchored")).to_contain_text("expiry = 60")
    write(root, {"src/auth.py": AUTH.replace("3600", "5")})
    is_refused(page.locator(".toast"), button(page, "Pin"), "expiry = 5")
    page.keyboard.press("2")
    row = page.locator(".rows li", has_text="45 minutes")
    expect(row).to_be_visible()
    memory.learn("The session timeout is a week.", id="short")
    is_refused(page.locator(".toast"), button(row, "Forget"), "a week")
    assert page.evaluate("() => window.ran") is None


def test_the_editor_loses_nobodys_work_and_undo_takes_back_the_last_action(page, url, memory):
    about = "src/auth.py:sign"
    memory.learn("Old.", id="k", tags=["a, b", "mine"], claims=["region = eu"], about=about)
    page.goto(f"{url}#/fact?id=k")
    button(page, "Edit").click()
    text, tags, asked = page.get_by_label("Text"), page.get_by_label("Tags"), []
    text.fill(f"Use {TOKEN} to sign.")
    tags.fill("a, b, #auth #api、認証")

    page.on("dialog", lambda question: (asked.append(question.type), question.dismiss()))
    button(page, "Cancel").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    with page.expect_event("dialog"):
        page.evaluate("() => { setTimeout(() => location.reload()) }")
    with page.expect_event("dialog"):
        page.evaluate("() => { setTimeout(() => { location.hash = '#/fact?id=k&scope=project' }) }")
    assert asked == ["confirm", "confirm", "confirm", "beforeunload", "confirm"]

    memory.relabel("k", tags=["a, b", "mine", "theirs"], layer="procedural")
    states = [state(memory)]
    text.focus()
    page.keyboard.down("Control")
    page.keyboard.down("Enter")
    expect(page.get_by_role("alert").locator("ins")).to_contain_text(["theirs", "procedural"])
    page.evaluate("() => { performance.now = () => 1e9 }")  # however long it is held
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.up("Control")
    expect(tags).to_have_value("a, b, theirs, auth, api, 認証")
    assert page.locator("dialog[open] [aria-busy]").count() == 0
    assert state(memory) == states[0]
    button(page, "Save mine over it").click()
    toast = page.locator(".toast")
    expect(toast).to_contain_text("a credential was redacted")
    fact = memory.show("k")
    assert TOKEN not in fact.content
    assert fact.tags == ["a, b", "theirs", "auth", "api", "認証"]
    assert (fact.claims, fact.layer) == (["region = eu"], "procedural")

    states.append(state(memory))
    expect(page.locator(".lead")).to_contain_text("to sign")
    for name, then in (("Forget", "Restore"), ("Restore", "Forget")):
        button(page, name).click()
        expect(button(page, then)).to_be_visible()
        states.append(state(memory))
    page.reload()
    for key, expected, said in (
        ("u", 2, "Undone: Restored"),
        ("u", 1, "Undone: Forgot"),
        ("Control+z", 0, "Undone: Saved"),
        ("Shift+U", 1, "Redone: Saved"),
    ):
        expect(page.get_by_role("heading", name="History")).to_be_visible()
        page.keyboard.press(key)
        expect(toast).to_contain_text(said)
        assert state(memory) == states[expected]
    memory.pin("k")
    page.keyboard.press("u")
    expect(toast.locator(".changes")).to_contain_text("was pinned")
    assert memory.show("k").pinned


def test_every_kind_of_item_is_settled_and_undone_from_the_keyboard(
    page, url, root, memory, tmp_path
):
    code = "".join(f"def limit_{name}():\n    return 100\n\n\n" for name in "abcd")
    repository(root, {"limits.py": code, "bin/old.sh": "ls\n", "AGENTS.md": "Run `bin/old.sh`.\n"})
    memory.scan()
    for name in "abcd":
        memory.learn(f"`limit_{name}` returns 100.", id=name, about=f"limits.py:limit_{name}")
    write(root, {"limits.py": code.replace("100", "250")})
    git(root, "rm", "-q", "bin/old.sh")
    git(root, "commit", "-qam", "Raise the limits")
    for id, text in {
        "short": "The session timeout is 30 minutes.",
        "long": "The session timeout is 2 hours.",
        "few": "The pool size is 5.",
        "many": "The pool size is 20.",
        "once": "Migrations are always run before the deploy starts.",
        "twice": "Migrations are always run before the deploy starts, too.",
    }.items():
        memory.learn(text, id=id)
    talk = [("user", "always use pnpm here"), ("user", "never touch the generated client")]
    memory.import_facts(transcripts.claude_code(tmp_path / "user", "one", root, talk))
    items, before = memory.review(), state(memory)
    keys = {"doubt": [*"yxdr"], "conflict": [*"ay"], "duplicate": ["a"], "proposal": [*"yd"]}
    keys["instruction"] = ["d"]
    assert sorted(item.kind for item in items) == sorted(k for k in keys for _ in keys[k])

    page.goto(f"{url}#/review")

    def is_at(item):
        key = f"{item.kind} project {item.id}"
        expect(page.locator(".review:focus")).to_have_attribute("data-key", key)

    for number, item in enumerate(items):
        is_at(item)
        expect(page.locator("#to-review")).to_have_text(str(len(items) - number))
        if item is items[-1]:  # the list was made once, and not after each item
            assert page.evaluate(TIMES_ASKED, url.split("?")[0] + "api/review?") == 1
        if item.kind == "instruction":
            page.keyboard.press("c")
            expect(page.locator(".toast")).to_contain_text("AGENTS.md still has that line")
        page.keyboard.down(key := keys[item.kind].pop(0))
        if number == 0:  # a key that is held does not settle the next item too
            is_at(items[1])
            page.keyboard.down(key)
        page.keyboard.up(key)
        if key == "r":
            page.get_by_label("Text").fill(f"`limit_{item.id}` returns 250.")
            page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert memory.review() == []
    new = {fact.content: fact.about for fact in memory.list() if fact.id not in before}
    last = [item.id for item in items if item.kind == "doubt"][-1]
    assert new.pop(f"`limit_{last}` returns 250.") == f"limits.py:limit_{last}"
    assert len(new) == 1  # the proposal that was accepted
    older, newer = next(item for item in items if item.kind == "conflict").facts
    assert memory.show(older.id).superseded_by == newer.id

    button(page.locator(".settled").first, "Undo").click()  # out of turn
    is_at(items[0])
    for item in items[:0:-1]:
        page.keyboard.press("u")
        is_at(item)
    assert state(memory) == before
    assert {item.id for item in memory.review()} == {item.id for item in items}
    assert not (root / ".gliadismissed").exists()


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("#auth", ["auth"]),
        ("#auth #api,C#; two words", ["auth", "api", "C#", "two words"]),
        ("認証、課金\uff0c\uff03設定", ["認証", "課金", "設定"]),
        ("#7, x; y, #8", ["#7", "x; y", "8"]),  # the first two are the fact's own
        ('["#raw", "a,b"]', ["#raw", "a,b"]),
        (" #, ", []),
    ],
)
def test_tags_are_read_as_people_type_them(typed, tags):
    assert typed_tags.parse(typed, known=["#7", "x; y"]) == tags
