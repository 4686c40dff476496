"""Says whether a rotation has the time for one more table, going by what its bots have taken.

A table that is opened is played out, so this is the only place where a job's length is decided.
"""

import math
from collections import Counter
from collections.abc import Mapping

from arena.durak import Rules
from arena.referee.job import Effort

TABLES_FOR_A_SERIES = 8
"""Each series that a bot finishes earns it so many more tables at once, in case it was a fluke."""


class Allowance:
    """An allowance lets tables open for as long as their expected time fits in `seconds`.

    Each finished table gives its time back `refund` times over. With no refund, the tables that do
    not fit stay unopened. With one, they wait for others to finish.
    """

    def __init__(
        self, seconds: float, rules: Rules, efforts: Mapping[int, Effort], refund: int = 0
    ) -> None:
        self._seconds = seconds
        self._rules = rules
        self._efforts = efforts
        self._refund = refund
        self._opened: Counter[int] = Counter()
        self._finished: Counter[int] = Counter()
        self._begun_at = sum(effort.seconds for effort in efforts.values())
        self._left = 0.0

    def review(self) -> None:
        """Work out the time that is left, by the latest efforts."""
        charged = sum(
            (count - self._refund * self._finished[entrant]) * self._a_series(entrant, math.inf)
            for entrant, count in self._opened.items()
        )
        if not self._refund:  # what has been spent counts, whatever was expected
            spent = sum(effort.seconds for effort in self._efforts.values()) - self._begun_at
            charged = max(charged, spent)
        self._left = self._seconds - charged

    def has_earned_a_table(self, entrant: int) -> bool:
        """Return whether a bot has finished enough series to sit at one more table."""
        sits_at = self._opened[entrant] - self._finished[entrant]
        return sits_at <= TABLES_FOR_A_SERIES * self._efforts[entrant].series

    def take(self, lineup: tuple[int, ...]) -> bool:
        """Charge for one more table and return True, unless it does not fit.

        A bot that has not been measured takes all that is left, until it has finished a round.
        """
        must = self._opened == self._finished if self._refund else not self._opened
        # Nothing is stored until one table has been played again, so room is kept for that too.
        needs = sum(self._a_series(entrant, 0.0) for entrant in lineup) * (1 if self._refund else 2)
        if not must and needs >= self._left:
            return False
        self._opened.update(lineup)
        self._left -= sum(self._a_series(entrant, math.inf) for entrant in lineup)
        return True

    def finish(self, lineup: tuple[int, ...]) -> None:
        """Take note that a table has finished."""
        self._finished.update(lineup)

    def _a_series(self, entrant: int, unmeasured: float) -> float:
        seconds = self._efforts[entrant].a_series(self._rules)
        return unmeasured if seconds is None else seconds
