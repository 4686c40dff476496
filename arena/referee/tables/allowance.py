"""Says whether a rotation has the time for one more table, going by what its bots have taken.

A table that is opened is played out, so this is the only place where a job's length is decided.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping

from arena.durak import Rules
from arena.referee.job import Effort

TABLES_FOR_A_SERIES = 8
"""Each series that a bot finishes earns it so many more tables at once, in case it was a fluke."""


class Allowance(ABC):
    """An allowance lets tables open for as long as their expected play fits in `seconds`."""

    def __init__(self, seconds: float, rules: Rules, efforts: Mapping[int, Effort]) -> None:
        self._seconds = seconds
        self._rules = rules
        self._efforts = efforts
        self._opened: Counter[int] = Counter()
        self._finished: Counter[int] = Counter()
        self._spent_before = self._spent()
        self._left = 0.0

    def review(self) -> None:
        """Work out the time that is left, by the latest efforts."""
        self._left = self._seconds - self._charged()

    def has_earned_a_table(self, entrant: int) -> bool:
        """Return whether a bot has finished enough series to sit at one more table."""
        sits_at = self._opened[entrant] - self._finished[entrant]
        return sits_at <= TABLES_FOR_A_SERIES * self._efforts[entrant].series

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
        """Return whether a table of so many seconds may open."""

    def _expected(self, tables: Mapping[int, int], unmeasured: float = math.inf) -> float:
        total = 0.0
        for entrant, count in tables.items():
            seconds = self._efforts[entrant].seconds_per_series(self._rules)
            total += count * (unmeasured if seconds is None else seconds)
        return total

    def _spent(self) -> float:
        return sum(effort.seconds for effort in self._efforts.values())


class FirstRotation(Allowance):
    """The first rotation opens at least one table. Those that do not fit stay unopened."""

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
