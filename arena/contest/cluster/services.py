"""Runs the two kinds of process that make a cluster, each until it is stopped."""

import asyncio
import errno
import os
from collections.abc import Callable
from typing import NoReturn

import dask.config
from distributed import Scheduler, Worker

from arena import compiled
from arena.contest.capacity import workers_that_fit
from arena.contest.cluster.address import PATIENCE_SECONDS, Address
from arena.contest.cluster.release import release
from arena.contest.cluster.worker_tasks import HOME_KEY
from arena.contest.configuration import default_settings, host_of
from arena.errors import ArenaError
from arena.hosts import bracketed, is_loopback
from arena.store.home import Home
from arena.text import counted

# Dask always serves HTTP, by default to everyone. Here it has no pages, and stays on loopback.
_NO_PAGES = {"distributed.scheduler.http.routes": (), "distributed.worker.http.routes": ()}
_PAGES_ADDRESS = "127.0.0.1:0"
_RETRY_SECONDS = 1.0


def run_scheduler(address: Address, say: Callable[[str], None]) -> None:
    async def serve() -> None:
        try:
            scheduler = await Scheduler(
                protocol=address.scheme,
                host=bracketed(address.host),
                port=address.port,
                security=address.security,
                dashboard=False,
                dashboard_address=_PAGES_ADDRESS,
            )
        except RuntimeError as error:
            raise _cannot_listen(str(address), error) from None
        async with scheduler:
            say(f"The scheduler listens at {scheduler.address}")
            await scheduler.finished()

    with dask.config.set(_NO_PAGES):
        asyncio.run(serve())


def run_worker(
    home: Home, address: Address, slots: int | None, port: int, say: Callable[[str], None]
) -> NoReturn:
    """Run a worker that keeps bots in `home`, plays `slots` jobs at once and listens on `port`."""
    slots = slots or workers_that_fit(default_settings(home))
    host_of(home)  # so that what is wrong with this machine is said at once
    say(f"Release {release()}, {counted(slots, 'job')} at once.")
    say(f"The engine is {compiled.described()}.")

    async def serve() -> NoReturn:
        while True:
            if not await address.answers(_RETRY_SECONDS, "worker"):
                say(f"Waiting for the scheduler at {address}")
                while not await address.answers(_RETRY_SECONDS, "worker"):
                    await asyncio.sleep(_RETRY_SECONDS)
            if worker := await _join(address, slots, port):
                async with worker:
                    say(f"Joined {address} as {worker.address}")
                    await worker.finished()
            await asyncio.sleep(_RETRY_SECONDS)

    with dask.config.set({**_NO_PAGES, HOME_KEY: home}):
        asyncio.run(serve())


async def _join(address: Address, slots: int, port: int) -> Worker | None:
    try:
        return await Worker(
            str(address),
            host="127.0.0.1" if is_loopback(address.host) else None,
            port=port,
            security=address.security,
            nthreads=slots,
            memory_limit=0,  # the bots' memory is limited by the referee
            death_timeout=PATIENCE_SECONDS,
            dashboard_address=_PAGES_ADDRESS,
        )
    except (RuntimeError, TimeoutError) as error:
        if getattr(error.__cause__, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            raise _cannot_listen(f"port {port}", error) from None
        return None  # the scheduler went again


def _cannot_listen(where: str, error: Exception) -> ArenaError:
    cause = error.__cause__ or error
    number = getattr(cause, "errno", None)
    why = os.strerror(number) if number and number > 0 else cause
    return ArenaError(f"Cannot listen at {where}: {why}.")
