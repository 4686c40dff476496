"""A process for slow work, which in the server's own would hold up every page."""

from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import TypeVar

from arena.contest import Home
from arena.contest.capacity import give_way
from arena.server.children import SPAWN, follow_parent

T = TypeVar("T")
HomeRef = tuple[Path, str]
"""A home's folder and database URL, for another process, which cannot be handed an open home."""


class SideProcess:
    """It does one task at a time. It starts with the first, and again if it has died."""

    def __init__(self) -> None:
        self._pool = _new_pool()

    def submit(self, task: Callable[[], T]) -> Future[T]:
        try:
            return self._pool.submit(task)
        except BrokenProcessPool:
            self._pool = _new_pool()
            return self._pool.submit(task)

    def close(self) -> None:
        """It waits for the task in hand: otherwise Python may trip over the pool as it exits."""
        self._pool.shutdown(cancel_futures=True)


def ref_of(home: Home) -> HomeRef:
    return home.path, home.database_url


@cache
def home_at(ref: HomeRef) -> Home:
    return Home(*ref)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, mp_context=SPAWN, initializer=_begin)


def _begin() -> None:
    follow_parent()
    give_way()
