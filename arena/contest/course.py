"""How far a run goes: to the end of its schedule, or as far as its budget allows."""

import math
from time import monotonic

from arena.referee.job import Meeting
from arena.units import duration_text


class Course:
    """Plays everything. A format that stops sooner overrides this."""

    deadline = math.inf
    """When, by `time.monotonic`, even the jobs in flight are given up."""

    def settle(self, meeting: Meeting, results: str) -> None:
        """Told of each finished meeting, strictly in schedule order."""

    def horizon(self, done: int, begun: int, rate: float | None) -> float:
        """The last meeting that may be played now, or 0 to stop at once.

        All up to `done` are finished, none after `begun` is started, and the workers together
        play `rate` a second.
        """
        return math.inf

    def last_meeting(self, played: int) -> int | None:
        """Where the schedule is cut after the run, if it is. `played` is the last with results."""
        return None

    def status(self) -> tuple[float, str] | None:
        """How far it is, from 0 to 1 and in words, if the count of series does not say."""
        return None


class Budget(Course):
    """Begins a pass only if it looks like finishing, so that all bots have played alike."""

    def __init__(self, seconds: float, spent: float, pass_size: int) -> None:
        self.deadline = monotonic() + seconds - spent
        self._seconds = seconds
        self._pass_size = pass_size

    def horizon(self, done: int, begun: int, rate: float | None) -> float:
        if rate is None:
            return self._end_of_pass(done + 1)
        reachable = done + rate * (self.deadline - monotonic())
        return max(reachable - reachable % self._pass_size, self._end_of_pass(begun))

    def last_meeting(self, played: int) -> int:
        return self._end_of_pass(played)

    def status(self) -> tuple[float, str]:
        left = max(self.deadline - monotonic(), 0.0)
        return 1 - left / self._seconds, f"at most {duration_text(max(left, 2))} left"

    def _end_of_pass(self, meeting: int) -> int:
        return max(math.ceil(meeting / self._pass_size), 1) * self._pass_size
