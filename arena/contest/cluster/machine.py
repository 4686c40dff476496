"""Speaks to one of Dask's workers for the coordinator."""

import asyncio
import contextlib
import os
import pickle
import secrets
import warnings
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, NoReturn, ParamSpec, TypeVar, cast

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError

from arena.contest.cluster import worker_tasks
from arena.contest.cluster.address import PATIENCE_SECONDS, is_exposed
from arena.contest.cluster.file_transfer import batches_of
from arena.contest.cluster.release import release
from arena.contest.cluster.worker_tasks import Offer, without_paths
from arena.referee.blame import DamageError
from arena.referee.building.damage import require_whole
from arena.referee.capacity import jobs_that_fit
from arena.referee.job import Job, Setup
from arena.referee.results import JobResult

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
        self._client = client
        self._sending = asyncio.Lock()

    async def prepare(self, setup: Setup) -> Offer:
        """See that the worker is fit, and that it has every bot, built."""
        if is_exposed(self.address):
            raise UnfitError("It is not on loopback, and does not use TLS.")
        with _as_gone_or_unfit():
            if (its_release := await self._interrupt(release)) != release():
                raise UnfitError(
                    f"It has release {its_release}, and the coordinator has {release()}."
                )
        offer = await self._send_bots(setup)
        self.slots = jobs_that_fit(self.slots, offer.memory, setup.rules, setup.limits)
        self.memory_for_job = offer.memory // self.slots
        with contextlib.suppress(DamageError):  # the first job with that bot has it sent again
            await self._ask(worker_tasks.build_all, without_paths(setup))
        return offer

    async def play(self, job: Job) -> AsyncGenerator[JobResult, None]:
        """Play a job on the worker, and yield its results, which are fetched every second.

        If the worker's copy of a bot is damaged, the job ends early and the bot is sent again.
        """
        portable, key = job._replace(setup=without_paths(job.setup)), secrets.token_hex(16)
        playing, fetched = asyncio.create_task(self._ask(worker_tasks.play, portable, key)), 0
        try:
            while not (await asyncio.wait([playing], timeout=_PULSE_SECONDS))[0]:
                with _as_gone_or_unfit():
                    news = await self._interrupt(worker_tasks.results_so_far, key, fetched)
                for result in pickle.loads(news):
                    fetched += 1
                    yield result
            for result in playing.result()[fetched:]:
                yield result
        except DamageError:
            notice = f"The worker {self.address} had a damaged copy of a bot, and gets a new one."
            warnings.warn(notice, stacklevel=1)
            await self._send_bots(job.setup)
        finally:
            playing.cancel()

    async def watch(self) -> NoReturn:
        """Raise `GoneError` once the worker no longer answers."""
        while True:
            await asyncio.sleep(_PULSE_SECONDS)
            try:
                await self._interrupt(os.getpid)
            except Exception as error:
                raise GoneError from error

    async def turn_away(self, reason: str) -> None:
        """Show the reason on the worker, in a way that needs no particular release there."""
        with contextlib.suppress(Exception):
            await self._interrupt(partial(warnings.warn, f"This worker was turned away. {reason}"))

    async def _send_bots(self, setup: Setup) -> Offer:
        """Send the bots that the worker lacks. Raise `DamageError` if ours are damaged too."""
        async with self._sending:
            offer = await self._ask_aside(worker_tasks.offer, without_paths(setup))
            programs = {it.folder: it for it in setup.programs.values()}
            for folder, program in programs.items():
                if folder.name in offer.lacks:
                    await asyncio.to_thread(require_whole, [program])
                    for batch in batches_of(folder):
                        await self._ask_aside(worker_tasks.receive, folder.name, batch)
                    await self._ask_aside(worker_tasks.keep, folder.name)
        return offer

    async def _ask(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a task on the worker, once one of its slots is free."""
        key = f"{task.__name__}-{secrets.token_hex(16)}"

        async def send(call: bytes) -> object:
            future = self._client.submit(
                pickle.loads, call, key=key, workers=[self.address], pure=False
            )
            try:
                return await future
            finally:
                future.release()

        return await _attempt(send, partial(task, *args, **kwargs))

    async def _ask_aside(self, task: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a small task on a thread of its own, so that it waits for no other run's job."""

        async def send(call: bytes) -> object:
            run = self._client.run(asyncio.to_thread, pickle.loads, call, workers=[self.address])
            return (await run)[self.address]

        return await _attempt(send, partial(task, *args, **kwargs))

    async def _interrupt(self, task: Callable[..., T], *args: object) -> T:
        """Run a quick task at once, however busy the worker's threads are."""
        # Python 3.11's `wait_for` would lose a cancellation that comes together with the answer.
        async with asyncio.timeout(PATIENCE_SECONDS):
            answers = await self._client.run(task, *args, workers=[self.address])
        return cast(T, answers[self.address])


@contextlib.contextmanager
def _as_gone_or_unfit() -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError, ClosedClientError, KilledWorker) as error:
        raise GoneError from error
    except UnfitError:
        raise
    except Exception as error:
        raise UnfitError(f"Does it have release {release()}? It says {error!r}.") from error


async def _attempt(send: Callable[[bytes], Awaitable[object]], task: Callable[[], T]) -> T:
    with _as_gone_or_unfit():
        answer = await send(pickle.dumps(_Call(worker_tasks.attempt, task)))
    if isinstance(answer, DamageError):
        raise answer
    if isinstance(answer, str):
        raise UnfitError(answer)
    return cast(T, answer)


class _Call:
    """This call is made by being unpickled, so a scheduler passes it on without the arena."""

    def __init__(self, function: Callable[..., object], *args: object) -> None:
        self._call = function, args

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call
