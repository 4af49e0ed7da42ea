"""Commands that set a project up, index it, and report on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from glia_workers.client.cli import options, output
from glia_workers.client.cli.commands.models import described
from glia_workers.client.cli.commands.share import report_merge
from glia_workers.client.cli.output import count

if TYPE_CHECKING:
    from glia_workers.tasks.queue.ledger import JobReport


@click.command()
@options.as_json
def init(as_json: bool) -> None:
    """Create the project's memory. Any command that writes does so too.

    \b
    Example:
      glia -C ~/src/shop init
    """
    memory = options.memory(exact=True)
    merged = memory.init()
    if as_json:
        output.dump({"project": str(memory.root), "merged": merged})
    else:
        report_merge(merged)
        output.say(f"The memory of {memory.root} is ready. `glia scan` indexes its files.")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Index files again even if they have not changed.")
@click.option("--dry-run", is_flag=True, help="List what would change, and why files are skipped.")
@options.workers
@options.as_json
def scan(paths: Sequence[Path], as_json: bool, **how: Any) -> None:
    """Bring the index up to date with the files.

    \b
    Example:
      glia scan
      glia scan src/auth --dry-run
    """
    memory = options.memory()
    with output.progress("Indexing") as progress:
        done = memory.scan(
            *(options.typed_path(memory.root, path) for path in paths), progress=progress, **how
        )
    events = {"added": done.added, "changed": done.changed, "removed": done.removed}
    if as_json:
        output.dump(done)
    else:
        if how["dry_run"]:
            rows = [(event, path) for event, files in events.items() for path in files]
            output.table(rows + [("skipped", f"{p}: {why}") for p, why in done.skipped.items()])
        parts = [f"{len(files):,} {event}" for event, files in events.items() if files]
        parts.append(f"{done.unchanged:,} unchanged")
        if done.skipped:
            parts.append(
                f"{len(done.skipped):,} skipped" + " (--dry-run says why)" * (not how["dry_run"])
            )
        verb = "Would index" if how["dry_run"] else f"Indexed in {done.seconds:.1f} s"
        output.say(f"{verb}: {', '.join(parts)}.")
        report_merge(done.merged)
    for problem in done.inbox.values():
        output.note(f"Left in the inbox: {problem}")
    if done.unmerged:
        raise click.ClickException(output.plain(done.unmerged))
    if done.failed:
        first = output.plain(f"{done.failed[0].about}: {done.failed[0].error}")
        raise click.ClickException(
            f"{count(len(done.failed), 'job')} failed ({first}); see `glia jobs`"
        )


@click.command()
@options.as_json
def status(as_json: bool) -> None:
    """Show what is stored, running and waiting.

    \b
    Example:
      glia status
    """
    now = options.memory(writing=False).status()
    if as_json:
        output.dump(now)
        return
    running = [
        f"{p.role} {p.pid}"
        + (f" (silent for {p.silent_seconds:.0f} s)" if p.silent_seconds > 10 else "")
        for p in now.processes
    ]
    backlog = [f"{n:,} {state}" for state in now.jobs.__slots__ if (n := getattr(now.jobs, state))]
    if now.jobs.unfinished and all(p.role != "worker" for p in now.processes):
        backlog.append("no worker: run `glia up`, or `glia scan` and `glia think`")
    code = f"{count(now.chunks, 'chunk')} of {count(now.files, 'file')}"
    rows = [
        ("Project", now.project),
        ("Memory", f"{count(now.facts, 'fact')}; {code}"),
        *(
            [("Team", f"{now.team.project or 'this project'} on {now.team.server}")]
            if now.team
            else []
        ),
        ("Running", ", ".join(running) or "nothing; `glia up --detach` keeps the index current"),
        ("Jobs", ", ".join(backlog) or "none waiting"),
        *(
            (job.state.title(), f"{job.about}: {job.error} (see `glia jobs`)")
            for job in now.troubled
        ),
        *([("Embeddings", described(now.embeddings))] if now.embeddings.on else []),
        *([("LLM", now.llm)] if now.llm else []),
        *(("Sent out", what) for what in now.leaves_machine or ["nothing"]),
        *(("Problem", problem) for problem in now.problems),
        *(("Inbox", problem) for problem in now.inbox.values()),
    ]
    if now.log_tail:
        rows += [("Log", now.log), *(("", line) for line in now.log_tail)]
    output.table(rows)


@click.command()
@click.argument("action", required=False, type=click.Choice(["retry", "drop"]))
@click.argument("ids", nargs=-1)
@click.option("--failed", is_flag=True, help="List only the jobs that have run out of attempts.")
@click.option("--all", "every", is_flag=True, help="List every job, or drop every failed one.")
@options.as_json
def jobs(action: str | None, ids: Sequence[str], failed: bool, every: bool, as_json: bool) -> None:
    """List queued and failed jobs; retry or drop failed ones.

    \b
    Example:
      glia jobs
      glia jobs retry
      glia jobs drop 3f9a1c2e
    """
    if action == "drop" and not ids and not every:
        raise click.UsageError("name the jobs to drop, or say --all")
    memory = options.memory(writing=False)
    if action:
        listed = memory.retry_jobs(*ids) if action == "retry" else memory.drop_jobs(*ids)
    else:
        listed = memory.jobs(state="failed" if failed else None)
    if as_json:
        output.dump(listed)
    else:
        shown = listed if every or action else listed[:50]
        _show_jobs(shown)
        summary = {
            None: count(len(listed), "job")
            + " (--all lists them all)" * (len(shown) < len(listed)),
            "drop": f"Dropped {count(len(listed), 'job')}.",
            "retry": f"{count(len(listed), 'job')} still not done.",
        }
        output.note(summary[action])
    if action == "retry" and listed:
        raise SystemExit(1)


def _show_jobs(listed: Sequence["JobReport"]) -> None:
    for job in listed:
        tries = f"  ({count(job.attempts, 'attempt')})" if job.error else ""
        output.say(
            f"{job.id[:8]}  {job.state:8}  {job.kind:7}  {output.line(job.about, 300)}{tries}"
        )
        if job.error:
            output.say(f"          error: {job.error}")
        if job.content:
            output.say(f"          text: {job.content if job.error else output.line(job.content)}")


@click.command()
@options.from_backup
@options.as_json
def stats(backup: str | None, as_json: bool) -> None:
    """Show counts and sizes.

    \b
    Example:
      glia stats --json
    """
    found = options.memory(backup, writing=False).stats()
    if as_json:
        output.dump(found)
        return
    names = [name for name in found.__slots__ if name != "bytes"]
    counts = [(name.replace("_", " "), f"{getattr(found, name):,}") for name in names]
    output.table(counts + [(f"{name} on disk", output.size(n)) for name, n in found.bytes.items()])


@click.command()
@options.as_json
def config(as_json: bool) -> None:
    """Show each setting and where its value came from.

    \b
    Example:
      GLIA_WORKERS=8 glia config
    """
    found = options.memory().config()
    if as_json:
        output.dump(found)
        return
    output.table([(setting.name, setting.value, setting.origin) for setting in found.settings])
    for ignored in found.ignored:
        output.note(f"Ignored: {ignored}")
