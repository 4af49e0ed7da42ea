"""The manual's links lead somewhere, and it shows only commands and settings that exist."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import click

from glia_workers.client.cli import cli
from glia_workers.core.project.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def anchors(page):
    """Return the anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES[page]), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links():
    """Yield each link within the repository: its page, its target and its anchor."""
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]*))?\)", BLOCK.sub("", text)):
            yield page, (page.parent / path).resolve() if path else page, anchor


def examples():
    """Yield the words after `glia` of each command in the manual's examples."""
    for text in PAGES.values():
        for language, block in BLOCK.findall(text):
            if prompt := {"sh": "^", "console": r"^ *\$ "}.get(language):
                for line in re.findall(prompt + "(.*)", block.replace("\\\n", ""), re.M):
                    for command in re.findall(r"(?:^|[|&=] )glia ([^|&<>]*)", line):
                        yield shlex.split(command, comments=True)


def test_every_link_leads_to_a_file_and_a_heading():
    found = list(links())
    assert len(found) > 100
    assert [
        (page.name, target.name, anchor)
        for page, target, anchor in found
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


def test_every_page_is_listed_in_the_readme_or_the_reference():
    indexes = {ROOT / "README.md", ROOT / "docs/reference.md"}
    listed = {target for page, target, _ in links() if page in indexes}
    assert set(PAGES) - listed - indexes == set()


def test_every_example_has_a_command_and_flags_that_exist():
    found = list(examples())
    assert len(found) > 40
    for name, *words in found:
        command = cli.get_command(None, name)
        assert command, name
        command.make_parser(click.Context(command)).parse_args(words)  # fails on an unknown flag


def test_every_setting_is_in_the_reference():
    section = PAGES[ROOT / "docs/reference.md"].split("## Settings\n")[1].split("\n## ")[0]
    named = re.findall(r"`([a-z_]+)`", " ".join(re.findall(r"^\| (.*?) \|", section, re.M)))
    assert set(named) == {setting.name for setting in fields(Settings)}
