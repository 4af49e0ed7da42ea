"""What Windows does differently to a command's arguments and output."""

import os
import subprocess

from tests.support import GLIA, glia, write


def test_arguments_are_never_expanded(root, memory, start):
    write(root, {"a.py": ""})
    text = "~/bin is not on %PATH% or $PATH"
    as_on_windows = """
import click.core, os, sys, types
from glia_workers.client.cli import main
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
os.chdir(sys.argv.pop(1))
main()
"""
    assert start("learn", text, "--id", "*.py", script=as_on_windows).wait() == 0
    assert [(fact.id, fact.content) for fact in memory.list()] == [("*.py", text)]


def test_text_passes_through_pipes_as_utf_8(root):
    glia(root, "learn", "-", input="Zoë flies to 東京.")
    assert "Zoë flies to 東京." in glia(root, "list").stdout


def test_a_reader_that_has_left_gets_no_error(root, memory):
    memory.learn("Walruses migrate.")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*GLIA, "-C", root, "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
