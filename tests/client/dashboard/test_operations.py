"""Operations and deliveries, in a real browser."""

import os

from playwright.sync_api import expect

from glia_workers.core.model.fact import Draft
from glia_workers.tasks.jobs.learn import learn_job
from tests.core.recall.delivery.occasions import given, prompt
from tests.support import write


def test_operations_follows_what_changes_and_a_delivery_can_be_called_unhelpful(
    page, url, root, project, memory, pipeline
):
    memory.learn("The nightly invoice export locks the <b>ledger</b>.", id="lock")
    job = learn_job(Draft("Cookies are signed.", "cookies"), "project")
    pipeline.submit([job], hold=True)
    pipeline.ledger.fail([job.uuid], "the disk was unplugged", max_attempts=1)
    page.goto(f"{url}#/deliveries")
    page.evaluate("() => { performance.now = () => 0 }")  # or a slow answer delays the next
    page.get_by_role("link", name="Health").click()
    expect(page.get_by_role("row", name="logo.png")).to_contain_text("binary")
    binary = page.get_by_role("link", name="Binary")
    expect(binary).to_have_text("Binary 1")
    binary.focus()
    backups = page.locator(".panel", has_text="Backups").locator("tbody tr")

    write(root, {"second.png": b"\x89PNG\0\0"})
    memory.scan()
    memory.backup()
    left = {"a `b`  <i>.txt": "", os.fsdecode(b"caf\xe9.txt"): "", "long.txt": "word " * 300_000}
    write(project.inbox, left)
    expect(page.locator(":focus")).to_have_text("Binary 2")
    expect(backups).to_have_count(len(memory.backups()))
    expect(page.locator(".notice code")).to_have_count(3)
    named = page.locator(".notice code").all_inner_texts()
    assert sorted(named) == ["a `b`  <i>.txt", "caf\\xe9.txt", "long.txt"]
    expect(page.locator(".notice", has_text="caf")).to_have_text(
        "Left in the inbox: caf\\xe9.txt is empty"
    )

    page.get_by_role("row", name="the disk was unplugged").get_by_role("button").click()
    expect(page.get_by_text("No job has failed.")).to_be_visible()
    assert memory.show("cookies").content == "Cookies are signed."

    asked = "Rename the invoice export"
    assert given(prompt(memory, asked)) == ["lock"]
    page.get_by_role("link", name="Given to agents").click()
    delivery = page.locator(".delivery")
    expect(delivery).to_contain_text("locks the <b>ledger</b>.Why: shares")
    delivery.get_by_role("button", name="Not helpful").press("Enter")
    expect(page.locator(".withheld")).to_contain_text("“invoice”")
    expect(page.locator(":focus")).to_have_text("Give again")
    assert given(prompt(memory, asked)) == []
    for key, label, facts in (("u", "Not helpful", ["lock"]), ("Shift+U", "Give again", [])):
        page.keyboard.press(key)
        expect(delivery.first.get_by_role("button")).to_have_text(label)
        assert given(prompt(memory, asked)) == facts
    page.locator(".withheld").get_by_role("button", name="Give again").click()
    expect(delivery.first.get_by_role("button")).to_have_text("Not helpful")
    assert given(prompt(memory, asked)) == ["lock"]
