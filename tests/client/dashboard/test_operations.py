"""Operations and deliveries, in a real browser."""

import os

from playwright.sync_api import expect

from tests.core.recall.delivery.occasions import given, prompt
from tests.support import write


def test_operations_follows_what_changes_and_a_delivery_can_be_called_unhelpful(
    page, url, root, project, memory
):
    memory.learn("The nightly invoice export locks the <b>ledger</b>.", id="lock")
    page.goto(f"{url}#/operations")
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

    asked = "Rename the invoice export"
    assert given(prompt(memory, asked)) == ["lock"]
    page.get_by_role("link", name="Given to agents").click()
    delivery = page.locator(".delivery")
    expect(delivery).to_contain_text("locks the <b>ledger</b>.Why: shares")
    delivery.get_by_role("button", name="Not helpful").press("Enter")
    expect(page.locator(".withheld")).to_contain_text("“invoice”")
    expect(page.locator(":focus")).to_have_text("Give again")
    assert given(prompt(memory, asked)) == []
    page.locator(".withheld").get_by_role("button", name="Give again").click()
    expect(delivery.get_by_role("button")).to_have_text("Not helpful")
    assert given(prompt(memory, asked)) == ["lock"]
