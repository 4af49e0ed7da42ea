"""The limits on input. Input that is past a limit is refused whole and never cut."""

from glia_workers.core.errors import InputError

FACT_CHARACTERS = 1_000_000  # of a fact's text, and again of its other data
SMALLEST_BUDGET = 50  # the fewest tokens that a context may be given
QUERY_CHARACTERS = 100_000
LABEL_CHARACTERS = 1_000  # of an id, tag, source, author or session
LABELS = 256  # the most tags on one fact, and also the most links and the most claims
JSON_DEPTH = 64  # levels of nesting in a fact's other data
IMPORT_BYTES = 512 * 2**20  # of one file of facts
NOTES_BYTES = 16 * 2**20  # of the Markdown in one import, which is slow to parse
FOLDER_ENTRIES = 20_000  # the files and folders, of any kind, in a folder that is imported
FILE_BYTES = 10 * 2**20  # the default of the `max_file_bytes` setting


def require_within(what: str, size: int, limit: int, unit: str = "characters") -> None:
    """Raise an InputError that names `what` if its size is over the limit."""
    if size > limit:
        raise InputError(f"{what} has {size:,} {unit}; the limit is {limit:,}")
