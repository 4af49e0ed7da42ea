"""Saying how to add an optional extra to this installation of glia."""

import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glia_workers.core.errors import ModelError

_MODULES = {"embeddings": "onnxruntime", "llm": "openai", "postgres": "psycopg"}  # one of each
# The file that a tool's installer leaves in the environment, and its command to install again.
_TOOLS = {"uv-receipt.toml": "uv tool install", "pipx_metadata.json": "pipx install --force"}


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into an error with the command that installs the extra."""
    try:
        yield
    except ImportError as error:
        command = f"{_installer()} {shlex.quote(_requirement(extra))}"
        message = f"this needs the `{extra}` extra ({error.name} is missing): run `{command}`"
        raise ModelError(message, is_final=True) from None


def _installer() -> str:
    """Return the start of the command that installs into this environment."""
    tools = (command for file, command in _TOOLS.items() if Path(sys.prefix, file).exists())
    return next(tools, shlex.join([sys.executable, "-m", "pip", "install"]))


def _requirement(extra: str) -> str:
    """Return glia with this extra, from the folder, wheel or repository that it came from.

    It names the extras that are there already, since uv removes any that it is not asked for.
    """
    from importlib.metadata import distribution
    from importlib.util import find_spec

    extras = [name for name, module in _MODULES.items() if name == extra or find_spec(module)]
    requirement = f"glia-workers[{','.join(extras)}]"
    if not (recorded := distribution("glia-workers").read_text("direct_url.json")):
        return requirement  # it came from an index
    origin = json.loads(recorded)  # as PEP 610 defines it
    url = origin["url"]
    if vcs := origin.get("vcs_info"):
        revision = f"@{vcs['requested_revision']}" if "requested_revision" in vcs else ""
        # pip takes a file's URL after a name only if it has a host.
        url = f"{vcs['vcs']}+{url.replace('file:///', 'file://localhost/')}{revision}"
    return f"{requirement} @ {url}"
