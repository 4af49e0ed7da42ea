"""Real `glia` processes that start quickly, as forks of one that has imported the package."""

import multiprocessing
import os
import sys

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "glia_workers.client.cli.commands.processes",
        "glia_workers.client.memory",
        "glia_workers.core.extract.extraction",
        "glia_workers.tasks.daemons.supervisor",
        "glia_workers.tasks.daemons.watcher",
        "glia_workers.tasks.daemons.worker",
        "filelock",
        __name__,
    ]
)


class Forked(_CONTEXT.Process):
    """A command or a script in the test's environment, with as much of `Popen` as tests use."""

    def __init__(self, arguments, script=None):
        super().__init__(target=_run, args=(arguments, script, dict(os.environ)))
        self.start()

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode


def _run(arguments, script, environment):
    from glia_workers.client.cli import main

    os.environ.clear()
    os.environ.update(environment)
    if script:
        sys.argv = ["-c", *arguments]
        exec(script, {"__name__": "__main__"})
    else:
        main(["-C", *arguments])
