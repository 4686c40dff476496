"""Caches the board and the reports, and refreshes them in a side process."""

import logging
import math
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from starlette.concurrency import run_in_threadpool

from arena.contest import Home
from arena.errors import DatabaseError
from arena.hosting.access import NotFoundError
from arena.hosting.public import board, tournaments, viewing
from arena.hosting.public.history import record_ratings
from arena.hosting.public.stamps import Stamp, change_stamp
from arena.server.background.side_process import SideProcess

LEAST_AGE_SECONDS = 1.0
REST_FACTOR = 4
"""A value rests this many times as long as it took to compute, so that play goes on."""
PLAY_AGE_SECONDS = 10.0
"""New results come twice a second, so they renew a value only once it is this old."""
PATIENCE_SECONDS = 2.0
"""The first reader after a pause waits this long for a refresh, as the value may be hours old."""
MAX_REPORTS = 32

T = TypeVar("T")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cached(Generic[T]):
    value: T
    rendered: dict[str, str] = field(default_factory=dict)
    """This holds the pages rendered from the value, which last as long as it does."""


@dataclass
class _Refreshing:
    """A _Refreshing holds the latest value of the board or a report, and when to renew it."""

    cached: Cached[Any] | None = None
    stamp: Stamp | None = None
    computed_at: float = -math.inf
    due: float = 0.0
    """It may be refreshed from this time on, which is never while a refresh is under way."""
    refreshed: Future[None] = field(default_factory=Future)


class LeaderboardCache:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._kept: dict[str | None, _Refreshing] = {}
        self._process = SideProcess()
        self._listing: Cached[tournaments.Listing] | None = None
        self._listing_due = 0.0

    async def listing(self) -> Cached[tournaments.Listing]:
        """Return how far the tournaments are now, without waiting for any ratings.

        The reader who finds it too old waits for a new one, and others have the old meanwhile.
        """
        cached, begun = self._listing, monotonic()
        if cached is None or begun >= self._listing_due:
            self._listing_due = math.inf
            try:
                listed = await run_in_threadpool(tournaments.listing, self._home)
                cached = self._listing = Cached(listed)
            except DatabaseError as error:
                if cached is None:
                    raise
                _log.error("%s", error)
            finally:
                self._listing_due = _due_after(monotonic() - begun)
        return cached

    async def latest(self, tournament: str | None) -> Cached[Any]:
        """Return a tournament's report, or with None the board. It takes a thread only to wait."""
        with self._lock:
            is_fresh = tournament in self._kept and monotonic() < self._kept[tournament].due
            at_hand = self._touch(tournament).cached if is_fresh else None
        return at_hand or await run_in_threadpool(self.wait_for, tournament)

    def wait_for(self, tournament: str | None) -> Cached[Any]:
        """Return what `latest` does, in a thread that may wait.

        Every reader waits for the first value. While readers keep coming, none waits again.
        """
        if tournament is not None and tournament not in self._kept:
            tournament = viewing.visible_name(self._home, tournament)
        with self._lock:
            kept = self._touch(tournament)
            overdue = monotonic() - kept.due
            if overdue >= 0:
                self._refresh(kept, tournament)
            refreshed = kept.refreshed
        if overdue >= LEAST_AGE_SECONDS:
            wait([refreshed], PATIENCE_SECONDS)
        if kept.cached is None:
            refreshed.result()
        assert kept.cached is not None
        return kept.cached

    def clear(self) -> None:
        """Drop everything after an act that must show at once. The next readers wait."""
        with self._lock:
            self._kept.clear()
            self._listing = None

    def close(self) -> None:
        self._process.close()

    def _touch(self, tournament: str | None) -> _Refreshing:
        with self._lock:
            kept = self._kept[tournament] = self._kept.pop(tournament, _Refreshing())
            for name in [name for name in self._kept if name is not None][:-MAX_REPORTS]:
                del self._kept[name]
        return kept

    def _refresh(self, kept: _Refreshing, tournament: str | None) -> None:
        is_young = monotonic() - kept.computed_at < PLAY_AGE_SECONDS
        work = self._process.submit(partial(_compute, self._home, tournament, kept.stamp, is_young))
        refreshed: Future[None] = Future()
        kept.refreshed, kept.due = refreshed, math.inf

        def keep(_: object) -> None:
            try:
                kept.stamp, value, seconds = work.result()
                if value:
                    kept.cached, kept.computed_at = Cached(value), monotonic()
                kept.due = _due_after(seconds)
                refreshed.set_result(None)
            except BaseException as error:
                if isinstance(error, NotFoundError):  # it has been cancelled
                    kept.stamp = kept.cached = None
                elif isinstance(error, DatabaseError):
                    _log.error("%s", error)
                elif not work.cancelled():
                    _log.error("The rankings could not be refreshed.", exc_info=error)
                kept.due = monotonic() + LEAST_AGE_SECONDS
                refreshed.set_exception(error)

        work.add_done_callback(keep)


def _due_after(seconds_of_work: float) -> float:
    return monotonic() + max(LEAST_AGE_SECONDS, REST_FACTOR * seconds_of_work)


def _compute(
    home: Home, tournament: str | None, known: Stamp | None, is_young: bool
) -> tuple[Stamp, Any, float]:
    """Return the stamp, the value unless the `known` one will do, and the seconds that it took.

    A new board's ratings go into the history here, so the history is what the site showed.
    """
    begun = monotonic()
    stamp = change_stamp(home, tournament)
    if known and (stamp.settled == known.settled if is_young else stamp == known):
        return known, None, 0.0
    if tournament is not None:
        return stamp, tournaments.public_report(home, tournament), monotonic() - begun
    current = board.board(home)
    history = record_ratings(home, current.standings, current.terms.settings.rules)
    return stamp, current.with_history(history), monotonic() - begun
