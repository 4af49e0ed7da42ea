"""Which of a user's words are standing instructions, and when two of those say the same."""

import pytest

from glia_workers.core.cognition.instructions import gist
from glia_workers.core.cognition.instructions.spotting import instructions


@pytest.mark.parametrize(
    ("message", "found"),
    [
        ("always use pnpm here", ["always use pnpm here"]),
        ("no, never touch the generated client", ["never touch the generated client"]),
        ("Fix the test. Also, don’t ever edit `a.b. c`. Thanks!", ["don't ever edit `a.b. c`."]),
        ("Fix the login bug: it crashes. Also, always use pnpm.", ["always use pnpm."]),
        ("Add a route, and always use pnpm here", ["always use pnpm here"]),
        ("nope, we use uv, not pip", ["we use uv, not pip"]),
        ("Rules:\r\n- never force-push\r\n- fix the header", ["never force-push"]),
        ("```\nnever use x\n```\nAlways run make first.", ["Always run make first."]),
        (
            "Traceback (most recent call last):\n  boom\nNever call this\n\nFrom now on, use -x.",
            ["From now on, use -x."],
        ),
    ],
)
def test_a_standing_instruction_is_taken_in_the_users_words(message, found):
    assert instructions(message) == found


@pytest.mark.parametrize(
    "message",
    [
        "don't change the tests for this",
        "For now, always use the staging bucket.",
        "Why do you always use npm?",
        "The build always fails, and it never says why.",
        "Always show the spinner while the list loads.",
        "Add paging. Never exceed 50 rows.",
        "never touch that file",
        "never mind, I found it",
        'Add a hint that says "Stop. Never use var."',
        "Here is the log:\nAlways check the return value",
        "> Never store the token.\nis the reviewer right",
        "## Steps\n\nAlways open two tabs.\nNever log in.",
        "# Always use the cache\nx = load()\nNever use the disk",
        "```\nNever use an unclosed fence",
        "Never use it. " + "Some pasted words. " * 100 + "Always use tabs.",
        "always use " + '"`“' * 300_000,
    ],
    ids=lambda message: message[:30],
)
def test_a_task_a_complaint_or_a_paste_is_no_instruction(message):
    assert instructions(message) == []


@pytest.mark.parametrize(
    ("known", "new", "is_said"),
    [
        ("This project uses pnpm.", "Please always use pnpm here!", True),
        ("Use pnpm.", "always use pnpm, not npm", True),
        ("The generated client must never be edited.", "never touch the generated client", True),
        ("Don't edit vendor/", "Never modify vendor, because a sync overwrites it", True),
        ("Use npm, not pnpm.", "always use pnpm, not npm", False),
        ("Never use pnpm.", "always use pnpm", False),
        ("Always squash commits.", "never squash commits", False),
        ("Run the tests before you commit.", "always run the linter before you commit", False),
    ],
)
def test_an_instruction_is_said_by_its_rewording_and_never_by_its_opposite(known, new, is_said):
    assert gist.of_sentence(known).says(gist.of_instruction(new)) is is_said
