"""Keeps a time limit that counts only the bot's own time.

The clock runs while the bot computes or sleeps. It stands while the bot is kept waiting for a
core, and while the arena or the whole machine is paused.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from time import perf_counter
from typing import Any, TypeVar

from arena.referee.blame import HostFaultError
from arena.referee.system.usage import Usage, runnable_threads

T = TypeVar("T")

GRACE_SECONDS = 0.01
"""Allowed for the messages to travel. Most replies come within it, and nothing is measured."""


class Stopwatch:
    """A Stopwatch adds up a bot's own time in one wait, from the end of the grace, tick by tick."""

    longest_tick = 0.25
    seconds = 0.0

    def start(self, usage: Usage) -> None:
        self._began = self._ticked = perf_counter()
        self._usage = usage

    def tick(self, usage: Usage, planned: float) -> None:
        # The time of short-lived children escapes the count, so starting them is never waiting.
        self._kept_waiting = _could_run(usage) and usage.pids == self._usage.pids
        # Counting the tick as planned, and not as it was, leaves our own pauses out.
        self._count(usage, planned)

    def _count(self, usage: Usage, passed: float) -> None:
        computed = max(usage.cpu_seconds - self._usage.cpu_seconds, 0.0)
        self._usage, self._ticked = usage, perf_counter()
        self.seconds += computed if self._kept_waiting else max(computed, passed)
        self.seconds = min(self.seconds, self._ticked - self._began)


class FineStopwatch(Stopwatch):
    """A FineStopwatch also tells how long a reply took that came in time."""

    longest_tick = 0.05
    _has_started = False

    def start(self, usage: Usage) -> None:
        super().start(usage)
        self._has_started, self._kept_waiting = True, _could_run(usage)

    def stop(self, measure: Callable[[], Usage]) -> None:
        """Count the last part of a tick. The bot is idle by now, so go by how it was last seen."""
        if self._has_started:
            self._count(measure(), min(perf_counter() - self._ticked, self.longest_tick))


def _could_run(usage: Usage) -> bool:
    # A reply that waits for one of our own threads is not late.
    return any(map(runnable_threads, (*usage.pids, os.getpid())))


def longest_wait(limit: float) -> float:
    """Return how long to wait for a bot that cannot get its time before blaming the machine."""
    return 20 * limit + 5


async def in_time(
    awaited: Collection[asyncio.Future[Any]], limit: float, measure: Callable[[], Usage]
) -> bool:
    """Return whether one of `awaited` is done before the bot has had `limit` seconds."""
    if await _any_done(awaited, GRACE_SECONDS):
        return True
    return await _run_clock(awaited, limit, measure, Stopwatch())


async def on_the_clock(
    message: Awaitable[T],
    exited: asyncio.Future[None],
    limit: float,
    measure: Callable[[], Usage],
    stopwatch: FineStopwatch | None = None,
) -> T | None:
    """Return a bot's message, or None if the bot exits or has had `limit` seconds first.

    A `stopwatch` is left with the time that the bot took over its message.
    Unlike `in_time` it makes no task until the grace is over, which saves a tenth of a round trip.
    """
    counting: list[asyncio.Task[bool]] = []

    async def count() -> bool:
        try:
            return await _run_clock([exited], limit, measure, stopwatch or Stopwatch())
        finally:
            if counting:
                timeout.reschedule(0)

    try:
        async with asyncio.timeout(None) as timeout:
            grace = asyncio.get_running_loop().call_later(
                GRACE_SECONDS, lambda: counting.append(asyncio.create_task(count()))
            )
            arrived = await message
        if stopwatch:
            stopwatch.stop(measure)
        return arrived
    except TimeoutError:
        counting[0].result()  # it raises a host fault
        return None
    finally:
        grace.cancel()
        while counting:
            counting.pop().cancel()


async def _run_clock(
    awaited: Collection[asyncio.Future[Any]],
    limit: float,
    measure: Callable[[], Usage],
    stopwatch: Stopwatch,
) -> bool:
    stopwatch.start(measure())
    waited = 0.0
    while (left := limit - stopwatch.seconds) > 0:
        if waited > longest_wait(limit):
            raise HostFaultError("the machine is too busy to give a bot its time")
        tick = min(max(left / 3, limit / 10), left + 0.001, stopwatch.longest_tick)
        if await _any_done(awaited, tick):
            return True
        stopwatch.tick(measure(), tick)
        waited += tick
    return False


async def _any_done(awaited: Collection[asyncio.Future[Any]], timeout: float) -> bool:
    done, _ = await asyncio.wait(awaited, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)
