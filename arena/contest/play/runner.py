"""Plays whatever a stored tournament still lacks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic, time

from sqlmodel import Session, col, select

from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import UNCONFINED, confinement, host_of, sandbox_choice
from arena.contest.formats import FORMATS
from arena.contest.play.agenda import Agenda
from arena.contest.play.dispatcher import Dispatcher
from arena.contest.play.progress import Progress, Reporter
from arena.contest.play.writer import Writer
from arena.contest.roster.entrants import Entrant, program_of
from arena.contest.tournament import catalog
from arena.contest.tournament.stop_rules import StopRule
from arena.contest.tournament.stored_settings import settings_of, stored_settings
from arena.errors import ArenaError
from arena.referee.host import Host
from arena.referee.job import Meeting, Program, Setup
from arena.referee.results import JobResult
from arena.referee.workers.pool import Executor, WorkerPool
from arena.store.home import Home, database_of, files_of, lock
from arena.store.tables import TournamentRow

MAX_WORKERS = 1024


@dataclass(frozen=True, kw_only=True)
class Run:
    """A run says where and how a tournament is played. None of it changes the result."""

    workers: int | None = None
    """How many jobs run at once. The default is one for each core, as far as memory allows."""
    scheduler: str | None = None
    """Play on the cluster of this Dask scheduler, and not on this machine."""
    tls: str | Path | None = None
    """A `tls://` scheduler needs this PEM file with a key, its certificate and their authority."""
    on_progress: Callable[[Progress], None] | None = None
    """It is called at the start, and then about twice a second."""
    keep_prints: bool = False
    """Store what the bots print beside each move. They then play one table at a time."""

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise ArenaError(f"Workers must be from 1 to {MAX_WORKERS}, not {self.workers}.")
        if self.tls is not None and self.scheduler is None:
            raise ArenaError("A TLS file is for a cluster. Name its scheduler too.")


def running(home: Home, row: TournamentRow) -> AbstractContextManager[None]:
    """Return the lock that is held while a tournament is played or its schedule is changed."""
    refusal = f"{row.name} is already being played by another command."
    return lock(home, f"tournament-{row.id}", refusal)


def forget_killed_play(home: Home) -> None:
    """Mark as stopped each tournament that was heard of just now, but whose lock is free.

    A killed command cannot say that it has stopped, and silence takes some seconds to show it.
    """
    is_heard = col(TournamentRow.heard_at) > time() - catalog.SILENCE_SECONDS
    with database_of(home).reading() as session:
        rows = session.exec(select(TournamentRow).where(is_heard)).all()
    for row in rows:
        with (
            suppress(ArenaError, OSError),  # it is playing, or this user may only read the home
            running(home, row),
            database_of(home).writing() as session,
        ):
            session.get_one(TournamentRow, row.id).heard_at = None


def require_executor(run: Run, entrants: Sequence[Entrant] = ()) -> None:
    """Raise `ArenaError` if the run's cluster is not there, or could not play these entrants."""
    if run.scheduler is None:
        return
    from arena.contest.cluster.address import Address

    if local := next((each for each in entrants if each.python), None):
        raise ArenaError(
            f"{local.name} runs in an environment of this machine, which a cluster's workers lack."
            " Leave out --python, and give it a requirements.txt."
        )
    Address(run.scheduler, run.tls).require_answer()


def play(home: Home, row: TournamentRow, run: Run, rule: StopRule) -> None:
    """Play the tournament's unplayed meetings, as far as the rule allows, and store them."""
    database = database_of(home)
    with running(home, row):
        counted_until = monotonic()
        with database.reading() as session:
            agenda = Agenda(catalog.meetings_of(session, row), rule)

        @contextmanager
        def writing() -> Iterator[tuple[Session, TournamentRow]]:
            nonlocal counted_until
            with database.writing() as session:
                stored, now = session.get_one(TournamentRow, row.id), monotonic()
                stored.seconds_played += now - counted_until
                counted_until = now
                yield session, stored

        if agenda.unplayed:
            setup = _setup(home, row, run)
            with (
                closing(Reporter(database, row, agenda, run.on_progress)) as reporter,
                closing(_executor(home, row, setup, run)) as executor,
            ):
                reporter.report()
                dispatcher = Dispatcher(setup, agenda, executor)
                for result in dispatcher.results():
                    if result.played:
                        with writing() as (session, stored):
                            if _store(session, stored, agenda, result):
                                dispatcher.setup = replace(
                                    setup,
                                    programs=_programs(home, _entrants(session, stored)),
                                    same_deals=stored_settings(stored).same_deals,
                                )
                    reporter.report(dispatcher.series_in_play, dispatcher.seconds_left)
        with writing() as (session, stored):
            if (last := rule.last_meeting(catalog.last_played(session, row))) is not None:
                catalog.cut_schedule(session, stored, last)


def _store(session: Session, row: TournamentRow, agenda: Agenda, result: JobResult) -> bool:
    """Store a result, and return whether a new stage has begun.

    Its meetings are stored along with the result, so that no stage looks like the last.
    """
    Writer(session, row, agenda).store(result)
    if agenda.unplayed:
        return False
    lineups, first = FORMATS[row.format].next_meetings(session, row), agenda.scheduled + 1
    catalog.add_meetings(session, row, lineups, first)
    for number, lineup in enumerate(lineups, first):
        agenda.add(Meeting(number, lineup))
    return bool(lineups)


def _entrants(session: Session, row: TournamentRow) -> list[Entrant]:
    return [Entrant.of(each) for each in catalog.entrants_of(session, row)]


def _programs(home: Home, entrants: Sequence[Entrant]) -> dict[int, Program]:
    return {at: program_of(it, files_of(home)) for at, it in enumerate(entrants)}


def _setup(home: Home, row: TournamentRow, run: Run) -> Setup:
    with database_of(home).reading() as session:
        entrants = _entrants(session, row)
    require_executor(run, entrants)
    settings = settings_of(row)
    return Setup(
        programs=_programs(home, entrants),
        rules=settings.rules,
        limits=settings.limits,
        host=_confine(home, row),
        seed=row.seed,
        keep_prints=run.keep_prints,
        same_deals=stored_settings(row).same_deals,
    )


def _executor(home: Home, row: TournamentRow, setup: Setup, run: Run) -> Executor:
    if run.scheduler is None:
        return WorkerPool(run.workers or workers_that_fit(settings_of(row)))
    from arena.contest.cluster.address import Address
    from arena.contest.cluster.executor import Cluster

    address = Address(run.scheduler, run.tls)
    return Cluster(address, setup, run.workers or MAX_WORKERS, partial(_record, home, row))


def _confine(home: Home, row: TournamentRow) -> Host:
    """Return the host. What began in a sandbox stays in one, unless that is set to off."""
    began_confined = row.confinements[:1] not in ([], [UNCONFINED])
    host = host_of(home, require_sandbox=began_confined and sandbox_choice(home) != "off")
    _record(home, row, confinement(host))
    return host


def _record(home: Home, row: TournamentRow, in_force: str) -> None:
    with database_of(home).writing() as session:
        stored = session.get_one(TournamentRow, row.id)
        if in_force not in stored.confinements:
            stored.confinements = [*stored.confinements, in_force]
