"""Commands that run the watcher and the workers."""

from contextlib import ExitStack, nullcontext

import click

from glia_workers.client.cli import options, output

_attached = click.option("--attached", is_flag=True, help="Also stop when stdin closes.")


@click.command()
@options.workers
@click.option("-d", "--detach", is_flag=True, help="Run in the background, until `glia down`.")
@_attached
@options.as_json
def up(workers: int | None, detach: bool, attached: bool, as_json: bool) -> None:
    """Index the project and keep it current.

    Runs a watcher and workers, and restarts any that dies or hangs. It also makes hooks and
    `glia recall` quicker.

    \b
    Example:
      glia up --detach
    """
    memory = options.memory()
    with ExitStack() as stack:
        if not detach and not attached:  # an agent's server answers these itself
            from glia_workers.client.cli.serving import answering_commands
            from glia_workers.client.hooks.serving import answering_hooks

            stack.enter_context(answering_hooks(options.project(), lambda: nullcontext(memory)))
            stack.enter_context(answering_commands(options.project()))
        processes = memory.up(workers=workers, detach=detach, attached=attached)
    if as_json:
        output.dump({"processes": processes})
    elif detach:
        # Two of the processes are the supervisor and the watcher.
        output.say(f"Watching {memory.root} with {output.count(len(processes) - 2, 'worker')}.")
        output.note("`glia status` shows progress, and `glia down` stops it.")


@click.command()
@options.as_json
def down(as_json: bool) -> None:
    """Stop what `glia up` started.

    \b
    Example:
      glia down
    """
    from glia_workers.tasks.process import presence

    running = presence.running(options.project())
    stopped = options.memory().down()
    summary = "Stopped." if stopped else "`glia up` was not running."
    output.result({"stopped": stopped}, summary, as_json)
    if any(process.role == "supervisor" and process.attached for process in running):
        output.note("A connected agent starts it again, for as long as it stays.")


@click.command()
@_attached
def watch(attached: bool) -> None:
    """Run only the watcher, for your own process manager.

    \b
    Example:
      glia -C ~/src/shop watch
    """
    options.memory().watch(attached=attached)


@click.command()
@_attached
def worker(attached: bool) -> None:
    """Run only one worker, for your own process manager.

    \b
    Example:
      glia -C ~/src/shop worker
    """
    options.memory().worker(attached=attached)
