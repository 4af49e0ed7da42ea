"""What a health check reports."""

from dataclasses import dataclass

OK, WARNING, ERROR = "ok", "warning", "error"


@dataclass(frozen=True, slots=True)
class Finding:
    """The result of one health check. Its level is "ok", "warning" or "error"."""

    check: str
    level: str
    detail: str
