"""How much input is accepted. Past a limit, input is refused whole and never cut."""

from glia_workers.core.errors import InputError

FACT_CHARACTERS = 1_000_000
SMALLEST_BUDGET = 50  # tokens, of a context
QUERY_CHARACTERS = 100_000
LABEL_CHARACTERS = 1_000  # an id, tag, source, author or session
LABELS = 256  # tags on a fact, and links
JSON_DEPTH = 64
IMPORT_BYTES = 512 * 2**20
FILE_BYTES = 10 * 2**20  # the default of the `max_file_bytes` setting


def require_within(what: str, size: int, limit: int, unit: str = "characters") -> None:
    if size > limit:
        raise InputError(f"{what} has {size:,} {unit}; the limit is {limit:,}")
