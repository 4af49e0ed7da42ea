"""What the page can change. Each is a job in the queue, like any other write."""

from glia_workers.client.dashboard.browser import Browser
from glia_workers.client.dashboard.curator import Receipt
from glia_workers.client.dashboard.delivery_judge import Verdict
from glia_workers.client.dashboard.delivery_routes import DeliveryEdits
from glia_workers.client.dashboard.past_edits import PastEdits
from glia_workers.tasks.queue.ledger import JobReport


class Edits(PastEdits, DeliveryEdits):
    """The changes that the page can make. Each public method is the route `POST /api/NAME`."""

    _memory: Browser

    def take_back(self, receipt: Receipt | Verdict) -> Receipt | Verdict | None:
        """Undo the action that gave a receipt. The new receipt is for a redo."""
        if isinstance(receipt, Verdict):
            return self._memory.judge(receipt)[1]
        return self._memory.take_back(receipt)

    def retry(self, id: str | None = None) -> list[JobReport]:
        """Retry one failed job, or all of them, and return those that failed again."""
        return self._memory.retry_jobs() if id is None else self._memory.retry_jobs(id)

    def back_up(self) -> str:
        """Back up the project's facts, and return the backup's path."""
        return self._memory.backup().path
