"""Real `glia` processes that start quickly, as forks of one that has imported the package."""

import multiprocessing
import os
import sys
from subprocess import PIPE

_STREAMS = ("stdin", "stdout", "stderr")  # in the order of their descriptors
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "glia_workers.client.cli.commands.processes",
        "glia_workers.client.dashboard.server",
        "glia_workers.client.mcp.http",
        "glia_workers.client.memory",
        "glia_workers.core.extract.extraction",
        "glia_workers.tasks.daemons.supervisor",
        "glia_workers.tasks.daemons.watcher",
        "glia_workers.tasks.daemons.worker",
        "filelock",
        __name__,
    ]
)


class Forked:
    """A command or a script in the test's environment, with as much of `Popen` as tests use."""

    def __init__(self, arguments, script=None, *, text=False, **streams):
        theirs = {}
        for name in (name for name in _STREAMS if name in streams):
            assert streams.pop(name) == PIPE
            reader, writer = _CONTEXT.Pipe(duplex=False)
            ours, theirs[name] = (writer, reader) if name == "stdin" else (reader, writer)
            mode = ("w" if name == "stdin" else "r") + ("" if text else "b")
            with ours:
                setattr(self, name, os.fdopen(os.dup(ours.fileno()), mode))
        assert not streams, "only a new interpreter takes these options"
        given = (arguments, script, dict(os.environ), theirs)
        self._process = _CONTEXT.Process(target=_run, args=given)
        self._process.start()
        for end in theirs.values():
            end.close()
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self._process.exitcode


def _run(arguments, script, environment, pipes):
    from glia_workers.client.cli import main

    os.environ.clear()
    os.environ.update(environment)
    for name, end in pipes.items():
        number = _STREAMS.index(name)
        with end:
            os.dup2(end.fileno(), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", 1, closefd=False))
    if script:
        sys.argv = ["-c", *arguments]
        exec(script, {"__name__": "__main__"})
    else:
        main(["-C", *arguments])
