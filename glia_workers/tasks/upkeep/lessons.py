"""Having the optional LLM draw lessons from conversations, while someone waits."""

from glia_workers.core.errors import InputError, ModelError
from glia_workers.tasks.jobs import proposals as jobs
from glia_workers.tasks.llm.endpoint import configured_endpoint
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.upkeep import model_jobs


def draw(pipeline: Pipeline, *, to_cloud: bool) -> int:
    """Have the model read the latest conversations now, and return how many it has read."""
    endpoint = configured_endpoint(pipeline.project)
    if endpoint is None:
        raise InputError("drawing lessons needs a model, and no llm is set; see GLIA_LLM")
    if not (to_cloud or endpoint.is_on_device):
        raise InputError(
            f"{endpoint.name} is not on this machine, and conversations are private; "
            "`glia review lessons --to-cloud` sends it the latest"
        )
    if not (due := jobs.lesson_jobs(pipeline.stores, endpoint, to_cloud=to_cloud, rested=False)):
        return 0
    pipeline.initialise()
    pipeline.queue.put(due)
    pipeline.ledger.revive(ours := [job.uuid for job in due])
    model_jobs.finish(pipeline.stores, pipeline.queue, jobs.DRAW_LESSONS.name, None)
    for job in (*pipeline.ledger.reports("failed"), *pipeline.ledger.reports("retrying")):
        if job.id in ours:
            raise ModelError(f"no lessons were drawn from {job.about}: {job.error}")
    return len(due)
