"""Defines the tasks that a coordinator runs in a worker's process."""

import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from queue import SimpleQueue
from typing import NamedTuple, TypeVar, cast

import dask.config
from distributed import Status, get_worker

from arena import compiled
from arena.contest.cluster.file_transfer import BotStore, Piece
from arena.contest.configuration import confinement, host_of
from arena.contest.roster.preflight import build_or_refuse
from arena.errors import ArenaError
from arena.referee.blame import DamageError
from arena.referee.capacity import cores_for, memory_for_bots
from arena.referee.job import Job, Setup
from arena.referee.results import JobResult
from arena.referee.workers.pool import Worker
from arena.store.home import Home

T = TypeVar("T")

HOME_KEY = "arena.home"

_results: dict[str, list[JobResult]] = {}
"""Each running job has its results here, by the key that its coordinator gave it."""


class Offer(NamedTuple):
    """An offer says what a worker has for a tournament."""

    confinement: str
    why_interpreted: str | None
    memory: int
    """The bytes that it has for bots."""
    lacks: set[str]
    """It must be sent the bots with these hashes."""


def attempt(task: Callable[[], T]) -> T | str | DamageError:
    """Return the task's result, or the reason why this worker cannot do it."""
    try:
        return task()
    except DamageError as damage:
        return damage
    except (ArenaError, OSError) as error:
        return str(error)


def without_paths(setup: Setup) -> Setup:
    """Return the setup for another machine, where only the hash in a bot's path means anything."""
    programs = {
        entrant: it._replace(folder=cast(Path, PurePosixPath(it.folder.name)))  # for any system
        for entrant, it in setup.programs.items()
    }
    host = replace(setup.host, caches=(), secrets=(), runtimes=())
    return replace(setup, programs=programs, host=host)


def offer(setup: Setup) -> Offer:
    """Return what this worker has for a tournament, and which bots it lacks or has damaged."""
    _home().path.mkdir(mode=0o700, parents=True, exist_ok=True)
    own = _with_paths(setup)
    digests = {it.folder.name for it in own.programs.values()}
    lacks = set(filterfalse(BotStore(_home()).has, digests))
    return Offer(confinement(own.host), compiled.why_interpreted(), memory_for_bots(), lacks)


def receive(digest: str, batch: list[Piece]) -> None:
    BotStore(_home()).receive(digest, batch)


def keep(digest: str) -> None:
    BotStore(_home()).keep(digest)


def build_all(setup: Setup) -> None:
    own = _with_paths(setup)
    for program in own.programs.values():
        build_or_refuse(program, own.host, own.limits)


def play(job: Job, key: str) -> list[JobResult]:
    """Play a job for as long as it is wanted, and return all its results.

    Dask cannot stop a task, so this one checks for itself. Meanwhile see `results_so_far`.
    """
    job, cores = job._replace(setup=_with_paths(job.setup)), _free_cores()
    core = cores.get()
    referee, results = Worker(core), _results.setdefault(key, [])
    try:
        with ThreadPoolExecutor(1) as thread, closing(referee):
            last = thread.submit(referee.play, job, results.append)
            while _is_wanted() and not wait([last], timeout=0.25).done:
                pass
        return [*results, last.result()]
    finally:
        del _results[key]
        cores.put(core)


def results_so_far(key: str, first: int) -> bytes:
    """Return a running job's results from this one on, pickled for the scheduler to pass on."""
    return pickle.dumps(_results.get(key, [])[first:])


def _home() -> Home:
    """Return the home that `arena worker` was given, or for a plain Dask worker the default."""
    return cast(Home, dask.config.get(HOME_KEY, None) or Home())


def _with_paths(setup: Setup) -> Setup:
    bots, host = BotStore(_home()), host_of(_home(), require_sandbox=setup.host.sandbox)
    programs = {
        at: it._replace(folder=bots.folder(it.folder.name)) for at, it in setup.programs.items()
    }
    host = replace(host, packages=setup.host.packages, build_network=setup.host.build_network)
    return replace(setup, programs=programs, host=host)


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
