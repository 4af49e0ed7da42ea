"""Keeping one child process alive: watch its heartbeat, kill it if it hangs, and back off."""

import logging
import time
from contextlib import suppress

from glia_workers.core.project.paths import Project
from glia_workers.tasks.process import children, presence

STARTUP_SECONDS = 60.0  # a child always has this long for its first heartbeat
_COMMANDS = {"supervisor": "up", "watcher": "watch", "worker": "worker"}
_log = logging.getLogger(__name__)


class TendedChild:
    """A child process that is replaced when it ends. Its owner calls `reap` now and then."""

    def __init__(
        self, project: Project, role: str, hang_seconds: float, longest_backoff: float
    ) -> None:
        self.role = role
        self.process: children.Child | None = None
        self.next_start = 0.0  # the monotonic time before which it should not be started again
        self._project, self._hang_seconds = project, hang_seconds
        self._backoff, self._longest_backoff = 0.0, longest_backoff
        self._heartbeat = 0  # the mtime of its presence file
        self._started = self._heard = 0.0  # monotonic times of its start and last heartbeat

    def start(self, *, quiet: bool) -> None:
        self.process = children.spawn(self._project, _COMMANDS[self.role], quiet=quiet)
        self._started = self._heard = time.monotonic()

    def reap(self) -> children.Child | None:
        """Kill the process if it has hung. If it has ended, clean up after it and return it."""
        now, child = time.monotonic(), self.process
        assert child
        file = presence.path_of(self._project, self.role, child.pid)
        with suppress(OSError):
            if (heartbeat := file.stat().st_mtime_ns) != self._heartbeat:
                self._heartbeat, self._heard = heartbeat, now
        silence, is_starting = now - self._heard, self._heard == self._started
        if silence > self._hang_seconds and not (is_starting and silence <= STARTUP_SECONDS):
            _log.warning("%s[%d] has not responded for %.0f s", self.role, child.pid, silence)
            child.kill()
            child.wait()
        if child.poll() is None:
            return None
        self.stop()
        with suppress(OSError):
            file.unlink()
        # A child that soon gives up by itself will do so again, so wait longer each time.
        gave_up = child.returncode > 0 and now - self._started < self._longest_backoff
        self._backoff = min(2 * self._backoff + 0.5, self._longest_backoff) if gave_up else 0
        self.next_start = now + self._backoff
        return child

    def stop(self) -> None:
        if self.process:
            children.stop([self.process])
        self.process = None
