"""What a worker does for a coordinator. All of this runs in the worker's process."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from functools import cache
from queue import SimpleQueue
from typing import NamedTuple, Self, TypeVar

from distributed import Status, get_worker

from arena.contest.cluster.file_transfer import BotStore, Piece
from arena.contest.cluster.release import release
from arena.contest.configuration import confinement, host_of
from arena.contest.roster.preflight import build_or_refuse
from arena.errors import ArenaError
from arena.referee.capacity import cores_for, memory_for_bots
from arena.referee.host import Host
from arena.referee.job import Job, JobResult, Program
from arena.referee.workers.pool import Worker
from arena.store.home import Home

T = TypeVar("T")

_playing: dict[Worker, str] = {}
"""For which run each of this machine's referees is playing."""


class Order(NamedTuple):
    """A job with no paths in it, which mean nothing on another machine."""

    job: Job
    bots: dict[int, tuple[str, str, dict[str, str]]]
    """The name, hash and parameters of each entrant."""

    @classmethod
    def of(cls, job: Job) -> Self:
        bots = {
            entrant: (it.name, it.folder.name, dict(it.parameters or {}))
            for entrant, it in job.programs.items()
        }
        host = replace(job.host, caches=(), secrets=(), runtimes=())
        return cls(replace(job, programs={}, host=host), bots)


class Offer(NamedTuple):
    """What a worker has for a tournament."""

    confinement: str
    memory: int
    """For bots."""
    lacks: set[str]
    """The hashes of the bots that it must be sent."""


def attempt(task: Callable[[], T]) -> T | str:
    """The task's result, or why this worker cannot do it.

    A coordinator of any release calls this and `require_release`, so their names must stay.
    """
    try:
        return task()
    except (ArenaError, OSError) as error:
        return str(error)


def require_release(wanted: str) -> None:
    if release() != wanted:
        raise ArenaError(f"It has release {release()}, and the coordinator has {wanted}.")


def hear_refusal(reason: str) -> None:
    warnings.warn(f"This worker was turned away. {reason}", stacklevel=1)


def offer(order: Order) -> Offer:
    Home().path.mkdir(mode=0o700, parents=True, exist_ok=True)
    lacks = {digest for _, digest, _ in order.bots.values() if not BotStore(Home()).has(digest)}
    return Offer(confinement(_own_host(order.job.host)), memory_for_bots(), lacks)


def receive(digest: str, batch: list[Piece]) -> None:
    BotStore(Home()).receive(digest, batch)


def keep(digest: str) -> None:
    BotStore(Home()).keep(digest)


def build_all(order: Order) -> None:
    job = _own_job(order)
    for program in job.programs.values():
        build_or_refuse(program, job.host, job.limits)


def play(order: Order, run: str) -> JobResult:
    """Dask cannot stop a task, so this one looks out for itself whether it is still wanted."""
    job, cores = _own_job(order), _free_cores()
    core = cores.get()
    referee = Worker(core)
    _playing[referee] = run
    try:
        with ThreadPoolExecutor(1) as thread, closing(referee):
            result = thread.submit(referee.play, job)
            while _is_wanted() and not wait([result], timeout=0.25).done:
                pass
        return result.result()
    finally:
        del _playing[referee]
        cores.put(core)


def series_in_flight(run: str) -> float:
    return sum(referee.series_in_flight for referee, it in _playing.copy().items() if it == run)


def _own_job(order: Order) -> Job:
    programs = {
        entrant: Program(name, BotStore(Home()).folder(digest), parameters=parameters)
        for entrant, (name, digest, parameters) in order.bots.items()
    }
    return replace(order.job, programs=programs, host=_own_host(order.job.host))


def _own_host(coordinators: Host) -> Host:
    own = host_of(Home(), require_sandbox=coordinators.sandbox)
    return replace(own, packages=coordinators.packages, build_network=coordinators.build_network)


def _free_cores() -> SimpleQueue[int | None]:
    worker = get_worker()
    return _cores_of(worker.id, worker.state.nthreads)


@cache
def _cores_of(_worker: str, slots: int) -> SimpleQueue[int | None]:
    """Each worker has its own, since a `LocalCluster` may run several in one process."""
    cores: SimpleQueue[int | None] = SimpleQueue()
    for core in cores_for(slots):
        cores.put(core)
    return cores


def _is_wanted() -> bool:
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return worker.status in (Status.running, Status.paused) and bool(
        task and task.state != "cancelled"
    )
