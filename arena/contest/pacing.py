"""Cuts the work still to do into jobs, sized by measured speed."""

import math
from collections.abc import Iterable
from time import monotonic

from arena.referee.job import JobResult, Meeting

FIRST_SIZE = 192
MAX_SIZE = 4096
MAX_BOTS = 16
MIN_SECONDS, MAX_SECONDS = 10.0, 30.0


class Pacing:
    """A job should be long beside the start of its bots, and short beside the whole run."""

    def __init__(self) -> None:
        self._begun = monotonic()
        self._start_seconds = 0.0
        self._meetings_a_second: float | None = None

    @property
    def seconds(self) -> float:
        """How long a job should play."""
        wanted = max(MIN_SECONDS, 8 * self._start_seconds, (monotonic() - self._begun) / 4)
        return min(wanted, MAX_SECONDS)

    def learn(self, result: JobResult) -> None:
        self._start_seconds = result.start_seconds
        self._meetings_a_second = len(result.played) / result.play_seconds

    def cut(self, free: Iterable[Meeting], free_count: int, share: float) -> list[Meeting]:
        """The next job's meetings. `share` is a worker's part of all that is left."""
        rate = self._meetings_a_second
        size = min(FIRST_SIZE if rate is None else rate * self.seconds, share, MAX_SIZE)
        if free_count - size < min(size / 2, 3 * (rate or 0) * self._start_seconds):
            size = free_count  # what would be left is not worth starting its bots for
        meetings: list[Meeting] = []
        bots: set[int] = set()
        for meeting in free:
            bots.update(meeting.lineup)
            if meetings and (len(meetings) >= math.ceil(size) or len(bots) > MAX_BOTS):
                break
            meetings.append(meeting)
        return meetings
