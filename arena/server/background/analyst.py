"""Runs analyses for the site, within the share of a core that the contest's terms give them."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from arena.hosting.access import OverLimitError
from arena.server.background.side_process import SideProcess

T = TypeVar("T")
PERIOD_SECONDS = 600
"""The share holds for any stretch of this length, but for the one task that passes it."""
MOST_FOR_ONE = 1 / 4
"""One entry may use this part of the share."""


class _Spent(NamedTuple):
    until: float
    """It counts against the share until this moment."""
    who: str
    seconds: float


class Analyst:
    """An Analyst does one task at a time in a process of its own, and counts its processor time."""

    def __init__(self) -> None:
        self._process = SideProcess()
        self._turn = asyncio.Lock()
        self._spent: deque[_Spent] = deque()

    async def run(self, task: Callable[[], T], who: str, percent: float) -> T:
        """Return the task's result, or raise `OverLimitError` if `percent` of a core is used up."""
        async with self._turn:
            self._require_time(who, PERIOD_SECONDS * percent / 100)
            result, seconds = await self._process.run(partial(_timed, task))
            self._spent.append(_Spent(time.monotonic() + PERIOD_SECONDS, who, seconds))
            return result

    def close(self) -> None:
        self._process.close()

    def _require_time(self, who: str, allowed: float) -> None:
        now = time.monotonic()
        while self._spent and self._spent[0].until <= now:
            self._spent.popleft()
        own = [it for it in self._spent if it.who == who]
        for whose, spent, left in (
            ("Your entry has used its", own, allowed * MOST_FOR_ONE),
            ("The server has used all its", self._spent, allowed),
        ):
            for it in reversed(spent):
                if (left := left - it.seconds) <= 0:
                    raise OverLimitError(
                        f"{whose} time for analysis. Try again in {math.ceil(it.until - now)} s,"
                        " or run `arena replay --chances` on your own machine."
                    )


def _timed(task: Callable[[], T]) -> tuple[T, float]:
    begun = time.process_time()
    return task(), time.process_time() - begun
