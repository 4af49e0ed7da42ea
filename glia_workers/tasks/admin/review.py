"""What a review writes: bringing the memory up to date before it, and dismissing its items."""

from glia_workers.core.exchange import brain
from glia_workers.core.mutations.amend import Settle
from glia_workers.core.recall.views.review import fact_items
from glia_workers.core.recall.views.review.instructions import dismissed
from glia_workers.core.recall.views.review.items import ReviewItem
from glia_workers.core.stores import Stores
from glia_workers.tasks.facts import amend, brain_sync, ties
from glia_workers.tasks.index import scan
from glia_workers.tasks.jobs.proposals import decide_job
from glia_workers.tasks.pipeline.global_queue import is_read_only
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.queue.job import Job

_TYING_SECONDS = 600.0  # an untied fact cannot be doubted, so a review waits for nearly any number


def can_refresh(stores: Stores) -> bool:
    """Return whether the project has facts, here or in its brain file, and can be written to."""
    has_facts = brain.exists(stores.project) or stores.facts["project"].exists()
    return has_facts and not is_read_only(stores.project)


def refresh(pipeline: Pipeline, *, scanning: bool, progress: Progress | None) -> None:
    """Merge the brain file, index the code if `scanning`, and tie the facts that lack a tie."""
    pipeline.initialise()
    brain_sync.merge_if_possible(pipeline)
    if scanning:
        scan.scan(pipeline, [""], force=False, workers=None, progress=progress)
    ties.catch_up(pipeline, _TYING_SECONDS if scanning else ties.BRIEFLY)


def dismiss(pipeline: Pipeline, item: ReviewItem) -> None:
    """Take an item off the list, in a way that reaches teammates and CI through git.

    A proposal is private, and so is its dismissal.
    """
    if item.kind == "proposal":
        _run(pipeline, decide_job(item.content))
    elif item.kind == "instruction":
        dismissed.add(pipeline.project.root, item.id, f"{item.source}: {item.name}")
    else:
        amend.amend(pipeline, (item.scope, item.facts[0].id), dismissing(item))


def dismissing(item: ReviewItem) -> Settle:
    """Return the action that dismisses an item about facts. It is for the first of them."""
    return Settle(groups=[fact_items.dismissal(item.kind, item.facts, item.reason)])


def reopen(pipeline: Pipeline, item: ReviewItem) -> None:
    """Take back the dismissal of a proposal or a line. That of facts is undone as any change is."""
    if item.kind == "proposal":
        _run(pipeline, decide_job(item.content, reopen=True))
    else:
        dismissed.remove(pipeline.project.root, item.id)


def _run(pipeline: Pipeline, job: Job) -> None:
    pipeline.initialise()
    pipeline.queue.put([job], hold=True)
    if error := pipeline.queue.run([job]):
        raise error
