"""Plays whatever a stored tournament still lacks."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import UNCONFINED, confinement, host_of, sandbox_choice
from arena.contest.play.dispatcher import Dispatcher
from arena.contest.play.writer import Writer
from arena.contest.roster.entrants import Entrant, program_of
from arena.contest.tournament.catalog import describe, entrants_of, settings_of
from arena.contest.tournament.stop_rules import Course
from arena.errors import ArenaError
from arena.referee.host import Host
from arena.referee.job import Job
from arena.referee.workers.pool import Executor, WorkerPool
from arena.store.home import Home, database_of, files_of, lock
from arena.store.tables import TournamentRow

MAX_WORKERS = 1024


@dataclass(frozen=True, kw_only=True)
class Progress:
    tournament: str
    series_done: int
    """Stored, or dropped."""
    series_dropped: int = 0
    """Because a bot was benched."""
    series_in_flight: float
    """About how much more has been played, by jobs that have not ended."""
    series: int
    seed_hash: str | None
    """Of a rated tournament."""
    status: tuple[float, str] | None
    """For a run that may stop before its schedule ends: how far it is, from 0 to 1 and in words."""


@dataclass(frozen=True, kw_only=True)
class Run:
    """How a tournament is played. None of it changes the result."""

    workers: int | None = None
    """Jobs at once. By default, one for each core, as far as memory allows."""
    scheduler: str | None = None
    """Play on the cluster of this Dask scheduler, and not on this machine."""
    tls: str | Path | None = None
    """For a `tls://` scheduler, a PEM file with a key, its certificate and their authority."""
    on_progress: Callable[[Progress], None] | None = None
    """Called at the start, and then about twice a second."""
    keep_prints: bool = False
    """Store what the bots print beside each move. They then play one table at a time."""

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise ArenaError(f"Workers must be from 1 to {MAX_WORKERS}, not {self.workers}.")
        if self.tls is not None and self.scheduler is None:
            raise ArenaError("A TLS file is for a cluster. Name its scheduler too.")


def running(home: Home, row: TournamentRow) -> AbstractContextManager[None]:
    """Held while a tournament is played or its schedule is changed."""
    refusal = f"{row.name} is already being played by another command."
    return lock(home, f"tournament-{row.id}", refusal)


def require_executor(run: Run, entrants: Sequence[Entrant] = ()) -> None:
    """Refuses a cluster that is not there, or that could not play these entrants."""
    if run.scheduler is None:
        return
    from arena.contest.cluster.address import Address

    if local := next((each for each in entrants if each.python), None):
        raise ArenaError(
            f"{local.name} runs in an environment of this machine, which a cluster's workers lack."
            " Leave out --python, and give it a requirements.txt."
        )
    Address(run.scheduler, run.tls).require_answer()


def play(home: Home, row: TournamentRow, run: Run, course: Course) -> None:
    with running(home, row):
        writer = Writer(database_of(home), row, course)
        if writer.unplayed:
            with database_of(home).reading() as session:
                entrants = {it.number: Entrant.of(it) for it in entrants_of(session, row)}
            require_executor(run, [*entrants.values()])
            any_job = _any_job(home, row, entrants, run)
            with closing(_executor(home, row, any_job, run)) as executor:
                dispatcher = Dispatcher(any_job, writer, course, executor)
                dispatcher.play(_reporter(home, row, run, course, writer))
        writer.finish()


def _executor(home: Home, row: TournamentRow, any_job: Job, run: Run) -> Executor:
    if run.scheduler is None:
        return WorkerPool(run.workers or workers_that_fit(settings_of(row)))
    from arena.contest.cluster.address import Address
    from arena.contest.cluster.executor import Cluster

    address = Address(run.scheduler, run.tls)
    return Cluster(address, any_job, run.workers or MAX_WORKERS, partial(_record, home, row))


def _any_job(home: Home, row: TournamentRow, entrants: dict[int, Entrant], run: Run) -> Job:
    settings = settings_of(row)
    return Job(
        programs={number: program_of(it, files_of(home)) for number, it in entrants.items()},
        meetings=[],
        rules=settings.rules,
        limits=settings.limits,
        host=_confine(home, row),
        seed=row.seed,
        keep_prints=run.keep_prints,
    )


def _reporter(
    home: Home, row: TournamentRow, run: Run, course: Course, writer: Writer
) -> Callable[[int, float], None]:
    with database_of(home).reading() as session:
        tournament = describe(session, row)

    def report(meetings_left: int, series_in_flight: float) -> None:
        if run.on_progress:
            progress = Progress(
                tournament=tournament.name,
                series_done=tournament.series - meetings_left * tournament.rules.players,
                series_dropped=writer.dropped * tournament.rules.players,
                series_in_flight=series_in_flight,
                series=tournament.series,
                seed_hash=tournament.seed_hash if tournament.is_rated else None,
                status=course.status(),
            )
            run.on_progress(progress)

    return report


def _confine(home: Home, row: TournamentRow) -> Host:
    """What began in a sandbox stays in one, unless the sandbox is turned off in so many words."""
    began_confined = row.confinements[:1] not in ([], [UNCONFINED])
    host = host_of(home, require_sandbox=began_confined and sandbox_choice(home) != "off")
    _record(home, row, confinement(host))
    return host


def _record(home: Home, row: TournamentRow, in_force: str) -> None:
    with database_of(home).writing() as session:
        stored = session.get_one(TournamentRow, row.id)
        if in_force not in stored.confinements:
            stored.confinements = [*stored.confinements, in_force]
