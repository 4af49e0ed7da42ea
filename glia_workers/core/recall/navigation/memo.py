"""Remembering what has been worked out, and ending work that is circular or too long."""

from collections.abc import Callable, Hashable

from glia_workers.core.recall.navigation.values import Values

_DEEPEST = 40  # definitions and imports that are followed one from another
_MOST_STEPS = 20_000  # for one question


class Memo:
    """The results of one revision of the index, and the steps spent on the current question."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Values] = {}
        self._open: set[Hashable] = set()
        self._steps = self._cuts = 0

    def ask(self, work_out: Callable[[], Values]) -> Values:
        """Answer a question with a full allowance of steps. One that nests too deeply has none."""
        self._steps = 0
        try:
            return work_out()
        except RecursionError:
            return ()

    def has_steps(self) -> bool:
        """Count one step, and return whether it may be taken."""
        self._steps += 1
        self._cuts += self._steps > _MOST_STEPS
        return self._steps <= _MOST_STEPS

    def once(self, key: Hashable, work_out: Callable[[], Values]) -> Values:
        """Work something out once, and give nothing where it depends on itself or goes too deep.

        A result that was cut short is not remembered, so no later answer is the worse for it.
        """
        if (known := self._known.get(key)) is not None:
            return known
        if key in self._open or len(self._open) >= _DEEPEST or not self.has_steps():
            self._cuts += 1
            return ()
        cuts = self._cuts
        self._open.add(key)
        try:
            found = work_out()
        finally:
            self._open.remove(key)
        if cuts == self._cuts:
            self._known[key] = found
        return found
