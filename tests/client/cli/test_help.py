import re

from glia_workers.client.cli import cli
from tests.support import run


def listed(text):
    return re.findall(r"(?m)^  ([a-z][a-z-]+) {2,}\w", text)


def test_the_help_lists_a_dozen_commands_and_says_how_to_see_the_rest():
    text = run(None, "--help").stdout
    assert len(set(listed(text))) == 12
    assert f"`glia --help-all` lists all {len(cli.list_commands(None))} commands" in text


def test_the_whole_help_gives_every_command_one_whole_line():
    text = run(None, "--help-all", terminal_width=78).stdout  # as in a terminal of 80 columns
    assert sorted(listed(text)) == cli.list_commands(None)
    for name in listed(text):
        summary = cli.get_command(None, name).get_short_help_str(1000)
        assert re.search(rf"(?m)^  {name} +{re.escape(summary)}$", text)
