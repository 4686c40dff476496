"""Offers the ways to have bots play: each plans a tournament, stores it and plays it."""

import warnings
from pathlib import Path

from arena.contest.configuration import default_settings
from arena.contest.formats import FORMATS
from arena.contest.formats.duel import Duel, DuelResult, duel_result
from arena.contest.formats.gauntlet import Gauntlet
from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.formats.knockout import KnockoutFormat
from arena.contest.formats.match import Match
from arena.contest.formats.round_robin import RoundRobin
from arena.contest.formats.swiss import SwissFormat
from arena.contest.formats.tuning import Tuning
from arena.contest.lifecycle.changing import add_to, wrap_up
from arena.contest.lifecycle.creating import create, free_name
from arena.contest.play import runner
from arena.contest.play.runner import Run
from arena.contest.reports.reporting import Report, report
from arena.contest.roster.preflight import make_ready
from arena.contest.settings import Settings
from arena.contest.ties.options import Knockout, Swiss
from arena.contest.tournament.catalog import Tournament, describe, find
from arena.contest.tournament.stored_settings import stored_settings
from arena.contest.tuning.result import TuningResult, tuning_result
from arena.contest.tuning.stored import course_of
from arena.errors import ArenaError
from arena.ratings.sprt import Sprt
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow


def match(
    home: Home,
    first: str | Path,
    second: str | Path,
    *others: str | Path,
    settings: Settings | None = None,
    run: Run | None = None,
) -> Report:
    """Play one table of bots, unrated, and return its report."""
    plan = Match().plan(home, [first, second, *others], settings or default_settings(home))
    return resume(home, begin(home, plan, run), run=run)


def run_tournament(
    home: Home,
    bots: Bots = (),
    *,
    against: Bots = (),
    format: Knockout | Swiss | None = None,  # noqa: A002 - the command's own word
    name: str | None = None,
    settings: Settings | None = None,
    run: Run | None = None,
) -> Report:
    """Play a rated round robin, a gauntlet `against` benchmarks, or another `format`.

    No bots means all submitted.
    """
    format_ = tournament_format(against, format)
    with database_of(home).reading() as session:
        free_name(session, name, format_.name_stem)
    plan = format_.plan(home, bots, settings or default_settings(home))
    return resume(home, begin(home, plan, run, name), run=run)


def duel(
    home: Home,
    a: str | Path,
    b: str | Path,
    *,
    test: Sprt | None = None,
    settings: Settings | None = None,
    run: Run | None = None,
) -> DuelResult:
    """Find out whether `a` is stronger than `b`, unrated. `settings.series` is the cap."""
    settings = settings or default_settings(home)
    name = begin(home, Duel(test or Sprt()).plan(home, [a, b], settings), run)
    play_rest(home, name, run)
    return duel_result(home, name)


def tune(
    home: Home,
    bot: str,
    against: str | Path | Bots,
    *,
    name: str | None = None,
    settings: Settings | None = None,
    run: Run | None = None,
) -> TuningResult:
    """Find good values for `bot`, named as in `mine:keep=6..14,greed=0.0..1.0`, unrated.

    `settings.series` or `settings.budget` is the whole budget.
    """
    format_ = Tuning([against] if isinstance(against, str | Path) else against)
    name = begin(home, format_.plan(home, [bot], settings or default_settings(home)), run, name)
    play_rest(home, name, run)
    result, course = tuning_result(home, name), course_of(_stored(home, name)[0])
    for each in result.unread[len(course.unread) :]:
        warnings.warn(
            f"{course.space.bot} seems never to read the parameter {each}: changing it changed no"
            " move. Check its spelling.",
            stacklevel=2,
        )
    return result


def resume(home: Home, name: str, *, run: Run | None = None) -> Report:
    """Play what a tournament still lacks. The result is that of an unbroken run."""
    play_rest(home, name, run)
    return report(home, name)


def extend(
    home: Home,
    name: str,
    bots: Bots = (),
    *,
    series: int = 0,
    budget: float | None = None,
    run: Run | None = None,
) -> Report:
    """Add late entrants, more series for each pairing or more time, and play what is new."""
    runner.require_executor(run or Run())
    add_to(home, name, bots, series, budget)
    return resume(home, name, run=run)


def conclusion(home: Home, name: str) -> list[str]:
    """Return what its format says of a tournament beside the ranking, the headline first."""
    return FORMATS[_stored(home, name)[0].format].conclusion(home, name)


def tournament_format(against: Bots, choice: Knockout | Swiss | None) -> Format:
    """Return the format that `run_tournament` plays."""
    if choice is None:
        return Gauntlet(against) if against else RoundRobin()
    if not isinstance(choice, Knockout | Swiss):
        raise ArenaError(
            f"The format is contest.Knockout() or contest.Swiss(), not {choice!r:.40}."
        )
    if against:
        raise ArenaError("Only a gauntlet has benchmarks. Leave out --against, or --format.")
    return KnockoutFormat(choice) if isinstance(choice, Knockout) else SwissFormat(choice)


def begin(home: Home, plan: Plan, run: Run | None, name: str | None = None) -> str:
    """Check that a plan can be played, store it, and return the tournament's name."""
    runner.require_executor(run or Run(), plan.entrants)
    make_ready(home, plan.entrants, plan.settings)
    return create(home, plan, name)


def play_rest(home: Home, name: str, run: Run | None) -> None:
    """Do what `resume` does, and work out no ratings."""
    row, _ = _stored(home, name)
    if (budget := stored_settings(row).budget) and row.seconds_played >= budget:
        wrap_up(home, name)  # it was killed after its time ran out, and before its schedule was cut
        row, _ = _stored(home, name)
    runner.play(home, row, run or Run(), FORMATS[row.format].stop_rule(row))


def _stored(home: Home, name: str) -> tuple[TournamentRow, Tournament]:
    with database_of(home).reading() as session:
        row = find(session, name)
        return row, describe(session, row)
