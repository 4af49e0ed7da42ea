"""A local, persistent, holographic memory shared by many coding agents at once.

These names and those in `glia_workers.results` are public. All other modules are internal.
"""

from importlib import import_module

TYPE_CHECKING = False  # every hook imports this module, and typing is slow to import
if TYPE_CHECKING:
    from glia_workers.client.memory import Memory
    from glia_workers.core.errors import (
        ConflictError,
        DamagedError,
        GliaError,
        InputError,
        UnavailableError,
    )
    from glia_workers.core.model.fact import Fact
    from glia_workers.core.model.occasion import Occasion, Touch
    from glia_workers.core.recall.results import Hit, Recall
    from glia_workers.core.store.facts.records import Learned

__all__ = [
    "ConflictError",
    "DamagedError",
    "Fact",
    "GliaError",
    "Hit",
    "InputError",
    "Learned",
    "Memory",
    "Occasion",
    "Recall",
    "Touch",
    "UnavailableError",
]

# Imported on first use, so that `glia --help` does not wait for numpy.
_HOMES = {
    "ConflictError": "core.errors",
    "DamagedError": "core.errors",
    "Fact": "core.model.fact",
    "GliaError": "core.errors",
    "Hit": "core.recall.results",
    "InputError": "core.errors",
    "Learned": "core.store.facts.records",
    "Memory": "client.memory",
    "Occasion": "core.model.occasion",
    "Recall": "core.recall.results",
    "Touch": "core.model.occasion",
    "UnavailableError": "core.errors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
