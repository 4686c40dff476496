"""Cuts the work still to do into jobs, sized by measured speed."""

import math
from collections.abc import Sequence
from time import monotonic

from arena.referee.job import JobResult, Meeting

FIRST_SIZE = 1024
MAX_SIZE = 4096
MAX_BOTS = 16
MIN_SECONDS, MAX_SECONDS = 15.0, 30.0


class JobSizer:
    """A job should be long beside the start of its bots, and short beside the whole run."""

    def __init__(self, memory_limit: int) -> None:
        self.meetings_a_second: float | None = None
        """One worker plays so many, the start of its bots included."""
        self._memory_limit = memory_limit
        self._peak_memory: dict[int, int] = {}
        self._begun = monotonic()
        self._start_seconds = 0.0
        self._rate_in_play: float | None = None

    @property
    def seconds(self) -> float:
        """Return how long a job should play."""
        wanted = max(MIN_SECONDS, 8 * self._start_seconds, (monotonic() - self._begun) / 4)
        return min(wanted, MAX_SECONDS)

    def learn(self, result: JobResult) -> None:
        """Take note of a finished job's speed and memory."""
        for entrant, conduct in result.conduct.items():
            self._peak_memory[entrant] = max(self._peak_memory.get(entrant, 0), conduct.peak_memory)
        self._start_seconds = result.start_seconds
        self._rate_in_play = len(result.played) / result.play_seconds
        self.meetings_a_second = len(result.played) / (result.play_seconds + result.start_seconds)

    def cut(self, free: Sequence[Meeting], share: float, memory: int) -> list[Meeting]:
        """Return the next job's meetings. `share` is a worker's part of all that is left."""
        rate = self._rate_in_play
        size = min(FIRST_SIZE if rate is None else rate * self.seconds, share, MAX_SIZE)
        if len(free) - size < min(size / 2, 3 * (rate or 0) * self._start_seconds):
            size = len(free)  # what would be left is not worth starting its bots for
        meetings: list[Meeting] = []
        bots: set[int] = set()
        for meeting in free:
            joining = set(meeting.lineup) - bots
            bots |= joining
            is_full = len(meetings) >= math.ceil(size) or (joining and not self._fit(bots, memory))
            if meetings and is_full:
                break
            meetings.append(meeting)
        return meetings

    def _fit(self, bots: set[int], memory: int) -> bool:
        """Return whether they fit. Each needs twice its peak, or half its limit until it plays."""
        limit = self._memory_limit
        needs = (min(2 * self._peak_memory.get(bot, limit // 4), limit) for bot in bots)
        return len(bots) <= MAX_BOTS and sum(needs) <= memory
