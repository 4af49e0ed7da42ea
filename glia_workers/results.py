"""What the methods of `Memory` return, for annotations. Read them; do not construct them."""

from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.recovery import Restored
from glia_workers.core.model.fact import Fact
from glia_workers.core.project.settings import Configuration, Setting
from glia_workers.core.recall.annotate.conflicts import Conflict
from glia_workers.core.recall.delivery.deliver import Delivery
from glia_workers.core.recall.navigation.graph import Caller, Symbol
from glia_workers.core.recall.navigation.reach import ReachingTest
from glia_workers.core.recall.past.conversations.selection import KeptConversation
from glia_workers.core.recall.results import Hit, Recall, ShownPast, Via
from glia_workers.core.recall.views.answers import Answer
from glia_workers.core.recall.views.code.results import (
    Choices,
    CoChange,
    ShownDefinition,
    ShownFile,
)
from glia_workers.core.recall.views.context import Context
from glia_workers.core.recall.views.duplicates import Duplicate
from glia_workers.core.recall.views.review.items import (
    Origin,
    Remedy,
    ReviewedFact,
    ReviewItem,
    Suggestion,
)
from glia_workers.core.recall.views.review.tally import Waiting
from glia_workers.core.store.code_index.store import ChangedFile
from glia_workers.core.store.deliveries import Delivered, Given
from glia_workers.core.store.facts.records import Event, Learned, Membership, Similar
from glia_workers.tasks.admin.conversation_upkeep import Conversations
from glia_workers.tasks.admin.doctor import Health
from glia_workers.tasks.admin.finding import Finding
from glia_workers.tasks.admin.maintenance import Compacted
from glia_workers.tasks.admin.status import Stats, Status
from glia_workers.tasks.admin.team_transfer import Moved
from glia_workers.tasks.conversations.reading_in import ImportedConversations
from glia_workers.tasks.facts.amend import Forgotten
from glia_workers.tasks.facts.brain_sync import Merged, Shared
from glia_workers.tasks.facts.learn import Imported
from glia_workers.tasks.index.scan import Scanned
from glia_workers.tasks.jobs.embed import Embeddings
from glia_workers.tasks.process.presence import Process
from glia_workers.tasks.queue.ledger import Backlog, JobReport
from glia_workers.tasks.upkeep.think import Thought

__all__ = [
    "Answer",
    "Backlog",
    "Backup",
    "Caller",
    "ChangedFile",
    "Choices",
    "CoChange",
    "Compacted",
    "Configuration",
    "Conflict",
    "Context",
    "Conversations",
    "Delivered",
    "Delivery",
    "Duplicate",
    "Embeddings",
    "Event",
    "Fact",
    "Finding",
    "Forgotten",
    "Given",
    "Health",
    "Hit",
    "Imported",
    "ImportedConversations",
    "JobReport",
    "KeptConversation",
    "Learned",
    "Membership",
    "Merged",
    "Moved",
    "Origin",
    "Process",
    "ReachingTest",
    "Recall",
    "Remedy",
    "Restored",
    "ReviewItem",
    "ReviewedFact",
    "Scanned",
    "Setting",
    "Shared",
    "ShownDefinition",
    "ShownFile",
    "ShownPast",
    "Similar",
    "Stats",
    "Status",
    "Suggestion",
    "Symbol",
    "Thought",
    "Via",
    "Waiting",
]
