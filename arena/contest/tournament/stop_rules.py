"""Decides how far a run goes: to the end of its schedule, or as far as its budget allows."""

import math
from time import monotonic
from typing import NamedTuple

from arena.referee.job import Meeting
from arena.store.results import Results
from arena.units import duration_text

_RESERVE_SECONDS = 60
"""The last jobs before a deadline are short, and so slower than the measured rate."""


class StopRule:
    """This rule plays the whole schedule. A rule that stops sooner overrides its methods."""

    deadline = math.inf
    """At this `time.monotonic`, even the jobs in flight are given up."""
    most_series = 0
    """A schedule that is made stage by stage may grow to so many series."""

    def settle(self, meeting: Meeting, results: Results) -> None:
        """Take note of a finished meeting. They come strictly in schedule order."""

    def horizon(self, done: int, begun: int, rate: float | None) -> float:
        """Return the last meeting that may be played now, or 0 to stop at once.

        All up to `done` are finished, none after `begun` is started, and the workers together
        play `rate` a second.
        """
        return math.inf

    def last_meeting(self, played: int) -> int | None:
        """Return where to cut the schedule, or None. `played` is the last meeting with results."""
        return None

    def status(self) -> tuple[float, str] | None:
        """Return how far the run is, from 0 to 1 and in words, or None if the series say it."""
        return None

    def seconds_left(self, whole_schedule: float | None) -> float | None:
        """Return how long the run has to go, given how long its whole schedule has."""
        return whole_schedule


class PassEnds(NamedTuple):
    """All bots have played alike after meeting `offset`, and after every `size` more."""

    size: int = 1
    offset: int = 0

    def at_or_after(self, meeting: int) -> int:
        return meeting + (self.offset - meeting) % self.size

    def at_or_before(self, meeting: int) -> int:
        return meeting - (meeting - self.offset) % self.size


class TimeBudget(StopRule):
    """This rule begins a pass only if it looks like finishing, so that all bots play alike."""

    def __init__(self, seconds: float, spent: float, ends: PassEnds) -> None:
        self.deadline = monotonic() + seconds - spent
        self._seconds = seconds
        self._ends = ends

    def horizon(self, done: int, begun: int, rate: float | None) -> float:
        if rate is None:
            return self._ends.at_or_after(max(begun, done + 1))
        left = self.deadline - monotonic()
        reachable = done + int(rate * max(left / 2, left - _RESERVE_SECONDS))
        return max(self._ends.at_or_before(reachable), self.last_meeting(begun))

    def last_meeting(self, played: int) -> int:
        return self._ends.at_or_after(max(played, 1))

    def status(self) -> tuple[float, str]:
        left = max(self.deadline - monotonic(), 0.0)
        return 1 - left / self._seconds, f"at most {duration_text(max(left, 2))} left"

    def seconds_left(self, whole_schedule: float | None) -> float:
        return min(max(self.deadline - monotonic(), 0.0), whole_schedule or math.inf)
