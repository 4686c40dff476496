"""Plays whatever a stored tournament still lacks."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace

from arena.contest.capacity import memory_for_bots, workers_that_fit
from arena.contest.catalog import describe, entrants_of, find
from arena.contest.configuration import UNCONFINED, confinement, host_of, sandbox_choice
from arena.contest.entrants import Entrant, program_of
from arena.contest.pacing import Pacing
from arena.contest.settings import Settings
from arena.contest.writer import Writer
from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.host import Host
from arena.referee.job import Job, JobResult, Limits
from arena.referee.pool import Executor, WorkerPool
from arena.store.home import Home, database_of, lock
from arena.store.tables import TournamentRow

MAX_WORKERS = 1024


@dataclass(frozen=True, kw_only=True)
class Progress:
    tournament: str
    series_done: int
    """Stored."""
    series_in_flight: float
    """About how much more has been played, by jobs that have not ended."""
    series: int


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


def play(home: Home, name: str, run: Run) -> None:
    with database_of(home).reading() as session:
        row = find(session, name)
    refusal = f"{row.name} is already being played by another command."
    with lock(home, f"tournament-{row.id}", refusal):
        host = _confine(home, row)
        settings = Settings(rules=Rules.parse(row.rules), limits=Limits(**row.settings["limits"]))
        with closing(WorkerPool(run.workers or workers_that_fit(settings))) as pool:
            _Runner(home, row, run, pool, host).play()


def _confine(home: Home, row: TournamentRow) -> Host:
    """What began in a sandbox stays in one, unless the sandbox is turned off in so many words."""
    began_confined = row.confinements[:1] not in ([], [UNCONFINED])
    host = host_of(home, require_sandbox=began_confined and sandbox_choice(home) != "off")
    with database_of(home).writing() as session:
        stored = session.get_one(TournamentRow, row.id)
        if confinement(host) not in stored.confinements and not describe(session, row).is_finished:
            stored.confinements = [*stored.confinements, confinement(host)]
    return host


class _Runner:
    def __init__(
        self, home: Home, row: TournamentRow, run: Run, executor: Executor, host: Host
    ) -> None:
        database = database_of(home)
        with database.reading() as session:
            self._tournament = describe(session, row)
            programs = {
                entrant.number: program_of(home, Entrant.of(entrant))
                for entrant in entrants_of(session, row)
            }
        self._any_job = Job(
            programs=programs,
            meetings=[],
            rules=self._tournament.rules,
            limits=self._tournament.limits,
            host=host,
            seed=row.seed,
            keep_prints=run.keep_prints,
        )
        self._run = run
        self._executor = executor
        self._writer = Writer(database, row)
        self._pacing = Pacing(memory_for_bots() // executor.slots, self._tournament.limits.memory)
        self._in_flight: dict[Future[JobResult], Job] = {}

    def play(self) -> None:
        self._report()
        while self._writer.unplayed:
            while len(self._in_flight) < self._executor.slots and (job := self._next_job()):
                self._in_flight[self._executor.submit(job)] = job
            done, _ = wait(self._in_flight, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in done:
                del self._in_flight[future]
                self._pacing.learn(future.result())
                self._writer.store(future.result())
            self._report()

    def _next_job(self) -> Job | None:
        unplayed = self._writer.unplayed
        taken = {meeting.number for job in self._in_flight.values() for meeting in job.meetings}
        free_count = len(unplayed) - sum(number in unplayed for number in taken)
        if not free_count:
            return None
        left = len(unplayed) - self._executor.series_in_flight / self._tournament.rules.players
        free = (meeting for number, meeting in unplayed.items() if number not in taken)
        meetings = self._pacing.cut(free, free_count, left / self._executor.slots)
        programs = self._any_job.programs
        return replace(
            self._any_job,
            programs={entrant: programs[entrant] for met in meetings for entrant in met.lineup},
            meetings=meetings,
            seconds=self._pacing.seconds,
        )

    def _report(self) -> None:
        if self._run.on_progress:
            tournament = self._tournament
            done = tournament.series - len(self._writer.unplayed) * tournament.rules.players
            progress = Progress(
                tournament=tournament.name,
                series_done=done,
                series_in_flight=self._executor.series_in_flight,
                series=tournament.series,
            )
            self._run.on_progress(progress)
