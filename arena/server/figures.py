"""Keeps the slow figures, and renews them in another process so that no page waits for that."""

import threading
import traceback
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any

from arena.contest import Home, Report
from arena.contest.hosting import board, viewing
from arena.server.children import SPAWN, follow_parent

LEAST_AGE_SECONDS = 1.0
REST = 4
"""A figure is renewed no sooner than this many times as long as it took, so that play goes on."""
MAX_REPORTS = 32


@dataclass
class _Kept:
    value: Any = None
    stamp: object = None
    due: float = 0.0
    renewing: Future[None] | None = None


class Figures:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._kept: dict[str | None, _Kept] = {}
        self._pool = _new_pool()

    def board(self) -> board.Board:
        found: board.Board = self._get(None)
        return found

    def report(self, tournament: str) -> Report:
        name = (
            tournament if tournament in self._kept else viewing.visible_name(self._home, tournament)
        )
        found: Report = self._get(name)
        return found

    def forget(self) -> None:
        """After an act that must show at once. The next readers wait for new figures."""
        with self._lock:
            self._kept.clear()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _get(self, tournament: str | None) -> Any:
        with self._lock:
            kept = self._kept[tournament] = self._kept.pop(tournament, _Kept())
            for name in [name for name in self._kept if name is not None][:-MAX_REPORTS]:
                del self._kept[name]
            renewing = kept.renewing
            if renewing is None and monotonic() >= kept.due:
                renewing = self._renew(kept, tournament)
        if kept.value is None and renewing is not None:
            renewing.result()
        return kept.value

    def _renew(self, kept: _Kept, tournament: str | None) -> Future[None]:
        task = partial(_work_out, self._home.path, tournament, kept.stamp)
        try:
            work = self._pool.submit(task)
        except BrokenProcessPool:
            self._pool = _new_pool()
            work = self._pool.submit(task)
        renewed: Future[None] = Future()
        kept.renewing = renewed

        def keep(_: object) -> None:
            try:
                kept.stamp, value, seconds = work.result()
                kept.value = value or kept.value
                kept.due = monotonic() + max(LEAST_AGE_SECONDS, REST * seconds)
                renewed.set_result(None)
            except BaseException as error:
                if not work.cancelled():
                    traceback.print_exception(error)
                renewed.set_exception(error)
            kept.renewing = None

        work.add_done_callback(keep)
        return renewed


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, mp_context=SPAWN, initializer=follow_parent)


@cache
def _home(path: Path) -> Home:
    return Home(path)


def _work_out(path: Path, tournament: str | None, known: object) -> tuple[object, Any, float]:
    """The stamp, the figure unless the stamp is the known one, and the seconds that it took."""
    home, begun = _home(path), monotonic()
    stamp = board.stamp(home, tournament)
    if stamp == known:
        return stamp, None, 0.0
    value = board.board(home) if tournament is None else board.public_report(home, tournament)
    return stamp, value, monotonic() - begun
