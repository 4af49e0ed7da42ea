"""The table of job kinds. A job of a kind that is not listed waits for a release that knows it."""

from typing import Any

from glia_workers.tasks.jobs.amend import AMEND
from glia_workers.tasks.jobs.commits import COMMITS
from glia_workers.tasks.jobs.conversations import CONVERSATION_KINDS
from glia_workers.tasks.jobs.decision import DECISION
from glia_workers.tasks.jobs.distill import DISTILL
from glia_workers.tasks.jobs.embed import EMBED
from glia_workers.tasks.jobs.file import FILE
from glia_workers.tasks.jobs.kind import JobKind
from glia_workers.tasks.jobs.learn import LEARN
from glia_workers.tasks.jobs.merge import MERGE
from glia_workers.tasks.jobs.proposals import DECIDE_PROPOSAL, DRAW_LESSONS
from glia_workers.tasks.jobs.reanchor import REANCHOR
from glia_workers.tasks.jobs.replace import REPLACE
from glia_workers.tasks.jobs.tally import TALLY
from glia_workers.tasks.jobs.think import THINK
from glia_workers.tasks.jobs.tie import TIE
from glia_workers.tasks.jobs.use import USE

KINDS: tuple[JobKind[Any], ...] = (
    LEARN,
    REPLACE,
    AMEND,
    DECISION,
    MERGE,
    USE,
    REANCHOR,
    FILE,
    COMMITS,
    *CONVERSATION_KINDS,
    DECIDE_PROPOSAL,
    TIE,
    THINK,
    TALLY,
    EMBED,
    DISTILL,
    DRAW_LESSONS,
)

# Names, by which a process says what it is willing to run.
FACT_KINDS = tuple(kind.name for kind in KINDS if kind.changes_a_fact)
QUICK_KINDS = tuple(kind.name for kind in KINDS if not kind.needs_model)
LLM_KINDS = (DISTILL.name, DRAW_LESSONS.name)  # a worker runs these in a thread of their own
WORKER_KINDS = tuple(kind.name for kind in KINDS if kind.name not in LLM_KINDS)
