"""What `show` returns for code. The attributes are the keys of the JSON output."""

from dataclasses import dataclass, field

from glia_workers.core.recall.navigation.graph import Caller, Symbol
from glia_workers.core.recall.navigation.reach import ReachingTest
from glia_workers.core.recall.results import Hit


@dataclass(frozen=True, slots=True)
class CoChange:
    """A file that usually changes with some code: it is in `together` of `of` commits."""

    source: str
    together: int
    of: int


@dataclass(frozen=True, slots=True)
class ShownDefinition(Hit):
    """A definition, or another chunk of code, with all that leads to it and from it."""

    facts: list[Hit] = field(default_factory=list)
    members: list[Symbol] = field(default_factory=list)
    callers: list[Caller] = field(default_factory=list)
    used_by: list[Caller] = field(default_factory=list)  # as a decorator, or an element in JSX
    callees: list[Symbol] = field(default_factory=list)
    bases: list[Symbol] = field(default_factory=list)
    subtypes: list[Symbol] = field(default_factory=list)  # of a method, its overrides
    tests: list[ReachingTest] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    commits: list[Hit] = field(default_factory=list)  # that shaped it, newest first
    changes_with: list[CoChange] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ShownFile:
    """A file's outline, with what imports it, what it imports, and the facts about it."""

    source: str
    lines: list[int]
    facts: list[Hit]
    outline: list[Symbol]
    importers: list[Caller]
    imports: list[str]
    notes: list[str] = field(default_factory=list)
    commits: list[Hit] = field(default_factory=list)  # that shaped it, newest first
    changes_with: list[CoChange] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Choices:
    """The definitions or files that a name may mean."""

    name: str
    choices: list[Symbol]
    notes: list[str] = field(default_factory=list)


ShownCode = ShownDefinition | ShownFile | Choices
