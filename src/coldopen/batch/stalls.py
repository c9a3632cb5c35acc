"""Telling a film that has stalled from one that is only slow."""

import time
from contextlib import suppress

import psutil

USUAL_SECONDS = 60.0  # without progress or computing, after which a film gives way to the others
SERVER_SECONDS = 600.0  # the same, when a worker may be waiting for a language model's server
LAST_TRY = 5  # times as long is allowed on a film's last try
POLL_SECONDS = 0.5
STALLED = "It stalled: the work on it stopped making progress. --stall sets how long to wait."

_BUSY_PERIODS = 15  # times as long may pass without progress, if the processor is busy meanwhile


class StallWatch:
    """Watches one try at a film, in the process `pid` and its children.

    They count as computing when they use more than `idle_share` of a core.
    """

    def __init__(self, pid: int, seconds: float, idle_share: float) -> None:
        self._pid, self._seconds, self._idle_share = pid, seconds, idle_share
        self._progress, self._busy_periods = 0, 0
        self._looked = time.monotonic()
        self._start_period()

    def stalled(self, progress: int) -> bool:
        """Ask every `POLL_SECONDS`, with a count that rises whenever the work reports progress."""
        before, self._looked = self._looked, time.monotonic()
        self._silent += min(self._looked - before, 4 * POLL_SECONDS)  # more is a suspended batch
        if progress != self._progress:
            self._progress, self._busy_periods = progress, 0
            self._start_period()
        elif self._silent >= self._seconds:
            computed = abs(_processor_seconds(self._pid) - self._computed)
            self._busy_periods += 1
            if computed <= self._idle_share * self._silent or self._busy_periods >= _BUSY_PERIODS:
                return True
            self._start_period()
        return False

    def _start_period(self) -> None:
        self._silent, self._computed = 0.0, _processor_seconds(self._pid)


def _processor_seconds(pid: int) -> float:
    total = 0.0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in (process, *process.children(recursive=True)):
            times = each.cpu_times()
            total += times.user + times.system
    return total
