"""Chooses the meetings of a job, so that it plays long beside the start of its bots."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from arena.contest.play.speeds import Speeds
from arena.referee.job import Limits, Meeting, memory_to_allow
from arena.store.results import Lineup

MAX_SIZE = 4096
MAX_BOTS = 40
"""With more bots to a job, a wide field starts each bot less often. Each takes some open files."""
UNSTORED_SECONDS = 26.0
"""The longest that a job plays before its last rotation, in which its meetings become whole."""
FIRST_SECONDS = 16.0
"""The first jobs are short, so that a run soon has something to show."""
FILL = 0.88
"""A job is cut a little short of its time, so that it seldom has to hand a meeting back."""
LOOK_AHEAD = 6
"""A job chooses among this multiple of the meetings that it would take in schedule order."""


def job_seconds(players: int, elapsed: float) -> float:
    """Return the longest that a job may play, once the run has lasted `elapsed` seconds."""
    return min(max(FIRST_SECONDS, 2 * elapsed), UNSTORED_SECONDS * players / (players - 1))


class JobCutter:
    """The cutter chooses for one job meetings among bots that fit in `memory` together."""

    def __init__(self, speeds: Speeds, limits: Limits, memory: int) -> None:
        self._speeds = speeds
        self._limits = limits
        self._memory = memory

    def in_order(self, free: Sequence[Meeting], seconds: float) -> list[Meeting]:
        """Return the first meetings, for about `seconds` of play, and at least one."""
        chosen: list[Meeting] = []
        bots: set[int] = set()
        for meeting in free[: self._count_in(free, seconds)]:
            grown = bots.union(meeting.lineup)
            if chosen and grown != bots and not self._fit(grown, charged=grown):
                break
            bots = grown
            chosen.append(meeting)
        return chosen

    def among_few_bots(self, free: Sequence[Meeting], seconds: float) -> list[Meeting]:
        """Return the first meeting and nearby ones that need few more bots, to fill `seconds`."""
        waiting: dict[Lineup, list[Meeting]] = defaultdict(list)
        for meeting in free[: min(LOOK_AHEAD * self._count_in(free, seconds), MAX_SIZE)]:
            waiting[meeting.lineup].append(meeting)
        chosen: list[Meeting] = []
        bots = set(free[0].lineup)
        while True:
            by_newcomers: dict[frozenset[int], int] = defaultdict(int)
            for lineup in list(waiting):
                if newcomers := frozenset(lineup) - bots:
                    by_newcomers[newcomers] += len(waiting[lineup])
                else:
                    chosen += waiting.pop(lineup)
            count = self._count_in(chosen, seconds)
            if count < len(chosen) or not waiting:
                return chosen[:count]
            best = max(by_newcomers, key=lambda each: by_newcomers[each] / len(each))
            bots |= best
            if not self._fit(bots, charged=bots & self._speeds.measured.keys() | best):
                return chosen

    def spare_memory(self, bots: Iterable[int]) -> int:
        """Return the bytes that are left for bots that have never played, beside the others."""
        return self._memory - self._needed_by(self._speeds.measured.keys() & bots)

    def _count_in(self, meetings: Sequence[Meeting], seconds: float) -> int:
        """Return how many of the first meetings come nearest to `seconds` of play, at least one."""
        for count, meeting in enumerate(meetings[:MAX_SIZE]):
            cost = self._speeds.seconds_of(meeting.lineup)
            if count and cost / 2 > seconds:
                return count
            seconds -= cost
        return min(len(meetings), MAX_SIZE)

    def _fit(self, bots: set[int], charged: set[int]) -> bool:
        """Return whether the bots fit in a job. It starts those not charged only if they do."""
        return len(bots) <= MAX_BOTS and self._needed_by(charged) <= self._memory

    def _needed_by(self, bots: Iterable[int]) -> int:
        return sum(memory_to_allow(self._limits, self._speeds.peak_memory[bot]) for bot in bots)
