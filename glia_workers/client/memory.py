"""The one facade."""

from glia_workers.client.adapting import Adapting
from glia_workers.client.modelling import Modelling
from glia_workers.client.operating import Operating
from glia_workers.client.writing import Writing


class Memory(Adapting, Modelling, Writing, Operating):
    """A project's memory. Safe to share between threads; always sees other processes' commits."""
