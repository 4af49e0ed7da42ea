"""Commands that add facts: `learn` and `import`."""

import os
import shlex
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from glia_workers.client.cli import conversations, options, output, progress, reports
from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.model.fact import LAYERS, split_anchor

if TYPE_CHECKING:
    from glia_workers.core.store.facts.records import Learned


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("-f", "--file", type=click.Path(path_type=Path), help="Read the text from this file.")
@click.option("--distill", is_flag=True, help="Have the configured LLM split it into facts too.")
@click.option("--id", metavar="ID", help="A stable name. Learning it again updates the fact.")
@click.option("--replaces", metavar="ID", multiple=True, help="A fact that this one supersedes.")
@options.tags("Tags, separated by commas.")
@click.option("--source", metavar="TEXT", help="Where it comes from: a file, a URL, a meeting.")
@click.option("--layer", type=click.Choice(LAYERS), help="What kind of memory it is (semantic).")
@click.option("--author", metavar="NAME", help="Who says so.")
@click.option("--session", metavar="ID", help="The conversation that it belongs to.")
@click.option("--at", metavar="WHEN", help="When it happened.")
@click.option("--links", metavar="A,B", help="The ids of related facts, separated by commas.")
@click.option(
    "--about", metavar="PATH[:SYMBOL]", help="The code that it is true of, until that changes."
)
@click.option("--expires", metavar="WHEN", help="A date, a span such as 7d, or never.")
@click.option("--pin", "pinned", flag_value=True, default=None, help="Put it first at start-up.")
@click.option("--outcome", metavar="TEXT", help="How an episode ended.")
@click.option("--step", "steps", multiple=True, metavar="TEXT", help="A procedure's next step.")
@click.option(
    "--claim",
    "claims",
    multiple=True,
    metavar="SUBJECT=VALUE",
    help="What it asserts, to check against other facts.",
    callback=lambda _context, _option, given: given or None,
)
@options.if_revision
@options.to_global
@options.no_wait
@options.as_json
def learn(
    words: tuple[str, ...],
    file: Path | None,
    scope: str | None,
    no_wait: bool,
    as_json: bool,
    **fields: Any,
) -> None:
    """Remember a fact. With `-` as TEXT, read it from stdin.

    \b
    Example:
      glia learn "Token expiry is in seconds." --id expiry --about src/auth.py:issue_token
      glia learn "We switched from Jest to Vitest." --replaces test-runner
      git log -1 --format=%B | glia learn - --layer episodic
      glia learn --distill --file meeting.md
    """
    if len(words) > 1:
        raise click.UsageError("put the text in quotes, so that it is one argument")
    text = words[0] if words else None
    if (text is None) == (file is None):
        raise click.UsageError("give either the text, or --file")
    if fields["distill"] and text and os.path.isfile(text):  # noqa: PTH113 - any text may be tried
        file = Path(text)  # a name alone has nothing to distill
    if file:
        text = fact_file.text_of(_read(file), str(file)).strip("\n")
        fields["source"] = fields["source"] or str(file)
    assert text is not None
    if text == "-":
        data = fact_file.read_stream(sys.stdin.buffer, "stdin")
        text = fact_file.text_of(data, "stdin").strip("\n")
    memory = options.memory()
    if fields["about"]:
        path, symbol = split_anchor(fields["about"])
        if (typed := options.typed_path(memory.root, path)).is_file():  # else it starts at the root
            fields["about"] = f"{typed}:{symbol}"
    if fields["replaces"] and not scope:  # a replacement goes where the old fact is
        with suppress(InputError):
            scope = memory.fetch(fields["replaces"][0]).scope
    learned = memory.learn(text, scope=scope or "project", wait=not no_wait, **fields)
    reports.learned(learned, as_json)
    if learned.status == "updated" and not as_json and sys.stderr.isatty():
        output.note(f"`glia undo {shlex.quote(learned.id)}` brings back what it was.")
    if learned.conflicts:
        output.note("Warning: it conflicts with what is known; `glia conflicts` resolves that.")
    for id in learned.conflicts[:5]:
        with suppress(InputError):
            rival = memory.fetch(id, scope=scope or "project")
            output.note(f"  {output.inline(id)}  {output.line(rival.content)}")
    if not as_json:
        _show_neighbours(learned, fields["layer"])


def _show_neighbours(learned: "Learned", layer: str | None) -> None:
    """Say which facts a learn has replaced, and which others it may be meant to replace."""
    for id in learned.replaced:
        output.note(
            output.inline(f"It replaces {id}; `glia undo {shlex.quote(id)}` takes that back.")
        )
    alike = [each for each in learned.similar if each.id not in learned.conflicts]
    if not sys.stderr.isatty():  # a script hears only of what needs a decision
        alike = [each for each in alike if each.relation != "resembles"]
    if alike and layer not in ("episodic", "working"):
        output.note("Similar facts; to replace or merge one, learn this again with --replaces ID:")
        for each in alike:
            sign = "" if each.relation == "resembles" else f"  (this {each.relation} it)"
            output.note(f"  {output.inline(each.id)}  {output.line(each.content)}{sign}")


def _read(file: Path) -> bytes:
    """Read a file to learn, and refuse one whose name says that it holds credentials."""
    from glia_workers.core.text.redaction import is_secret_file

    if is_secret_file(file.name):
        raise InputError(f"{file} looks like a file of credentials, so it is not learned")
    return fact_file.read_bytes(file)


@click.command("import")
@click.argument("file")
@options.to_global
@options.no_wait
@options.as_json
def import_(file: str, scope: str | None, no_wait: bool, as_json: bool) -> None:
    """Import a file of facts, a folder of notes, or transcripts.

    FILE is NDJSON, JSON, CSV, Markdown, GLIA's memory.db, or an export of mem0, mcp-memory-service
    or the MCP reference memory server. A fact needs only "content". If one is bad, none is
    imported. Importing again changes nothing. `-` is stdin.

    A transcript of Claude Code, Codex, Gemini CLI, Cursor, VS Code or OpenCode, or a folder of
    them, is kept as private conversations. Only the notes in that folder give facts.

    \b
    Example:
      echo '{"content": "Deploys are on Tuesdays.", "tags": ["ops"]}' | glia import -
      glia import .cursor/rules
      glia import ~/.codex/sessions/2026/03
    """
    from glia_workers.tasks.conversations.reading_in import ImportedConversations

    source = fact_file.read_stream(sys.stdin.buffer, "stdin") if file == "-" else file
    try:
        with progress.shown("Importing") as advance:
            done = options.memory().import_facts(
                source, scope=scope or "project", wait=not no_wait, progress=advance
            )
    except KeyboardInterrupt:
        output.note("What was imported stays, and what `glia jobs` lists is still to be imported.")
        raise
    if isinstance(done, ImportedConversations):
        conversations.report_import(done, as_json)
        return
    summary = ", ".join(output.nonzero(asdict(done)))
    output.result(done, summary or "The file has no facts.", as_json)
    if done.failed:
        raise click.ClickException("some facts could not be applied; `glia jobs` has their text")
