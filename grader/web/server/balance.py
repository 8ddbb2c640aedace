"""Spreading connections evenly over the workers.

They share one port, and left alone the first to wake takes a whole burst of connections while
the others idle. So each publishes how many it holds, and one that is ahead waits a moment.
"""

import mmap
import time

MAX_WORKERS = 256
ABSENT = 2**31 - 1  # the count of a worker that takes no connections
PAUSE_SECONDS = 0.02


class Share:
    """One worker's view of the counts."""

    def __init__(self, counts: memoryview, slot: int) -> None:
        self.counts, self.slot, self.paused_until = counts, slot, 0.0

    def publish(self, connections: int) -> None:
        self.counts[self.slot] = connections

    def _is_ahead(self) -> bool:
        return self.counts[self.slot] > min(self.counts) + 1

    @property
    def is_paused(self) -> bool:
        return time.monotonic() < self.paused_until and self._is_ahead()

    def may_accept(self) -> bool:
        """A connection that is still there after a pause is taken: the others may be stuck."""
        now = time.monotonic()
        if not self._is_ahead() or 0 <= now - self.paused_until < PAUSE_SECONDS:
            self.paused_until = 0.0
            return True
        self.paused_until = now + PAUSE_SECONDS
        return False


class Balance:
    """The master's side: a count for each worker, in memory that they all share."""

    def __init__(self) -> None:
        self.counts = memoryview(mmap.mmap(-1, 4 * MAX_WORKERS)).cast("i")
        self.free = list(range(MAX_WORKERS))
        for slot in self.free:
            self.counts[slot] = ABSENT

    def join(self) -> Share:
        return Share(self.counts, self.free.pop())

    def leave(self, share: Share) -> None:
        share.publish(ABSENT)
        self.free.append(share.slot)
