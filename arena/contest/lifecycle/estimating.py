"""Estimates how long a tournament would take, without playing or storing it."""

import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmodel import Session, col, select

from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import default_settings, host_of
from arena.contest.formats.interface import Bots, Plan
from arena.contest.lifecycle.starting import tournament_format
from arena.contest.play.job_size import MAX_BOTS, MAX_SIZE
from arena.contest.roster.entrants import Entrant, program_of
from arena.contest.settings import Settings
from arena.contest.submission.trials import begin_trial, trial_from
from arena.contest.tournament.stored_settings import stored_settings
from arena.durak import Rules
from arena.durak.decks import Decks
from arena.durak.series import Series
from arena.referee.results import mean_seconds
from arena.referee.workers.pool import WorkerPool
from arena.store.files import Files
from arena.store.home import Home, database_of, files_of
from arena.store.tables import EntrantRow, TournamentRow, VersionRow

_ARENA_SECONDS_A_MOVE = 25e-6
_START_SECONDS = 0.4
_SAMPLED_SERIES = 12


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """An estimate gives a tournament's size, and how long it would take."""

    bots: int
    series: int
    workers: int
    likely_seconds: float
    """It takes so long if each bot answers as quickly as it did when last timed."""
    worst_seconds: float
    """It takes so long if every series goes the distance and every move takes all its time."""


def estimate(
    home: Home,
    bots: Bots = (),
    *,
    against: Bots = (),
    settings: Settings | None = None,
    workers: int | None = None,
) -> Estimate:
    """Return how long `run_tournament` would take. A bot never timed here plays a trial first."""
    settings = settings or default_settings(home)
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        files = Files(Path(folder, "bots"))
        plan = tournament_format(against).plan(home, bots, settings, files)
        speeds = _answer_seconds(home, plan, files, Path(folder))
    players, meetings = settings.rules.players, len(plan.lineups)
    workers = min(workers or workers_that_fit(settings), meetings)
    rounds, moves = _typical_series(settings.rules)

    # In a meeting a bot has each seat once, so it makes as many moves as a whole series has.
    appearances = Counter(bot for lineup in plan.lineups for bot in lineup)
    a_move = (min(each, settings.limits.move_time) + _ARENA_SECONDS_A_MOVE for each in speeds)
    thinking = sum(appearances[bot] * rounds * moves * each for bot, each in enumerate(a_move))
    starting = _starts(plan, workers) * players * _START_SECONDS
    longest = (settings.rules.points_to_win - 1) * (2 if settings.rules.teams else players) + 1
    worst = meetings * players * max(longest, rounds) * moves * settings.limits.move_time
    return Estimate(
        bots=len(plan.entrants),
        series=meetings * players,
        workers=workers,
        likely_seconds=(thinking + starting) / workers,
        worst_seconds=(worst + starting) / workers,
    )


def _starts(plan: Plan, workers: int) -> int:
    """Return how often bots are started for one rotation, if jobs are as large as they can be."""
    size = min(MAX_SIZE, -(-len(plan.lineups) // workers))
    starts, meetings = 0, 0
    job: set[int] = set()
    for lineup in plan.lineups:
        if meetings == size or len(job.union(lineup)) > MAX_BOTS:
            starts, meetings, job = starts + len(job), 0, set()
        job.update(lineup)
        meetings += 1
    return starts + len(job)


def _typical_series(rules: Rules) -> tuple[float, float]:
    """Return the rounds in a series and the moves in a round, when all play their lowest card."""
    rounds = moves = 0
    for number in range(_SAMPLED_SERIES):
        series = Series(rules, Decks("estimate", number))
        while not series.is_over:
            round_ = series.deal()
            while not round_.is_over:
                round_.play(round_.legal_moves[0])
            series.add(round_.outcome)
            rounds, moves = rounds + 1, moves + len(round_.moves)
    return rounds / _SAMPLED_SERIES, moves / rounds


def _answer_seconds(home: Home, plan: Plan, files: Files, scratch: Path) -> list[float]:
    settings = plan.settings
    with database_of(home).reading() as session:
        known = {each: _last_timed(session, each, settings) for each in plan.entrants}
    programs = {
        each: program_of(each, files_of(home) if each.version else files)
        for each, seconds in known.items()
        if seconds is None
    }
    if programs:
        host = host_of(home)
        host = replace(host, caches=(scratch, *host.caches))
        with closing(WorkerPool(workers_that_fit(settings))) as pool:
            trials = {each: begin_trial(pool, it, host, settings) for each, it in programs.items()}
            for each, trial in trials.items():
                known[each] = trial_from(trial, programs[each], settings, {}).mean_move
    return [known[each] or settings.limits.move_time for each in plan.entrants]


def _last_timed(session: Session, entrant: Entrant, settings: Settings) -> float | None:
    """Return a bot's last mean answer time under the same limit, since it may watch its clock."""
    query = select(EntrantRow.timings, TournamentRow).join(TournamentRow)
    query = query.where(
        EntrantRow.digest == entrant.digest, EntrantRow.parameters == entrant.parameters
    )
    for timings, row in session.exec(query.order_by(col(TournamentRow.id).desc())):
        if timings and stored_settings(row).limits.move_time == settings.limits.move_time:
            return mean_seconds({int(at): count for at, count in timings["answers"].items()})
    if entrant.parameters:
        return None
    trial = select(VersionRow.answer_seconds).where(VersionRow.digest == entrant.digest)
    return session.exec(trial.order_by(col(VersionRow.submitted_at))).first()
