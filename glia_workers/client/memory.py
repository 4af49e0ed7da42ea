"""`Memory`, the one facade. Its methods, in `facade/`, call `recall` or `tasks`.

Whatever writes is imported inside the method that needs it, so that a recall starts fast.
"""

from glia_workers.client.facade.amending import Amending
from glia_workers.client.facade.conversing import Conversing
from glia_workers.client.facade.delivering import Delivering
from glia_workers.client.facade.indexing import Indexing
from glia_workers.client.facade.proposing import Proposing
from glia_workers.client.facade.reading import Reading
from glia_workers.client.facade.reviewing import Reviewing
from glia_workers.client.facade.sharing import Sharing
from glia_workers.client.facade.upkeep import Upkeep


class Memory(
    Proposing, Amending, Reading, Delivering, Conversing, Sharing, Indexing, Upkeep, Reviewing
):
    """A project's memory: its facts, the user's global facts, and the index of its code.

    Get one with `Memory.open`, and use it in a `with` or call `close`. It is safe to share between
    threads, and always sees what other processes have committed.

    A method that takes an id and `scope=None` looks in the project and then among the global facts.
    The start of an id will do, if it has four characters and only one fact's id starts so.
    The `filters` are `kind`, `tags`, `layer`, `path`, `author`, `since`, `until`, `scope`,
    `session`, `branch`, `commit`, `pinned`, `tier` and `as_of`. A `progress` function is called
    with how much is done and the total. Every deliberate error is a `GliaError`.
    """
