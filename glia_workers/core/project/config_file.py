"""Reading a file of settings. It validates nothing."""

from pathlib import Path

from glia_workers.core.errors import InputError
from glia_workers.core.text.decoding import decode


def text(path: Path) -> str:
    """Return a file's text, or "" if it is missing, binary or not a regular file."""
    # `.env` is often a virtual environment's folder, and sometimes a pipe.
    return (decode(path.read_bytes()) or "") if path.is_file() else ""


def toml(path: Path, *, if_it_has: str = "") -> dict[str, object]:
    """Parse a TOML file.

    Return nothing if it is missing or lacks the key `if_it_has`. The key is looked for in the
    bytes, so that a recall need not import a decoder or a parser.
    """
    try:
        # Without its zero bytes, an ASCII key is spelled the same in UTF-16 and UTF-32.
        if not path.is_file() or if_it_has.encode() not in path.read_bytes().replace(b"\0", b""):
            return {}
        import tomllib

        return tomllib.loads(text(path))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read the settings in {path}: {error}") from None
