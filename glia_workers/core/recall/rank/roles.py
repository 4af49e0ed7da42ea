"""How much each kind of file counts, given what a query asks for."""

import re

import numpy as np

from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Scores

# Tests, docs and examples repeat the words of the code that they are about, and would bury it.
_USUAL_FACTORS = {
    Role.SOURCE: 1.0,
    Role.TEST: 0.6,
    Role.DOCS: 0.75,
    Role.CONFIG: 0.8,
    Role.GENERATED: 0.4,
    Role.EXAMPLE: 0.6,
    Role.CHANGELOG: 0.5,
    Role.TRANSLATION: 0.4,
    Role.DECLARATION: 0.65,
    Role.ASSET: 0.6,
}
_BY_ROLE = np.array([_USUAL_FACTORS[role] for role in Role])
_DOCS_FOR_A_CHANGE = 0.55  # the factor of docs when the query has code words or describes a change
_ASKED_FOR = 1.1  # the factor of docs or tests when the query asks for them
_ASKS_FOR = {
    role: re.compile(pattern, re.IGNORECASE)
    for role, pattern in {
        Role.DOCS: r"^\W*(why|how|what|when|who|should|can|is|are|do|does|explain)\b|\?\s*$"
        r"|\b(docs?|documentation|readme|guides?|guidelines?|tutorial|design|architecture|adr|rfc"
        r"|proposal|rationale|decisions?|motivation|trade-?offs?|overview|policy|conventions?)\b",
        Role.TEST: r"^\W*(tests?|specs?)\b|\b(tests?|specs?) (for|of|that|cover)|\btested\b"
        r"|\b(unit|integration|e2e|which|flaky) tests?\b|\bscenarios?\b",
        Role.CONFIG: r"\b(config|configur\w+|settings?|dependenc\w+|ci|workflow|docker\w*|toml"
        r"|ya?ml)\b",
        Role.EXAMPLE: r"\b(examples?|samples?|demos?|benchmarks?)\b",
        Role.CHANGELOG: r"\b(changelog|release notes|released|what changed|which version)\b",
        Role.TRANSLATION: r"\b(translated|translation of)\b|\.po\b",
        Role.DECLARATION: r"\b(types|typings?|typescript|stubs?)\b",
        Role.GENERATED: r"\b(vendored|lock ?file|generated (code|file))\b",
        Role.ASSET: r"\b(css|styles?|stylesheet|html|svg|csv)\b",
    }.items()
}
_ASKS_FOR_CODE = re.compile(
    r"^\W*(where|(which|what) (function|method|class|file|code))\b|\b(implemented|defined)\b",
    re.IGNORECASE,
)
_DESCRIBES_A_CHANGE = re.compile(
    r"^\W*(add|allow|avoid|fix|handle|implement|make|refactor|remove|rename|replace|support|use)\b"
    r"|\b(bug|crash\w*|fails?|raises?|throws?|traceback)\b",
    re.IGNORECASE,
)


def factors(query: Query) -> Scores:
    """Return the factor for each role of file, indexed by role.

    A role that the query asks for rises, but only docs and tests can rise above source code.
    """
    found, text = _BY_ROLE.copy(), query.text
    if query.has_code_words or _DESCRIBES_A_CHANGE.search(text):
        found[Role.DOCS] = _DOCS_FOR_A_CHANGE
    for role, asks in _ASKS_FOR.items():
        if asks.search(text) and not (role == Role.DOCS and _ASKS_FOR_CODE.search(text)):
            found[role] = _ASKED_FOR if role in (Role.DOCS, Role.TEST) else 0.95
    return found
