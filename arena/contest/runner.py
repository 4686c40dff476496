"""Plays whatever a stored tournament still lacks."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass

from arena.contest.capacity import workers_that_fit
from arena.contest.catalog import describe, entrants_of, settings_of
from arena.contest.configuration import UNCONFINED, confinement, host_of, sandbox_choice
from arena.contest.course import Course
from arena.contest.dispatcher import Dispatcher
from arena.contest.entrants import Entrant, program_of
from arena.contest.writer import Writer
from arena.errors import ArenaError
from arena.referee.host import Host
from arena.referee.job import Job
from arena.referee.pool import WorkerPool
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
    """By default, one for each core, as far as memory allows."""
    on_progress: Callable[[Progress], None] | None = None
    """Called at the start, and then about twice a second."""
    keep_prints: bool = False
    """Store what the bots print beside each move. They then play one table at a time."""

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise ArenaError(f"Workers must be from 1 to {MAX_WORKERS}, not {self.workers}.")


def running(home: Home, row: TournamentRow) -> AbstractContextManager[None]:
    """Held while a tournament is played or its schedule is changed."""
    refusal = f"{row.name} is already being played by another command."
    return lock(home, f"tournament-{row.id}", refusal)


def play(home: Home, row: TournamentRow, run: Run, course: Course) -> None:
    with running(home, row):
        writer = Writer(database_of(home), row, course)
        if writer.unplayed:
            host = _confine(home, row)
            with closing(WorkerPool(run.workers or workers_that_fit(settings_of(row)))) as pool:
                dispatcher = Dispatcher(_any_job(home, row, host, run), writer, course, pool)
                dispatcher.play(_reporter(home, row, run, course, writer))
        writer.finish()


def _any_job(home: Home, row: TournamentRow, host: Host, run: Run) -> Job:
    with database_of(home).reading() as session:
        entrants = entrants_of(session, row)
    settings = settings_of(row)
    return Job(
        programs={it.number: program_of(Entrant.of(it), files_of(home)) for it in entrants},
        meetings=[],
        rules=settings.rules,
        limits=settings.limits,
        host=host,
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
    with database_of(home).writing() as session:
        stored = session.get_one(TournamentRow, row.id)
        if confinement(host) not in stored.confinements:
            stored.confinements = [*stored.confinements, confinement(host)]
    return host
