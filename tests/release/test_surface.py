"""Programs written against a release keep working: nothing in `surface.txt` may go or change.

To pin something new, run these tests with PIN=1. That only ever adds lines.
"""

import ast
import dataclasses
import inspect
import json
import os
import re
from pathlib import Path

import click
import pytest

import glia_workers
from glia_workers import Memory, results
from glia_workers.client.cli import cli
from glia_workers.client.dashboard.edits import Edits
from glia_workers.client.dashboard.views import Views
from glia_workers.core.project import settings
from glia_workers.core.recall.query.filters import FilterKeywords
from tests.client.mcp.agents import agent, call
from tests.release import commands
from tests.support import run

PINNED = Path(__file__).with_name("surface.txt")
DATA = ("explain", "files", "skipped", "inbox", "extra")  # objects whose keys are not ours
CALLS = [
    ("learn", {"content": "The timeout is 30 seconds.", "id": "k", "tags": ["net"]}),
    ("scan", {}),
    ("recall", {"query": "timeout issue_token", "limit": 3}),
    ("context", {"query": "timeout"}),
    ("show", {"id": "k"}),
    ("feedback", {"id": "k", "verdict": "confirm"}),
    ("forget", {"id": "k"}),
    ("status", {}),
]


def assert_pinned(kind, lines):
    now = {f"{kind} {line}" for line in lines}
    every = set(PINNED.read_text().splitlines())
    if os.environ.get("PIN"):
        every |= now
        PINNED.write_text("".join(f"{line}\n" for line in sorted(every)))
    pinned = {line for line in every if line.startswith(f"{kind} ")}
    assert sorted(pinned - now) == [], "these were released, and must keep working"
    assert sorted(now - pinned) == [], (
        "these are new; pin them with `PIN=1 pytest -n0 tests/release`"
    )


def parameters(name, function):
    """A line for each, so that one can be added and none can move or change its default."""
    yield name
    for position, given in enumerate(inspect.signature(function).parameters.values()):
        if given.name != "self":
            place = (
                "" if "KEYWORD" in given.kind.name.replace("OR_KEYWORD", "") else f" #{position}"
            )
            yield f"{name}({given.replace(annotation=given.empty)}){place}"


def keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from () if key in DATA else keys(item, f"{path}.{key}")


def needs(tool):
    """The line for a tool's required arguments, and each pinned one that asks for those and more.

    A program that sends more than is required keeps working.
    """
    start, required = f"{tool.name} needs ", sorted(tool.input_schema.get("required", []))
    yield f"{start}{required}"
    for pinned in re.findall(rf"(?m)^mcp {start}(.*)$", PINNED.read_text()):
        if set(required) <= set(ast.literal_eval(pinned)):
            yield f"{start}{pinned}"


def test_commands_flags_and_settings():
    def lines(name, command):
        yield name
        arguments = [given for given in command.params if isinstance(given, click.Argument)]
        for given in command.params:
            if given in arguments:
                spellings = [
                    f"argument {arguments.index(given) + 1}" + " required" * given.required
                ]
            else:
                takes = "" if given.is_flag else " VALUE"
                spellings = [flag + takes for flag in (*given.opts, *given.secondary_opts)]
            yield from (f"{name} {spelling}" for spelling in spellings)
            yield from (f"{name} {spellings[0]} {c}" for c in getattr(given.type, "choices", ()))

    named = {name: cli.get_command(None, name) for name in [*cli.list_commands(None), "commit"]}
    assert_pinned("command", (x for pair in {"glia": cli, **named}.items() for x in lines(*pair)))
    assert_pinned("setting", settings.NAMES)


def test_python_names_signatures_and_attributes():
    lines = [f"filter {name}" for name in FilterKeywords.__annotations__]
    for module in (glia_workers, results):
        for name in module.__all__:
            lines.append(f"{module.__name__}.{name}")
            if issubclass(found := getattr(module, name), Exception):
                lines += [f"{name} is {base.__name__}" for base in found.__mro__[1:-2]]
            elif dataclasses.is_dataclass(found):
                lines += [f"{name}.{field.name}" for field in dataclasses.fields(found)]
            elif found is not Memory:
                lines += [f"{name}.{field}" for field in found._fields]
    for name, member in inspect.getmembers(Memory):
        if not name.startswith("_"):
            method = f"Memory.{name}"
            lines += parameters(method, member) if callable(member) else [method]
    assert_pinned("python", lines)


def test_every_public_method_is_in_the_reference():
    reference = (Path(__file__).parents[2] / "docs/reference.md").read_text()
    public = [name for name in dir(Memory) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}[`(]", reference)] == []


def test_the_dashboards_routes():
    lines = [
        line.split(" #")[0]
        for verb, of in {"GET": Views, "POST": Edits}.items()
        for name, method in inspect.getmembers(of, inspect.isfunction)
        if not name.startswith("_")
        for line in parameters(f"{verb} /api/{name}", method)
    ]
    assert_pinned("route", lines)


def test_json_keys(root, monkeypatch):
    commands.make_project(root)
    monkeypatch.chdir(root)
    lines = []
    try:
        for words in commands.REPORTING:
            printed = json.loads(run(None, *words, "--json").stdout)
            lines += [f"{words[0]} {key}" for key in keys(printed) if ".env" not in key]
    finally:
        run(None, "down")
    assert_pinned("json", lines)


@pytest.mark.anyio
async def test_mcp_tools_and_their_replies(root):
    commands.make_project(root)
    lines = []
    async with agent(root) as client:
        tools = (await client.list_tools()).tools
        for name, arguments in CALLS:
            found = keys(await call(client, name, **arguments))
            lines += [f"glia_{name} gives {key}" for key in found if key != ".notes"]
    assert {tool.name for tool in tools} == {f"glia_{name}" for name, _ in CALLS}
    for tool in tools:
        lines += needs(tool)
        for name, schema in tool.input_schema["properties"].items():
            takes = f"{tool.name} takes {name}"
            lines += [f"{takes}: {schema['type']} = {schema.get('default')}"]
            lines += [f"{takes} {choice}" for choice in schema.get("enum", ())]
    assert_pinned("mcp", lines)
