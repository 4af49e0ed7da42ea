import re

from glia_workers.client.cli import cli
from tests.support import run


def test_the_help_lists_every_command_once():
    sections = run(None, "--help").stdout.partition("Everyday:")[2]
    assert sorted(re.findall(r"(?m)^  (\S+)", sections)) == cli.list_commands(None)
