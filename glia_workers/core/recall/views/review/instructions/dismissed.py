"""The file that lists dismissed lines. It is meant to be committed, so that CI passes too."""

from pathlib import Path

from glia_workers.core.errors import ProjectError
from glia_workers.core.recall.views.review.instructions.checkout import Checkout
from glia_workers.core.system import files

FILE = ".gliadismissed"
_HEADER = "# Lines of instruction files that `glia review` leaves alone. Delete one to undo it.\n"


def ids(root: Path) -> set[str]:
    """Return the ids of the dismissed items. Each is the first word of a line."""
    return {line.split()[0] for line in Checkout(root).text(FILE).split("\n") if line.strip()}


def add(root: Path, id: str, remark: str) -> None:
    """Append an item to the file. Appending lets several agents do so at once."""
    file = root / FILE
    before = _bytes(file)
    start = _HEADER if not before else "" if before.endswith(b"\n") else "\n"
    with file.open("ab") as opened:
        opened.write(f"{start}{id}  {' '.join(remark.split())}\n".encode(errors="replace"))


def remove(root: Path, id: str) -> None:
    """Take an item out of the file, and remove a file that then has only its header."""
    file = root / FILE
    lines = _bytes(file).splitlines(keepends=True)
    kept = b"".join(line for line in lines if line.split()[:1] != [id.encode(errors="replace")])
    if kept in (b"", _HEADER.encode()):
        file.unlink(missing_ok=True)
    else:
        files.write_text_file(file, kept, through=root)


def _bytes(file: Path) -> bytes:
    if file.is_symlink() or (file.exists() and not file.is_file()):
        raise ProjectError(f"{file} is not an ordinary file; remove it, and try again")
    return file.read_bytes() if file.exists() else b""
