"""One of Dask's workers, as the coordinator sees it."""

import asyncio
import contextlib
import pickle
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, NoReturn, ParamSpec, TypeVar, cast

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError

from arena.contest.cluster import worker_tasks
from arena.contest.cluster.address import PATIENCE_SECONDS, is_exposed
from arena.contest.cluster.file_transfer import batches_of
from arena.contest.cluster.release import release
from arena.contest.cluster.worker_tasks import Offer, Order
from arena.referee.capacity import jobs_that_fit
from arena.referee.job import Job, JobResult

P = ParamSpec("P")
T = TypeVar("T")

_PULSE_SECONDS = 1.0


class GoneError(Exception):
    """The worker has died, frozen or left. It may come back."""


class UnfitError(Exception):
    """The worker cannot play this tournament."""


class Machine:
    def __init__(self, client: Client, address: str, threads: int) -> None:
        self.address = address
        self.slots = threads
        self.memory_for_job: int | None = None
        self.series_in_flight = 0.0
        self._client = client
        self._run = secrets.token_hex(8)

    async def prepare(self, any_job: Job) -> Offer:
        """See that the worker is fit, and that it has every bot, built."""
        if is_exposed(self.address):
            raise UnfitError("It is not on loopback, and does not use TLS.")
        await self._ask_aside(worker_tasks.require_release, release())
        order = Order.of(any_job)
        offer = await self._ask_aside(worker_tasks.offer, order)
        self.slots = jobs_that_fit(self.slots, offer.memory, any_job.rules, any_job.limits)
        self.memory_for_job = offer.memory // self.slots
        for folder in {program.folder for program in any_job.programs.values()}:
            if folder.name in offer.lacks:
                for batch in batches_of(folder):
                    await self._ask_aside(worker_tasks.receive, folder.name, batch)
                await self._ask_aside(worker_tasks.keep, folder.name)
        await self._ask(worker_tasks.build_all, order)
        return offer

    async def play(self, job: Job) -> JobResult:
        return await self._ask(worker_tasks.play, Order.of(job), self._run)

    async def watch(self) -> NoReturn:
        """Follow the worker's progress, until it is gone."""
        while True:
            await asyncio.sleep(_PULSE_SECONDS)
            try:
                self.series_in_flight = await self._interrupt(
                    worker_tasks.series_in_flight, self._run
                )
            except Exception as error:
                raise GoneError from error

    async def turn_away(self, reason: str) -> None:
        with contextlib.suppress(Exception):  # it may have no arena to hear it with
            await self._interrupt(worker_tasks.hear_refusal, reason)

    async def _ask(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As a task, which waits for one of the worker's threads."""
        key = f"{task.__name__}-{secrets.token_hex(16)}"

        async def send(call: bytes) -> object:
            task = self._client.submit(
                pickle.loads, call, key=key, workers=[self.address], pure=False
            )
            try:
                return await task
            finally:
                task.release()

        return await _attempt(send, partial(task, *args, **kwargs))

    async def _ask_aside(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """On a thread of its own, or each small task would wait for another run's whole job."""

        async def send(call: bytes) -> object:
            run = self._client.run(asyncio.to_thread, pickle.loads, call, workers=[self.address])
            return (await run)[self.address]

        return await _attempt(send, partial(task, *args, **kwargs))

    async def _interrupt(self, task: Callable[[str], T], argument: str) -> T:
        """At once, however busy the worker's threads are."""
        answers = self._client.run(task, argument, workers=[self.address])
        return cast(T, (await asyncio.wait_for(answers, PATIENCE_SECONDS))[self.address])


async def _attempt(send: Callable[[bytes], Awaitable[object]], task: Callable[[], T]) -> T:
    try:
        answer = await send(pickle.dumps(_Call(worker_tasks.attempt, task)))
    except (OSError, CancelledError, ClosedClientError, KilledWorker) as error:
        raise GoneError from error
    except Exception as error:
        raise UnfitError(f"Does it have release {release()}? It says {error!r}.") from error
    if isinstance(answer, str):
        raise UnfitError(answer)
    return cast(T, answer)


class _Call:
    """Is made by being unpickled, so that a scheduler passes it on without needing the arena."""

    def __init__(self, function: Callable[..., object], *args: object) -> None:
        self._call = function, args

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call
