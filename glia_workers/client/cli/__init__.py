"""The `glia` command: a thin client of `Memory`.

A warm process may run the command, so this module, `thin_client` and `request` import only the
quickest standard modules: not even click.
"""

import atexit
import gc
import io
import os
import sys

from glia_workers.client.cli import thin_client


def main(arguments: list[str] | None = None) -> None:
    """Prepare the process for a short run, and run the command in `arguments` or `sys.argv`."""
    # Our matrices are small: BLAS threads would only cost start-up time and idle CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The objects that imports make are never garbage, so collect rarely, and not at all at exit.
    # A recall makes some 60,000, and one collection of those would add a twentieth to its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would get a code page that few programs expect.
            encoding = "utf-8" if os.name == "nt" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if thin_client.run(sys.argv[1:] if arguments is None else arguments):
        sys.exit(0)
    from glia_workers.client.cli.group import cli

    # On Windows click would expand `*`, `~` and `%NAME%`, even within a query or a fact's text.
    cli(arguments, prog_name="glia", windows_expand_args=False)


def __getattr__(name: str) -> object:
    """Give the click group as `cli`, importing it on first use."""
    if name != "cli":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from glia_workers.client.cli.group import cli

    return cli
