"""Runs slow work in another process, since in the server's own it would hold up every page."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from arena.contest import Home
from arena.contest.capacity import lower_priority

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


@dataclass(frozen=True)
class HomeRef:
    """A HomeRef names a home to another process, which cannot be handed an open one."""

    kind: type[Home]
    """This carries a `SandboxedHome`'s requirement along."""
    path: Path
    database_url: str

    @classmethod
    def of(cls, home: Home) -> "HomeRef":
        return cls(type(home), home.path, home.database_url)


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

    def close(self) -> None:
        """Wait for the task in hand and stop, or Python may trip over the pool as it exits."""
        self._pool.shutdown(cancel_futures=True)


@cache
def home_at(ref: HomeRef) -> Home:
    """Return the home that `ref` names. Each process opens it once."""
    return ref.kind(ref.path, ref.database_url)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, mp_context=SPAWN, initializer=_begin)


def _begin() -> None:
    prepare_child()
    lower_priority()
