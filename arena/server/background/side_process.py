"""Runs slow work in another process, since in the server's own it would hold up every page."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from typing import TypeVar

from arena.contest.capacity import lower_priority
from arena.contest.values import Home, SandboxedHome

SPAWN = multiprocessing.get_context("spawn")
T = TypeVar("T")


def prepare_child() -> None:
    """Set up a spawned child's logging, and make it end with its parent and not on Ctrl-C."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def leave_with_it() -> None:
        parent.join()
        os._exit(0)

    logging.basicConfig(format="%(message)s")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_it, daemon=True).start()


@cache
def _reopened(kind: type[Home], path: Path, database_url: str) -> Home:
    return kind(path, database_url)


# An open home cannot cross to another process, so each process opens it again, once.
for _kind in (Home, SandboxedHome):
    ForkingPickler.register(_kind, lambda it: (_reopened, (type(it), it.path, it.database_url)))


class SideProcess:
    """A SideProcess does one task at a time. It starts with the first, and again if it dies."""

    def __init__(self) -> None:
        self._pool = _new_pool()

    def submit(self, task: Callable[[], T]) -> Future[T]:
        try:
            return self._pool.submit(task)
        except BrokenProcessPool:
            self._pool = _new_pool()
            return self._pool.submit(task)

    async def run(self, task: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.submit(task))

    def close(self) -> None:
        """Wait for the task in hand and stop, or Python may trip over the pool as it exits."""
        self._pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, mp_context=SPAWN, initializer=_begin)


def _begin() -> None:
    prepare_child()
    lower_priority()
