"""Estimates how long a tournament would take, without playing or storing it."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from sqlmodel import Session, col, select

from arena.contest.capacity import workers_that_fit
from arena.contest.configuration import default_settings, host_of
from arena.contest.formats.interface import Bots, Plan
from arena.contest.lifecycle.starting import tournament_format
from arena.contest.play.job_size import FILL, MAX_BOTS, MAX_SIZE, JobCutter, job_seconds
from arena.contest.play.speeds import Speeds
from arena.contest.roster.entrants import Entrant, program_of
from arena.contest.settings import Settings
from arena.contest.submission.trials import begin_trial, trial_from
from arena.contest.ties.options import Knockout, Swiss
from arena.contest.tournament.stored_settings import stored_settings
from arena.durak import Rules
from arena.durak.decks import Decks
from arena.durak.series import Series
from arena.referee.job import Meeting
from arena.referee.results import mean_seconds
from arena.referee.workers.pool import WorkerPool
from arena.store.files import Files
from arena.store.home import Home, database_of, files_of
from arena.store.results import Lineup
from arena.store.tables import EntrantRow, TournamentRow, VersionRow
from arena.text import counted

_ARENA_SECONDS_A_MOVE = 25e-6
_START_SECONDS = 0.25
_COMMAND_SECONDS = 1.5
"""The command and its workers take so long to start, and to end."""
_SAMPLED_SERIES = 12
_SAMPLED_VARIANTS = 8
_SAMPLED_JOBS = 48
_GOLDEN_RATIO = 0.618034
_clock_of = attrgetter("move_time", "time_bank", "time_increment")


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """An estimate gives a tournament's size, and how long it would take."""

    bots: int
    series: int
    workers: int
    likely_seconds: float
    """It takes so long if each bot answers as quickly as it did when last timed."""
    worst_seconds: float
    """It takes so long if every series goes the distance and every bot takes all its time."""


def estimate(
    home: Home,
    bots: Bots = (),
    *,
    against: Bots = (),
    format: Knockout | Swiss | None = None,  # noqa: A002 - the command's own word
    settings: Settings | None = None,
    workers: int | None = None,
    on_progress: Callable[[str], None] = lambda _: None,
) -> Estimate:
    """Return how long `run_tournament` would take.

    A bot never timed here plays a trial first, on at most `workers` workers, and `on_progress` is
    told of that in words. Of a sweep only a few variants do, and the rest count as their mean.
    """
    settings = settings or default_settings(home)
    most = workers_that_fit(settings)
    at_once = min(workers or most, most)
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        files = Files(Path(folder, "bots"))
        plan = tournament_format(against, format).plan(home, bots, settings, files)
        speeds = _answer_seconds(home, plan, files, Path(folder), at_once, on_progress)

    @cache
    def timed(batch: tuple[Lineup, ...]) -> Estimate:
        return estimate_from(batch, speeds, settings, workers or at_once)

    likely, worst = (
        [timed(tuple(batch)) for batch in plan.format.forecast(plan, at_worst)]
        for at_worst in (False, True)
    )
    return Estimate(
        bots=len(speeds),
        series=sum(each.series for each in likely),
        workers=max(each.workers for each in likely),
        likely_seconds=_in_one_command(each.likely_seconds for each in likely),
        worst_seconds=_in_one_command(each.worst_seconds for each in worst),
    )


def _in_one_command(seconds: Iterable[float]) -> float:
    """Add up the times of batches, and count the command's start and end only once."""
    return _COMMAND_SECONDS + sum(each - _COMMAND_SECONDS for each in seconds)


def estimate_from(
    lineups: Sequence[Lineup], answer_seconds: Sequence[float], settings: Settings, workers: int
) -> Estimate:
    """Return how long a schedule would take if its bots answer in these times."""
    players, meetings, limits = settings.rules.players, len(lineups), settings.limits
    workers = min(workers, meetings)
    rounds, moves = _typical_series(settings.rules)
    # Each seat's bank is spread over its moves of the round.
    limit = limits.move_time + limits.time_increment + limits.time_bank * players / moves
    longest = (settings.rules.points_to_win - 1) * (2 if settings.rules.teams else players) + 1

    def seconds(rounds: float, a_move: Iterable[float]) -> float:
        speeds = Speeds(settings.rules)
        # In a meeting a bot has each seat once, so it makes as many moves as a whole series has.
        speeds.measured = {
            bot: rounds * moves * (min(each, limit) + _ARENA_SECONDS_A_MOVE)
            for bot, each in enumerate(a_move)
        }
        play = speeds.seconds_of_all(Counter(chain.from_iterable(lineups)))
        starts = _starts(lineups, speeds, settings, workers, play / workers)
        return _COMMAND_SECONDS + (play + starts * players * _START_SECONDS) / workers

    likely = seconds(rounds, answer_seconds)
    return Estimate(
        bots=len(answer_seconds),
        series=meetings * players,
        workers=workers,
        likely_seconds=likely,
        worst_seconds=max(likely, seconds(max(longest, rounds), [limit] * len(answer_seconds))),
    )


