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
_LONGEST_TICK = 0.25


def longest_wait(limit: float) -> float:
    """Return how long to wait for a bot that cannot get its time before blaming the machine."""
    return 20 * limit + 5


async def in_time(
    awaited: Collection[asyncio.Future[Any]], limit: float, measure: Callable[[], Usage]
) -> bool:
    """Return whether one of `awaited` is done before the bot has had `limit` seconds."""
    return await _any_done(awaited, GRACE_SECONDS) or await _run_clock(awaited, limit, measure)


async def on_the_clock(
    message: Awaitable[T], exited: asyncio.Future[None], limit: float, measure: Callable[[], Usage]
) -> T | None:
    """Return a bot's message, or None if the bot exits or has had `limit` seconds first.

    Unlike `in_time` it makes no task until the grace is over, which saves a tenth of a round trip.
    """
    counting: list[asyncio.Task[bool]] = []

    async def count() -> bool:
        try:
            return await _run_clock([exited], limit, measure)
        finally:
            if counting:
                timeout.reschedule(0)

    try:
        async with asyncio.timeout(None) as timeout:
            grace = asyncio.get_running_loop().call_later(
                GRACE_SECONDS, lambda: counting.append(asyncio.create_task(count()))
            )
            return await message
    except TimeoutError:
        counting[0].result()  # it raises a host fault
        return None
    finally:
        grace.cancel()
        while counting:
            counting.pop().cancel()


async def _run_clock(
    awaited: Collection[asyncio.Future[Any]], limit: float, measure: Callable[[], Usage]
) -> bool:
    start, before = perf_counter(), measure()
    used = waited = 0.0
    while used < limit:
        tick = min(max((limit - used) / 3, limit / 10), limit - used + 0.001, _LONGEST_TICK)
        if await _any_done(awaited, tick):
            return True
        now = measure()
        computed = max(now.cpu_seconds - before.cpu_seconds, 0.0)
        # A reply that waits for one of our own threads is not late.
        could_run = any(map(runnable_threads, (*now.pids, os.getpid())))
        # The time of short-lived children escapes the count, so starting them is never waiting.
        kept_waiting = could_run and now.pids == before.pids
        # Counting the tick as planned, and not as it was, leaves our own pauses out.
        used += computed if kept_waiting else max(computed, tick)
        used = min(used, perf_counter() - start)
        before, waited = now, waited + tick
        if used < limit and waited > longest_wait(limit):
            raise HostFaultError("the machine is too busy to give a bot its time")
    return False


async def _any_done(awaited: Collection[asyncio.Future[Any]], timeout: float) -> bool:
    done, _ = await asyncio.wait(awaited, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)
