"""What the methods of `Memory` return, for annotations. Read them; do not construct them."""

from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.recovery import Restored
from glia_workers.core.fact import Fact
from glia_workers.core.recall.answers import Answer
from glia_workers.core.recall.conflicts import Conflict
from glia_workers.core.recall.context import Context
from glia_workers.core.recall.proposals import Duplicate
from glia_workers.core.recall.results import Hit, Recall, Via
from glia_workers.core.settings import Configuration, Setting
from glia_workers.core.store.index import ChangedFile
from glia_workers.core.store.records import Event, Learned
from glia_workers.tasks.curating import Forgotten
from glia_workers.tasks.doctor import Finding, Health
from glia_workers.tasks.embedding import Embeddings
from glia_workers.tasks.learning import Imported
from glia_workers.tasks.ledger import Backlog, JobReport
from glia_workers.tasks.maintenance import Compacted
from glia_workers.tasks.moving import Moved
from glia_workers.tasks.presence import Process
from glia_workers.tasks.scanning import Scanned
from glia_workers.tasks.sharing import Merged, Shared
from glia_workers.tasks.status import Membership, Stats, Status
from glia_workers.tasks.thinking import Thought

__all__ = [
    "Answer",
    "Backlog",
    "Backup",
    "ChangedFile",
    "Compacted",
    "Configuration",
    "Conflict",
    "Context",
    "Duplicate",
    "Embeddings",
    "Event",
    "Fact",
    "Finding",
    "Forgotten",
    "Health",
    "Hit",
    "Imported",
    "JobReport",
    "Learned",
    "Membership",
    "Merged",
    "Moved",
    "Process",
    "Recall",
    "Restored",
    "Scanned",
    "Setting",
    "Shared",
    "Stats",
    "Status",
    "Thought",
    "Via",
]
