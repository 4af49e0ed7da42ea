"""What the page can do with a conversation."""

from glia_workers.client.dashboard import typed_tags
from glia_workers.client.dashboard.browser import Browser
from glia_workers.client.dashboard.fact_edits import FactEdits
from glia_workers.client.dashboard.routes import Json
from glia_workers.core.errors import ConflictError, InputError
from glia_workers.core.model.fact import Draft
from glia_workers.tasks.facts import provenance
from glia_workers.tasks.facts.amend import Forgotten
from glia_workers.tasks.jobs.decision import Decision
from glia_workers.tasks.pipeline.pipeline import Pipeline


class PastEdits(FactEdits):
    """The routes that make a fact from a conversation, and that forget one."""

    _memory: Browser

    def quote(self, turn: str, content: str, tags: str, layer: str) -> Json:
        """Learn a fact of the project from a turn, which is its source. Its author is who spoke."""
        page = self._memory.dialogue(turn, None, 1)
        if [each.position for each in page.turns] != [page.named]:
            raise InputError(f"there is no turn {turn!r}")
        (said,) = page.turns
        origin = {"source": f"{page.conversation.id}#{said.position}", "author": said.speaker}
        given = {"content": content, "tags": typed_tags.parse(tags), "layer": layer, **origin}

        def plan(pipeline: Pipeline, checked: Draft) -> Decision:
            stated = provenance.with_provenance(pipeline, checked, "project", None, None)
            return Decision(draft=stated)

        return self._write("project", None, given, plan)

    def forget_conversation(self, id: str, turns: int) -> Forgotten:
        """Erase a conversation for good, unless it no longer has as many `turns` as were shown."""
        if self._memory.dialogue(id, None, 1).conversation.turns != turns:
            raise ConflictError("This conversation has changed since it was shown, so it is kept.")
        return self._memory.forget_conversations(id)
