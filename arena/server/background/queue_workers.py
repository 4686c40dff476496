"""Runs two processes behind a server: one judges uploads, one plays tournaments and the ladder.

All that they have to do is in the database, so either can be killed and started again.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from arena.contest import ArenaError, Home
from arena.contest.capacity import leave_a_core
from arena.hosting.queues.play_queue import PlayQueue
from arena.hosting.queues.upload_queue import JUDGES, judge_next
from arena.server.background.side_process import SPAWN, prepare_child

_IDLE_SECONDS = 0.5
_RETRY_SECONDS = 10.0


@contextmanager
def queue_workers(home: Home, workers: int | None) -> Iterator[None]:
    """Run both processes until the block ends, and restart any that dies."""
    stopping = threading.Event()
    keepers = [
        threading.Thread(target=_keep_running, args=(duty, stopping))
        for duty in (partial(_judge, home), partial(_play, home, workers))
    ]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_running(duty: Callable[[], None], stopping: threading.Event) -> None:
    while not stopping.is_set():
        process = SPAWN.Process(target=duty)
        process.start()
        while process.is_alive() and not stopping.wait(_IDLE_SECONDS):
            pass
        process.kill()
        process.join()
        stopping.wait(1)


def _judge(home: Home) -> None:
    prepare_child()
    step = partial(judge_next, home, {})
    judges = [threading.Thread(target=_repeat, args=(step,)) for _ in range(JUDGES)]
    for judge in judges:
        judge.start()
    while all(judge.is_alive() for judge in judges):
        time.sleep(_IDLE_SECONDS)
    os._exit(1)  # one has failed, and all are started again


def _play(home: Home, workers: int | None) -> None:
    prepare_child()
    if workers is None:
        leave_a_core()  # for the pages and the trials
    _repeat(PlayQueue(home, workers).play_next)


def _repeat(step: Callable[[], bool]) -> None:
    while True:
        try:
            if not step():
                time.sleep(_IDLE_SECONDS)
        except (ArenaError, OSError) as error:
            logging.getLogger(__name__).warning("Will try again: %s", error)
            time.sleep(_RETRY_SECONDS)
