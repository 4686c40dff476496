"""Runs jobs on a cluster. Dask is asynchronous, so it gets a thread of its own."""

import asyncio
import contextlib
import logging
import threading
import warnings
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from time import monotonic
from typing import NoReturn

from distributed import Client
from distributed.versions import VersionMismatchWarning

from arena.contest.cluster.address import FIRST_CONTACT_SECONDS, PATIENCE_SECONDS, Address
from arena.contest.cluster.worker_set import Ticket, WorkerSet
from arena.errors import ArenaError
from arena.referee.capacity import memory_for_table
from arena.referee.job import Job, Setup
from arena.referee.results import JobResult, Listener
from arena.units import duration_text

ABSENCE_SECONDS = 120.0
"""How long a run waits for its scheduler to come back."""
_POLL_SECONDS = 0.5
_CLOSING_SECONDS = 2.0


class Cluster:
    """A cluster is an `Executor` that gives a job to another worker if its own goes."""

    def __init__(
        self, address: Address, setup: Setup, most_slots: int, on_confinement: Callable[[str], None]
    ) -> None:
        # Workers are held to the arena's release, which matters more than NumPy's.
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        logging.getLogger("distributed.client").addFilter(_is_news)
        self._address = address
        self._most_slots = most_slots
        self._one_table = memory_for_table(setup.rules, setup.limits)
        self._workers = WorkerSet(setup, on_confinement)
        self._has_polled = threading.Event()
        self._heard_at = monotonic()
        self._loop = asyncio.new_event_loop()
        self._main = self._loop.create_task(self._coordinate())
        self._thread = threading.Thread(target=self._run, name="cluster", daemon=True)
        self._thread.start()
        self._has_polled.wait(FIRST_CONTACT_SECONDS)  # so that the first jobs are cut to size

    @property
    def slots(self) -> int:
        """Return the workers' slots, or one, so that a job awaits the first worker."""
        slots = sum(each.slots for each in self._workers.machines.values())
        return max(1, min(slots, self._most_slots))

    @property
    def memory_for_job(self) -> int:
        known = (each.memory_for_job for each in self._workers.machines.values())
        return min(filter(None, known), default=self._one_table)

    def submit(self, job: Job, listener: Listener | None = None) -> Future[JobResult]:
        ticket = Ticket(job, listener)
        self._loop.call_soon_threadsafe(self._workers.waiting.put_nowait, ticket)
        return ticket.result

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._main.cancel)
        self._thread.join(2 * _CLOSING_SECONDS)
        self._workers.close()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._main]))

    async def _coordinate(self) -> NoReturn:
        try:
            while monotonic() - self._heard_at < ABSENCE_SECONDS:
                with contextlib.suppress(_AbsentError):
                    async with self._connected() as client:
                        await self._follow(client)
                warnings.warn(f"The scheduler at {self._address} is gone. Waiting.", stacklevel=1)
                await asyncio.sleep(_POLL_SECONDS)
            gone_for = duration_text(ABSENCE_SECONDS)
            raise ArenaError(f"The scheduler at {self._address} has been gone for {gone_for}.")
        except Exception as error:
            while True:
                (await self._workers.waiting.get()).result.set_exception(error)

    @contextlib.asynccontextmanager
    async def _connected(self) -> AsyncIterator[Client]:
        client = Client(
            str(self._address),
            security=self._address.security,
            asynchronous=True,
            set_as_default=False,
            direct_to_workers=False,
        )
        try:
            async with _answering():
                await client
            yield client
        finally:
            try:
                await self._workers.dismiss()
            finally:
                with contextlib.suppress(Exception):
                    async with asyncio.timeout(_CLOSING_SECONDS):
                        await client.close()

    async def _follow(self, client: Client) -> NoReturn:
        while True:
            async with _answering():
                workers = (await client.scheduler.identity(n_workers=-1))["workers"]
            self._heard_at = monotonic()
            await self._workers.update(client, {at: it["nthreads"] for at, it in workers.items()})
            self._has_polled.set()
            if not workers:
                hint = f"The cluster has no workers. Waiting for: arena worker {self._address}"
                warnings.warn(hint, stacklevel=1)
            await asyncio.sleep(_POLL_SECONDS)


def _is_news(record: logging.LogRecord) -> bool:
    """Dask logs a traceback when a client is closed while it looks for its scheduler."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


class _AbsentError(Exception):
    pass


@contextlib.asynccontextmanager
async def _answering() -> AsyncIterator[None]:
    """Dask has many ways to say that a scheduler has gone, and one is to say nothing."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            yield
    except Exception as error:
        raise _AbsentError from error
