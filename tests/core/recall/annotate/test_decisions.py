"""A superseded decision record ranks below its successor, as a file and as imported facts."""

import pytest

from glia_workers.core.cognition.updates.decision_status import superseded
from tests.support import write

OLD, NEW = "docs/adr/0003-orders-in-mongodb.md", "docs/adr/0007-postgres.md"
QUERY = "which database stores the orders"


def records(old_head, new_head=""):
    return {
        OLD: f"{old_head}\n\n## Decision\n\nThe database that stores the orders is MongoDB.\n",
        NEW: f"{new_head}\n\n## Context\n\nWe need joins.\n\n## Decision\n\nAdopt Postgres.\n",
    }


@pytest.mark.parametrize("is_imported", [False, True])
@pytest.mark.parametrize(
    "heads",
    [
        ("# 3. Storage\n\n## Status\n\nSuperseded by [7. Postgres](0007-postgres.md)", "# 7. SQL"),
        ("---\nstatus: superseded\nsuperseded-by: ADR-0007\n---\n# Storage", "# SQL"),
        ("# Storage\n\nStatus: accepted", "---\nsupersedes: 3\n---\n# SQL"),
    ],
)
def test_the_successor_comes_first_even_if_the_query_misses_it(memory, root, heads, is_imported):
    write(root, records(*heads))
    memory.import_facts(root / "docs/adr") if is_imported else memory.scan()
    new, old = memory.recall(QUERY).hits[:2]
    assert (new.source, old.source) == (NEW, OLD) and "Adopt Postgres" in new.content
    assert NEW in old.warnings[0] and not new.warnings
    assert {hit.source for hit in memory.recall(QUERY, path=OLD).hits} == {OLD}


def test_with_no_known_successor_it_follows_the_records_that_stand(memory, root):
    write(root, records("# Storage\n\nStatus: Superseded", "# SQL for orders"))
    memory.scan()
    assert [hit.source for hit in memory.recall(QUERY).hits[:2]] == [NEW, OLD]


def test_records_that_supersede_each_other_end_no_recall(memory, root):
    write(root, records("Status: superseded by 7", "Status: superseded by 3"))
    memory.scan()
    assert {hit.source for hit in memory.recall(QUERY).hits} == {OLD, NEW}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("* Status: superseded by [ADR-0007](0007-postgres.md)", {OLD: NEW}),
        ("**Status:** Superseded by ADR 7 on 2024-03-01", {OLD: NEW}),
        ("| Status | Superceded by 0007 |", {OLD: NEW}),
        ("Status\n------\n\n~~Accepted~~ Replaced by ADR-7: Use Postgres 3", {OLD: NEW}),
        ("Superseded-By: 7", {OLD: NEW}),
        ("> This decision has been superseded by 0007-postgres.md.", {OLD: NEW}),
        ("## Status\r\n\r\nSuperseded (2024-07-07)\r\n", {OLD: None}),
        ("Supersedes ADR-0007", {NEW: OLD}),
        ("Supersedes parts of ADR-0007", {}),
        ("Status: proposed | accepted | superseded by ADR-0007", {}),
        ("Status: Partially superseded by ADR-0007", {}),
        ("status: accepted\nsuperseded-by:", {}),
        ("- **Superseded by:** N/A", {}),
        ("- **Superseded by:** —", {}),
        ("The old driver has been\nsuperseded by version 7.", {}),
    ],
)
def test_a_status_is_read_in_its_usual_forms_and_a_mere_mention_is_not(text, expected):
    assert superseded([(OLD, text)], lambda _: [OLD, NEW]) == expected
