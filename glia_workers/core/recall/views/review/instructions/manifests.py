"""The files that define scripts, and the commands that run them."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

# A few options may stand between a runner and the script's name. These take a value.
_VALUED = "-C|-f|-w|--prefix|--cwd|--dir|--filter|--workspace"
_OPTIONS = rf"(?: (?>(?:{_VALUED}) \S+|--?[\w=/.-]+|\w+=\S*)){{0,8}}+"
_SCRIPT = r" (?P<name>\w(?:[\w:./-]*\w)?)"
_OWN_COMMANDS = "add|install|remove|publish|pack|version|exec|dlx|init|link|audit|update|upgrade|x"


class Family(NamedTuple):
    """One kind of script."""

    noun: str
    file: re.Pattern[str]  # the name of a file that defines such scripts
    command: re.Pattern[str]  # its group `name` is the script that it runs
    scripts: Callable[[str], Iterable[str]]  # those in a file's text; `%` stands for any text
    tools: Callable[[str], Iterable[str]] = lambda _: ()  # others' programs that it can run too


def _keys(data: Any, *paths: str) -> list[str]:
    """Return the keys of the tables at these dotted paths, in which `*` is any key."""
    found: list[str] = []
    for path in paths:
        tables = [data]
        for key in path.split("."):
            tables = [t[k] for t in tables if isinstance(t, dict) for k in t if key in (k, "*")]
        found += [key for table in tables if isinstance(table, dict) for key in table]
    return found


def _in_json(*paths: str) -> Callable[[str], list[str]]:
    return lambda text: _keys(json.loads(text), *paths)


def _python_scripts(text: str) -> list[str]:
    tables = ("project.scripts", "project.gui-scripts", "tool.poetry.scripts", "tool.pdm.scripts")
    tasks = ("tool.poe.tasks", "tool.taskipy.tasks", "tool.rye.scripts", "tool.pixi.tasks")
    others = ("tool.hatch.envs.*.scripts", "scripts", "tasks")
    return _keys(tomllib.loads(text), *tables, *tasks, *others)


def _make_targets(text: str) -> list[str]:
    rules = re.findall(r"(?m)^([^\s#:=][^#:=\n]*+):(?!:?=)", text)
    return [re.sub(r"\$[({].*", "%", target) for rule in rules for target in rule.split()]


def _matching(pattern: str) -> Callable[[str], list[str]]:
    return re.compile(pattern, re.MULTILINE).findall


def _family(noun: str, file: str, runner: str, *readers: Callable[[str], list[str]]) -> Family:
    command = re.compile(rf"(?<![\w/.-])(?:{runner}){_OPTIONS}{_SCRIPT}")
    return Family(noun, re.compile(file), command, *readers)


FAMILIES = (
    _family(
        "script",
        r"package\.json",
        rf"(?:npm|pnpm|yarn|bun|turbo){_OPTIONS} run(?:-script)?|npm(?= (?:test|start)\b)"
        rf"|(?:pnpm|yarn)(?!{_OPTIONS} (?:run|{_OWN_COMMANDS})\b(?![:-]))",
        _in_json("scripts"),
        _in_json("dependencies", "devDependencies"),
    ),
    _family("target", r"(?:GNUm|[Mm])akefile(?:\.\w+)?|.+\.mk", r"g?make", _make_targets),
    _family(
        "recipe",
        r"\.?[Jj]ustfile|.+\.just",
        r"just",
        _matching(r"^(?:alias (?=\S+ *:=)|@?(?=[^:\n]*:(?!=)))([A-Za-z_][\w-]*)"),
    ),
    _family(
        "script",
        r"pyproject\.toml|Pipfile|pixi\.toml",
        r"(?:uv|poetry|pdm|hatch|rye|pipenv|pixi) run|poe|task",
        _python_scripts,
        _matching(r"""(?:["']|^)([A-Za-z][\w-]*)(?=[\["'<>~!]|==| ?[<>~]=| = ["{][\^~*>\dv])"""),
    ),
    _family("task", r"deno\.json", r"deno task", _in_json("tasks")),
    _family("script", r"composer\.json", r"composer(?: run(?:-script)?)?", _in_json("scripts")),
    _family("task", r"[Tt]askfile\.ya?ml", r"task", _matching(r"^ {2,4}([\w:-]+):")),
    _family("task", r"Rakefile|.+\.rake", r"rake", _matching(r"""^\s*task[ (]+[:"']?(\w+)""")),
    _family(
        "session",
        r"noxfile\.py",
        r"nox(?= (?:-s|-e|--sessions?) )",
        _matching(r"""(?:^def |\bname=["'])([\w-]+)"""),
    ),
    _family(
        "environment",
        r"tox\.ini|tox\.toml|pyproject\.toml",
        r"tox(?: run| r)?(?= -e )",
        _matching(r"^\[(?:testenv:|(?:tool\.tox\.)?env\.)([\w-]+)\]"),
    ),
)
