"""Says whether a rotation has the time for one more table, going by what its bots have taken.

A table that is opened is played out, so this is the only place where a job's length is decided.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from time import perf_counter

from arena.durak import Rules
from arena.referee.job import Effort

_REQUEST_SECONDS = 0.001
"""The most that a request costs, apart from the time of its turns."""
_FULL_REQUEST = 32
"""With this many turns, a request's own cost is small beside theirs."""


def play_in(seconds: float, turns: int, max_tables: int) -> float:
    """Return how many of a request's seconds count as play, from which later play is foretold.

    Most of a quick request for a few turns is a cost that more tables would share. If it counted,
    a quick bot would seem too slow to be given them. So it goes with the time of starting bots.
    """
    if turns < _FULL_REQUEST <= max_tables and seconds < 3 * _REQUEST_SECONDS:
        return max(seconds - _REQUEST_SECONDS, seconds / 10)
    return seconds


class Allowance(ABC):
    """An allowance lets tables open for as long as their expected play fits in `seconds`."""

    def __init__(self, seconds: float, rules: Rules, efforts: Mapping[int, Effort]) -> None:
        self.seconds = seconds
        self._rules = rules
        self._efforts = efforts
        self._opened: Counter[int] = Counter()
        self._finished: Counter[int] = Counter()
        self._spent_before = self._spent()
        self._left = 0.0

    def review(self) -> None:
        """Work out the time that is left, by the latest efforts."""
        self._left = self.seconds - self._charged()

    def has_earned_a_table(self, entrant: int) -> bool:
        """Return whether a bot may sit at one more table.

        Each round that it finishes earns it one, in case its speed so far was a fluke.
        """
        return self._opened[entrant] - self._finished[entrant] <= self._efforts[entrant].rounds

    def take(self, lineup: tuple[int, ...]) -> bool:
        """Charge for one more table and return True, unless it does not fit.

        A bot that has not been measured takes all that is left, until it has finished a round.
        """
        tables = dict.fromkeys(lineup, 1)
        if not self._admits(self._expected(tables, unmeasured=0.0)):
            return False
        self._opened.update(lineup)
        self._left -= self._expected(tables)
        return True

    def finish(self, lineup: tuple[int, ...]) -> None:
        """Take note that a table has finished."""
        self._finished.update(lineup)

    @abstractmethod
    def _charged(self) -> float:
        """Return the seconds that the tables so far count for."""

    @abstractmethod
    def _admits(self, seconds: float) -> bool:
        """Return whether a table that is expected to take `seconds` may open."""

    def _expected(self, tables: Mapping[int, int], unmeasured: float = math.inf) -> float:
        total = 0.0
        for entrant, count in tables.items():
            seconds = self._efforts[entrant].seconds_per_series(self._rules)
            total += count * (unmeasured if seconds is None else seconds)
        return total

    def _spent(self) -> float:
        return sum(effort.seconds for effort in self._efforts.values())


class FirstRotation(Allowance):
    """The first rotation opens at least one table. Those that do not fit stay unopened.

    Its time grows from `seconds` to at most `longest`, so as to stay twice that of its overheads:
    bots that were costly to start should not be stopped soon.
    """

    def __init__(
        self, seconds: float, longest: float, rules: Rules, efforts: Mapping[int, Effort]
    ) -> None:
        super().__init__(seconds, rules, efforts)
        self._longest, self._begun_at = longest, perf_counter()

    def review(self) -> None:
        overheads = perf_counter() - self._begun_at - (self._spent() - self._spent_before)
        self.seconds = max(self.seconds, min(2 * overheads, self._longest))
        super().review()

    def _charged(self) -> float:
        return max(self._expected(self._opened), self._spent() - self._spent_before)

    def _admits(self, seconds: float) -> bool:
        # Nothing is stored before a table of the last rotation ends, so room is kept for one more.
        return not self._opened or 2 * seconds < self._left


class LastRotation(Allowance):
    """The last rotation opens every table in the end, but only a few at first.

    Each table that finishes has its whole meeting stored, which makes room for as much play.
    """

    def _charged(self) -> float:
        return self._expected(self._opened) - self._rules.players * self._expected(self._finished)

    def _admits(self, seconds: float) -> bool:
        return self._opened == self._finished or seconds < self._left
