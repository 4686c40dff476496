"""Keeps whichever workers a scheduler has at the moment supplied with jobs."""

import asyncio
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import aclosing
from dataclasses import dataclass, field
from time import monotonic

from distributed import Client

from arena.contest.cluster.machine import GoneError, Machine, UnfitError
from arena.contest.cluster.startup_check import StartupCheck
from arena.errors import ArenaError
from arena.referee.blame import HostFaultError
from arena.referee.job import Job, MeetingsJob, Setup
from arena.referee.results import JobResult, Listener

MAX_LOSSES = 5
"""A job whose worker goes this often may be the cause."""
UNFIT_SECONDS = 30.0
"""How long a run waits for a fit worker, when it has only unfit ones."""


@dataclass
class Ticket:
    """A ticket follows a job from worker to worker, until one has played it."""

    job: Job
    listener: Listener | None
    result: Future[JobResult] = field(default_factory=Future)
    losses: int = 0
    has_delivered: bool = False


class WorkerSet:
    def __init__(self, setup: Setup, on_confinement: Callable[[str], None]) -> None:
        self.waiting: asyncio.Queue[Ticket] = asyncio.Queue()
        self.machines: dict[str, Machine] = {}
        """This is replaced and never changed, so that another thread may read it."""
        self._setup = setup
        self._on_confinement = on_confinement
        self._startup_check = StartupCheck()
        self._supplies: dict[str, asyncio.Task[None]] = {}
        self._unfit: dict[str, str] = {}
        self._hopeful_at = monotonic()

    async def update(self, client: Client, threads: dict[str, int]) -> None:
        """Use just the workers in `threads`. Raise `ArenaError` if all have long been unfit."""
        for address, supply in list(self._supplies.items()):
            if supply.done() or address not in threads:
                await self._end(address)
                if address not in self._unfit:
                    warnings.warn(f"The worker {address} is gone.", stacklevel=1)
        self._unfit = {address: why for address, why in self._unfit.items() if address in threads}
        for address in threads.keys() - self._supplies.keys() - self._unfit.keys():
            self.machines = self.machines | {address: Machine(client, address, threads[address])}
            self._supplies[address] = asyncio.create_task(self._supply(self.machines[address]))
        if self._supplies or not self._unfit:
            self._hopeful_at = monotonic()
        elif monotonic() - self._hopeful_at > UNFIT_SECONDS:
            reasons = (f"{address}: {why}" for address, why in self._unfit.items())
            raise ArenaError("\n".join(["Every worker was turned away.", *reasons]))

    async def dismiss(self) -> None:
        """Stop using every worker, and put their jobs back to wait."""
        for supply in self._supplies.values():
            supply.cancel()
        for address in list(self._supplies):
            await self._end(address)

    def close(self) -> None:
        self._startup_check.close()

    async def _end(self, address: str) -> None:
        supply = self._supplies.pop(address)
        self.machines = {at: machine for at, machine in self.machines.items() if at != address}
        if not supply.cancelling():
            supply.cancel()
        await asyncio.wait([supply])
        if not supply.cancelled() and (error := supply.exception()):
            raise error.exceptions[0] if isinstance(error, ExceptionGroup) else error

    async def _supply(self, machine: Machine) -> None:
        """Prepare one worker and keep it supplied, until it goes or proves unfit."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(machine.watch())
                offer = await machine.prepare(self._setup)
                await asyncio.to_thread(self._on_confinement, offer.confinement)
                if why := offer.why_interpreted:
                    slow = f"The worker {machine.address} interprets the engine, since {why}."
                    warnings.warn(slow, stacklevel=1)
                started: set[int] = set()
                for _ in range(machine.slots):
                    tasks.create_task(self._fill_slot(machine, started))
        except* UnfitError as refusals:
            reason = self._unfit[machine.address] = str(refusals.exceptions[0])
            warnings.warn(f"The worker {machine.address} is turned away. {reason}", stacklevel=1)
            await machine.turn_away(reason)
        except* GoneError:
            pass

    async def _fill_slot(self, machine: Machine, started: set[int]) -> None:
        """Play one job after another. `started` has the entrants known to start on the worker."""
        while True:
            ticket = await self.waiting.get()
            rest = JobResult()
            try:
                async with aclosing(machine.play(ticket.job)) as results:
                    async for result in results:
                        await self._startup_check.require_fit(ticket.job.setup, result, started)
                        (ticket.listener or rest.add)(result)
                        ticket.has_delivered |= bool(ticket.listener and result.played)
                        if ticket.listener and isinstance(ticket.job, MeetingsJob):
                            ticket.job = ticket.job.without(set(result.handed_back))
            except BaseException as error:
                self._take_back(ticket, machine, lost=not isinstance(error, UnfitError))
                raise
            ticket.result.set_result(rest)

    def _take_back(self, ticket: Ticket, machine: Machine, lost: bool) -> None:
        ticket.losses += lost
        if ticket.has_delivered:  # so the job ends here, and the rest of it is cut afresh
            ticket.result.set_result(JobResult())
        elif ticket.losses < MAX_LOSSES:
            self.waiting.put_nowait(ticket)
        else:
            cause = f"One job lost its worker {MAX_LOSSES} times, the last at {machine.address}."
            ticket.result.set_exception(HostFaultError(cause))