def _starts(
    lineups: Sequence[Lineup], speeds: Speeds, settings: Settings, workers: int, share: float
) -> float:
    """Return how often bots are started for one rotation, if each worker has `share` s of play.

    The first jobs are cut as a run cuts them, and the rest are taken to be like the later of those.
    """
    cutter = JobCutter(speeds, settings.limits, MAX_BOTS * settings.limits.memory)
    cut = cutter.among_few_bots if settings.budget is None else cutter.in_order
    coming = (Meeting(*each) for each in enumerate(lineups))
    free: list[Meeting] = []
    starts: list[int] = []
    meetings: list[int] = []
    elapsed = 0.0
    for _ in range(_SAMPLED_JOBS):
        free += islice(coming, MAX_SIZE - len(free))
        if not free:
            return sum(starts)
        job = set(cut(free, min(job_seconds(settings.rules.players, elapsed) * FILL, share)))
        free = [meeting for meeting in free if meeting not in job]
        elapsed += sum(speeds.seconds_of(meeting.lineup) for meeting in job) / workers
        starts.append(len({bot for meeting in job for bot in meeting.lineup}))
        meetings.append(len(job))
    later = slice(_SAMPLED_JOBS // 3, None)
    return sum(starts) + (len(lineups) - sum(meetings)) * sum(starts[later]) / sum(meetings[later])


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


def _answer_seconds(
    home: Home, plan: Plan, files: Files, scratch: Path, workers: int, tell: Callable[[str], None]
) -> list[float]:
    """Return each entrant's mean answer time: the last measured, a trial's, or its sweep's."""
    settings = plan.settings
    with database_of(home).reading() as session:
        known = {each: _last_timed(session, each, settings) for each in plan.entrants}
    sweeps: dict[str, list[Entrant]] = defaultdict(list)
    for each, seconds in known.items():
        if seconds is None:
            sweeps[each.digest].append(each)
    samples = {digest: _sample(variants) for digest, variants in sweeps.items()}
    programs = {
        each: program_of(each, files if files.has(each.digest) else files_of(home))
        for each in chain(*samples.values())
    }
    if programs:
        untimed = sum(map(len, sweeps.values()))
        sampled = f", as a sample of {untimed:,}" if len(programs) < untimed else ""
        tell(f"Timing {counted(len(programs), 'bot')}{sampled}.")
        host = host_of(home)
        host = replace(host, caches=(scratch, *host.caches))
        with closing(WorkerPool(workers)) as pool:
            trials = {each: begin_trial(pool, it, host, settings) for each, it in programs.items()}
            for done, (each, trial) in enumerate(trials.items(), 1):
                known[each] = trial_from(trial, programs[each], settings, {}).mean_move
                tell(f"Timed {done} of {len(trials)}.")
    timed = {each: it or settings.limits.move_time for each, it in known.items() if it is not None}
    means = {digest: fmean(timed[each] for each in sample) for digest, sample in samples.items()}
    return [timed.get(each) or means[each.digest] for each in plan.entrants]


def _sample(variants: list[Entrant]) -> list[Entrant]:
    """Return one variant from each of a few equal stretches of a sweep.

    Its place in the stretch varies, or a parameter that cycles might always have one value.
    """
    count = min(len(variants), _SAMPLED_VARIANTS)
    places = (at + (0.5 + at * _GOLDEN_RATIO) % 1 for at in range(count))
    return list(dict.fromkeys(variants[int(place * len(variants) / count)] for place in places))


def _last_timed(session: Session, entrant: Entrant, settings: Settings) -> float | None:
    """Return a bot's last mean answer time under the same limits, since it may watch its clock."""
    query = select(EntrantRow.timings, TournamentRow).join(TournamentRow)
    query = query.where(
        EntrantRow.digest == entrant.digest, EntrantRow.parameters == entrant.parameters
    )
    for timings, row in session.exec(query.order_by(col(TournamentRow.id).desc())):
        if timings and _clock_of(stored_settings(row).limits) == _clock_of(settings.limits):
            return mean_seconds({int(at): count for at, count in timings["answers"].items()})
    if entrant.parameters or settings.limits.has_time_bank:
        return None
    trial = select(VersionRow.answer_seconds).where(VersionRow.digest == entrant.digest)
    return session.exec(trial.order_by(col(VersionRow.submitted_at))).first()
