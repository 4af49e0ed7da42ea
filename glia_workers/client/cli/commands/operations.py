"""Commands that set a project up, index it, and report on it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from glia_workers.client.cli import options, output, progress, reports
from glia_workers.client.cli.output import count

if TYPE_CHECKING:
    from glia_workers.core.recall.views.review.tally import Waiting
    from glia_workers.core.store.deliveries import Delivered
    from glia_workers.tasks.admin.status import Status
    from glia_workers.tasks.queue.ledger import JobReport

_DELIVERIES = 50  # how many `status --deliveries` lists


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
        reports.merged(merged)
        output.say(f"The memory of {memory.root} is ready. `glia scan` indexes its files.")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Index files again even if they have not changed.")
@click.option("--dry-run", is_flag=True, help="List what would change, and why files are skipped.")
@options.workers
@options.as_json
def scan(paths: Sequence[Path], as_json: bool, **how: Any) -> None:
    """Index the files and the commits, or what has changed in them.

    \b
    Example:
      glia scan
      glia scan src/auth --dry-run
    """
    memory = options.memory()
    with progress.shown("Indexing files") as advance:
        done = memory.scan(
            *(options.typed_path(memory.root, path) for path in paths), progress=advance, **how
        )
    events = {"added": done.added, "changed": done.changed, "removed": done.removed}
    if as_json:
        output.dump(done)
    else:
        if how["dry_run"]:
            rows = [(event, path) for event, files in events.items() for path in files]
            output.table(rows + [("skipped", f"{p}: {why}") for p, why in done.skipped.items()])
        parts = output.nonzero({event: len(files) for event, files in events.items()})
        parts.append(f"{done.unchanged:,} unchanged")
        if done.skipped:
            hint = "" if how["dry_run"] else " (--dry-run says why)"
            parts.append(f"{len(done.skipped):,} skipped{hint}")
        verb = "Would index" if how["dry_run"] else f"Indexed in {done.seconds:.1f} s"
        output.say(f"{verb}: {', '.join(parts)}.")
        reports.merged(done.merged)
        if paths and not how["dry_run"] and not (done.added or done.changed or done.unchanged):
            for path, why in list(done.skipped.items())[: len(paths)]:
                output.note(output.plain(f"Skipped {path}: {why}"))
    for problem in done.inbox.values():
        output.note(f"Left in the inbox: {problem}")
    if done.unmerged:
        raise click.ClickException(output.plain(done.unmerged))
    if done.failed:
        first = output.plain(f"{done.failed[0].about}: {done.failed[0].error}")
        failed = count(len(done.failed), "job")
        raise click.ClickException(f"{failed} failed ({first}); see `glia jobs`")


@click.command()
@click.option("--deliveries", is_flag=True, help="List what agents were given unasked, and why.")
@options.as_json
def status(deliveries: bool, as_json: bool) -> None:
    """Show what is stored, running and waiting.

    \b
    Example:
      glia status
      glia status --deliveries
    """
    memory = options.memory(writing=False)
    if as_json:
        output.dump(memory.deliveries(limit=_DELIVERIES) if deliveries else memory.status())
    elif not deliveries:
        output.table(_status_rows(memory.status()))
    elif given := memory.deliveries(limit=_DELIVERIES):
        output.table(row for each in given for row in _delivery_rows(each, each.at))
    else:
        output.note("nothing has been delivered yet; `glia doctor` says whether the hooks run")


def _delivery_rows(given: "Delivered", label: str) -> Iterator[tuple[str, str]]:
    """Yield a line that says who was given something, and then one for each fact."""
    who = " ".join(filter(None, [given.client or "an agent", given.conversation[:8], given.agent]))
    yield label, f"to {who}, on {given.kind}: {count(given.tokens, 'token')}"
    yield from (("", f"  {fact.id}: {fact.why}") for fact in given.facts)


def _waiting(review: "Waiting") -> str:
    kinds = ", ".join(count(number, kind) for kind, number in review.kinds.items())
    if review.is_exact:
        return f"{kinds}; see `glia review`" if kinds else "nothing"
    return f"{kinds or 'nothing'} so far; `glia review` looks further"


def _status_rows(now: "Status") -> Iterator[tuple[str, object]]:
    """Yield the label and the text of each line of `glia status`."""
    yield "Project", now.project
    code = f"{count(now.chunks, 'chunk')} of {count(now.files, 'file')}"
    commits = f"; {count(now.commits, 'commit')}" if now.commits else ""
    yield "Memory", f"{count(now.facts, 'fact')}; {code}{commits}"
    if (kept := now.conversations).stored or kept.clients:
        whose = f"new ones from {', '.join(kept.clients)}" if kept.clients else "no new ones"
        how_long = f"for {count(kept.days, 'day')}" if kept.days else "until forgotten"
        yield "Conversations", f"{kept.stored:,} kept {how_long}; {whose} are read in"
    if now.review:
        yield "To review", _waiting(now.review)
    if now.team:
        yield "Team", f"{now.team.project or 'this project'} on {now.team.server}"
    running = []
    for process in now.processes:
        seconds = process.silent_seconds
        silence = f" (silent for {seconds:.0f} s)" if seconds > 10 else ""
        running.append(f"{process.role} {process.pid}{silence}")
    yield "Running", ", ".join(running) or "nothing; `glia up --detach` keeps the index current"
    backlog = output.nonzero(asdict(now.jobs))
    if now.jobs.unfinished and all(process.role != "worker" for process in now.processes):
        backlog.append("no worker: run `glia up`, or `glia scan` and `glia think`")
    yield "Jobs", ", ".join(backlog) or "none waiting"
    for job in now.troubled:
        yield job.state.title(), f"{job.about}: {job.error} (see `glia jobs`)"
    if now.embeddings.on:
        yield "Embeddings", reports.describe_embeddings(now.embeddings)
    if now.llm:
        yield "LLM", now.llm
    if now.deliveries:
        yield from _delivery_rows(now.deliveries[0], "Last delivery")
    yield from (
        ("Sent out", what) for what in now.leaves_machine or ["nothing leaves this machine"]
    )
    yield from (("Problem", problem) for problem in now.problems)
    yield from (("Inbox", problem) for problem in now.inbox.values())
    if now.log_tail:
        yield "Log", now.log
        yield from (("", line) for line in now.log_tail)


@click.command()
@click.argument("action", required=False, type=click.Choice(["run", "retry", "drop"]))
@click.argument("ids", nargs=-1)
@click.option("--failed", is_flag=True, help="List only the jobs that have run out of attempts.")
@click.option("--all", "every", is_flag=True, help="List every job, or drop every failed one.")
@options.as_json
def jobs(action: str | None, ids: Sequence[str], failed: bool, every: bool, as_json: bool) -> None:
    """List queued and failed jobs, or run, retry or drop them.

    \b
    Example:
      glia jobs
      glia jobs retry
      glia jobs drop 3f9a1c2e
    """
    if action == "run" and ids:
        raise click.UsageError("`run` takes no ids: it runs all that wait")
    if action == "drop" and not ids and not every:
        raise click.UsageError("name the jobs to drop, or say --all")
    memory = options.memory(writing=False)
    if action == "run":
        listed = memory.run_jobs()
    elif action:
        listed = memory.retry_jobs(*ids) if action == "retry" else memory.drop_jobs(*ids)
    else:
        listed = memory.jobs(state="failed" if failed else None)
    if as_json:
        output.dump(listed)
    else:
        shown = listed if every or action else listed[:50]
        _show_jobs(shown)
        total = count(len(listed), "job")
        summaries = {
            None: f"{total} (--all lists them all)" if len(shown) < len(listed) else total,
            "drop": f"Dropped {total}.",
            "run": f"{total} still not done.",
            "retry": f"{total} still not done.",
        }
        output.note(summaries[action])
    if action == "retry" and listed:
        raise SystemExit(1)


def _show_jobs(listed: Sequence["JobReport"]) -> None:
    for job in listed:
        tries = f"  ({count(job.attempts, 'attempt')})" if job.error else ""
        about = output.line(job.about, 300)
        output.say(f"{job.id[:8]}  {job.state:8}  {job.kind:7}  {about}{tries}")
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
