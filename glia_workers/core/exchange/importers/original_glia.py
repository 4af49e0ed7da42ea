"""Reading the facts in a `memory.db` of the original GLIA. The file itself is never changed."""

import re
import shutil
from contextlib import closing
from pathlib import Path

import apsw

from glia_workers.core.errors import InputError
from glia_workers.core.store.sqlite.rows import fetch
from glia_workers.core.system import files

_ROWS = "SELECT id, source, content FROM glyphs ORDER BY created_at"
_SCANNED = re.compile(r"_[0-9a-f]{10}:")  # in the id of a row that came from a file


def learned(path: Path) -> list[dict[str, object]]:
    """Return the facts that were learned, without the rows that came from scanned files.

    GLIA stores a fact once for each of its words, so rows are grouped by source and content.
    """
    from tempfile import TemporaryDirectory

    # Even a read-only open would create side files beside it, so a copy is opened instead.
    with files.reporting(f"read {path}"), TemporaryDirectory(prefix="glia-import-") as folder:
        for suffix in ("", "-wal"):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", f"{folder}/memory.db{suffix}")
        try:
            with closing(apsw.Connection(f"{folder}/memory.db")) as connection:
                rows = fetch(connection, _ROWS)
        except apsw.Error as error:
            raise InputError(f"{path} is a database, but not GLIA's memory.db ({error})") from error
    facts = {
        (source, content): None
        for id, source, content in rows
        if str(content or "").strip() and (id.startswith("manual:") or not _SCANNED.search(id))
    }
    return [{"content": content, "source": source} for source, content in facts]
