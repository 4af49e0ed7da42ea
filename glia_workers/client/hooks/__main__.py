"""The command that `glia setup` installs as a hook: `glia event`, without the wait for click.

python -m glia_workers.client.hooks CLIENT [--home DIR] [--without KIND]...
"""

import gc
import os
import sys

from glia_workers.client.hooks import thin_client


def main(words: list[str]) -> None:
    """Answer the event on stdin, and exit with 0 whatever happens."""
    gc.disable()  # the process is too short to need it
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # argparse is slow to import, and its exit code for a mistake makes clients block the prompt.
    options = list(zip(words[1::2], words[2::2], strict=False))
    if home := dict(options).get("--home"):
        os.environ["GLIA_HOME"] = home
    without = [value for flag, value in options if flag == "--without"]
    thin_client.run(words[0] if words else "", without)
    os._exit(0)  # tidying up the interpreter would only keep the client waiting


if __name__ == "__main__":
    main(sys.argv[1:])
