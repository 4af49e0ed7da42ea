"""Running tree-sitter within a budget of work, so that no file can hold a worker.

Work is counted and never timed, so a file has the same outcome on any machine and under any load.
Three things take tree-sitter quadratic time or memory:

- A lexer reads ahead to the end of a run of comments, or of an unclosed one, from each of its
  lines. That shows in the bytes that are read.
- Each recovery in a run of syntax errors copies the errors before it.
- An ambiguity that is never resolved, as in `a<a<a<…`, is unfolded at the end of the file.

The last two show only in the parser's log. Logging is slow, so it is on for one round now and then,
and stays on while there is trouble. A round is the hundred steps between two reports of progress.
"""

from contextlib import suppress

import tree_sitter
from tree_sitter import Node

_BLOCK = 256  # bytes that are handed to the parser at a time
# Ordinary code is read about twice. The spare bytes allow some 1,000 comment lines in a row.
_READINGS, _SPARE_BYTES = 32, 32 * 2**20
_MOST_ROUNDS = 250_000  # ten megabytes of ordinary code take about 50,000
_LOGGED_EVERY = 128  # rounds
# A round that covers fewer bytes than this is likelier to be in trouble, and counts as several.
_DENSE_BYTES, _DENSE_WEIGHT = 56, 4
# A round with this many recoveries is garbled. Headers that are full of macros seldom have one.
_GARBLED = 15
_MOST_COPYING = 500  # each garbled round costs as much as the run of them that it extends
_MOST_UNDECIDED = 128  # rounds in a row with no error, in which there is never just one reading


def parse(grammar: tree_sitter.Language, source: bytes) -> Node | None:
    """Return the root of a file's tree, or None if parsing it takes too much work."""
    parser = tree_sitter.Parser(grammar)
    budget = _Budget(source)
    while not budget.is_spent:
        if budget.must_start_over:
            parser.reset()
        # The logger can be changed only while the parser is stopped. It resumes where it was.
        if budget.is_logging:
            parser.logger = budget.note
        else:
            del parser.logger
        with suppress(ValueError):  # how the parser says that it was stopped
            tree = parser.parse(budget.read, progress_callback=budget.end_round)
            budget.is_parsing = False
            return None if budget.is_spent else tree.root_node
    return None


class _Budget:
    """Gives a parser its input, counts its work, and tells it when to stop."""

    def __init__(self, source: bytes) -> None:
        self.is_parsing = True  # afterwards, the tree reads its nodes' text through `read`
        self.is_logging = self.must_start_over = False
        self._has_read_end = False
        self._source = source
        self._bytes_left = _READINGS * len(source) + _SPARE_BYTES
        self._last_block = len(source.rstrip()) - _BLOCK
        self._rounds = self._copying = 0
        self._offset = 0  # where the last round ended
        self._unlogged = 0  # weighted rounds since one was logged
        self._garbled = self._undecided = 0  # how many of the latest rounds were so
        self._log: list[str] = []  # of this round

    @property
    def is_spent(self) -> bool:
        return (
            self._bytes_left < 0
            or self._rounds > _MOST_ROUNDS
            or self._copying > _MOST_COPYING
            or self._undecided > _MOST_UNDECIDED
        )

    def read(self, offset: int, _point: object) -> bytes:
        """Return a block of the file, or nothing once the parser has read too much."""
        self._bytes_left -= _BLOCK
        self._has_read_end |= offset >= len(self._source)
        if self._bytes_left < 0 and self.is_parsing:
            return b""
        return self._source[offset : offset + _BLOCK]

    def end_round(self, offset: int, _has_error: bool) -> bool:
        """Count a round, and return whether to stop, for good or to turn the log on or off."""
        self._rounds += 1
        weight = _DENSE_WEIGHT if offset - self._offset < _DENSE_BYTES else 1
        was_logging, self._offset = self.is_logging, offset
        self._unlogged = 0 if was_logging else self._unlogged + weight
        wants_log = self._count_trouble() or self._unlogged >= _LOGGED_EVERY
        # After reading the end, the parser balances its tree. Resuming that loses nodes, and
        # reading them crashes the process. So from then on it may start over, but never pause.
        if not self._has_read_end:
            self.is_logging = wants_log
        elif wants_log and offset < self._last_block:  # a lexer read ahead, and much is left
            self.is_logging = True
            self.must_start_over = not was_logging
        return self.is_logging != was_logging or self.is_spent

    def note(self, kind: tree_sitter.LogType, message: str) -> None:
        """Keep one line of the parser's log until the end of the round."""
        if kind == tree_sitter.LogType.PARSE:
            self._log.append(message)

    def _count_trouble(self) -> bool:
        """Count this round's recoveries and ambiguity, and return whether its log shows any."""
        if not self._log:
            return False
        recoveries = sum(line.startswith(("recover_", "skip_token")) for line in self._log)
        # The last rounds only balance the tree, and log no step.
        steps = [line for line in self._log if "version_count:" in line]
        is_decided = not steps or any("version_count:1," in line for line in steps)
        self._log.clear()
        self._garbled = self._garbled + 1 if recoveries >= _GARBLED else 0
        self._undecided = 0 if recoveries or is_decided else self._undecided + 1
        self._copying += self._garbled
        return bool(self._garbled or self._undecided)
