"""Reading a file of settings. It validates nothing, so that a recall need not import pydantic."""

from pathlib import Path

from glia_workers.core.errors import InputError
from glia_workers.core.text.decoding import decode


def text(path: Path) -> str:
    # `.env` is often a virtual environment's folder, and sometimes a pipe.
    return (decode(path.read_bytes()) or "") if path.is_file() else ""


def toml(path: Path, *, if_it_has: str = "") -> dict[str, object]:
    try:
        if if_it_has not in (found := text(path)):
            return {}
        import tomllib

        return tomllib.loads(found)
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read the settings in {path}: {error}") from None
