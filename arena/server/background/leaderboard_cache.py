"""Keeps the slow figures, and renews them in another process so that no page waits for that."""

import logging
import math
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from starlette.concurrency import run_in_threadpool

from arena.contest import Home, Report
from arena.errors import DatabaseError
from arena.hosting.public import board, rating_history, viewing
from arena.server.background.side_process import HomeRef, SideProcess, home_at

LEAST_AGE_SECONDS = 1.0
REST = 4
"""A figure is renewed no sooner than this many times as long as it took, so that play goes on."""
MAX_REPORTS = 32

T = TypeVar("T")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Figure(Generic[T]):
    value: T
    drawn: dict[str, str] = field(default_factory=dict)
    """What pages have rendered from it, which holds for as long as it does."""


@dataclass
class _Kept:
    figure: Figure[Any] | None = None
    stamp: object = None
    due: float = 0.0
    """When it may be renewed: never, while that is under way."""
    renewed: Future[None] = field(default_factory=Future)


class LeaderboardCache:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._kept: dict[str | None, _Kept] = {}
        self._process = SideProcess()

    def board(self) -> board.Board:
        found: board.Board = self._wait_for(None).value
        return found

    def report(self, tournament: str) -> Report:
        found: Report = self._wait_for(tournament).value
        return found

    async def latest(self, tournament: str | None) -> Figure[Any]:
        """A tournament's report, or with None the board. It takes a thread only to wait."""
        with self._lock:
            at_hand = self._look(tournament).figure if tournament in self._kept else None
        return at_hand or await run_in_threadpool(self._wait_for, tournament)

    def _wait_for(self, tournament: str | None) -> Figure[Any]:
        if tournament is not None and tournament not in self._kept:
            tournament = viewing.visible_name(self._home, tournament)
        kept = self._look(tournament)
        if kept.figure is None:
            kept.renewed.result()
        assert kept.figure is not None
        return kept.figure

    def forget(self) -> None:
        """After an act that must show at once. The next readers wait for new figures."""
        with self._lock:
            self._kept.clear()

    def close(self) -> None:
        self._process.close()

    def _look(self, tournament: str | None) -> _Kept:
        with self._lock:
            kept = self._kept[tournament] = self._kept.pop(tournament, _Kept())
            for name in [name for name in self._kept if name is not None][:-MAX_REPORTS]:
                del self._kept[name]
            if monotonic() >= kept.due:
                self._renew(kept, tournament)
        return kept

    def _renew(self, kept: _Kept, tournament: str | None) -> None:
        task = partial(_work_out, HomeRef.of(self._home), tournament, kept.stamp)
        work = self._process.submit(task)
        renewed: Future[None] = Future()
        kept.renewed, kept.due = renewed, math.inf

        def keep(_: object) -> None:
            try:
                kept.stamp, value, seconds = work.result()
                kept.figure = Figure(value) if value else kept.figure
                kept.due = monotonic() + max(LEAST_AGE_SECONDS, REST * seconds)
                renewed.set_result(None)
            except BaseException as error:
                if isinstance(error, DatabaseError):
                    _log.error("%s", error)
                elif not work.cancelled():
                    _log.error("The rankings could not be refreshed.", exc_info=error)
                kept.due = monotonic() + LEAST_AGE_SECONDS
                renewed.set_exception(error)

        work.add_done_callback(keep)


def _work_out(ref: HomeRef, tournament: str | None, known: object) -> tuple[object, Any, float]:
    """The stamp, the figure unless the stamp is the known one, and the seconds that it took."""
    home, begun = home_at(ref), monotonic()
    stamp = board.stamp(home, tournament)
    if stamp == known:
        return stamp, None, 0.0
    if tournament is not None:
        return stamp, board.public_report(home, tournament), monotonic() - begun
    current = board.board(home)
    history = rating_history.record_ratings(home, current.standings)
    return stamp, current.with_history(history), monotonic() - begun
