"""Plays the ladder, rung after rung, until it is settled or its budget is spent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import monotonic

from arena.contest.configuration import default_settings
from arena.contest.formats.ladder import Ladder, SettledError, open_rungs
from arena.contest.lifecycle.changing import close
from arena.contest.lifecycle.starting import begin
from arena.contest.play import runner
from arena.contest.play.runner import Run
from arena.contest.settings import Settings
from arena.contest.tournament.catalog import describe, find
from arena.contest.tournament.stop_rules import PassEnds, StopRule, TimeBudget
from arena.errors import ArenaError
from arena.store.home import Home, database_of, lock


@dataclass(frozen=True, kw_only=True)
class LadderResult:
    """This says what one call of `ladder` has played, and why it rested."""

    rungs: list[str]
    """These are the names of the tournaments that were played."""
    series: int
    is_settled: bool
    """It rested because there was nothing left to learn, and not for its budget."""


def ladder(
    home: Home,
    bots: Sequence[str] = (),
    *,
    top: int | None = None,
    max_series: int | None = None,
    settings: Settings | None = None,
    run: Run | None = None,
) -> LadderResult:
    """Play where it most helps to settle the order, or the `top` places, until it is settled.

    It also rests after `max_series`, or when `settings.budget` is spent.
    """
    settings = settings or default_settings(home)
    unit, players = settings.series_unit, settings.rules.players
    if players > 2 and max_series and max_series < unit:
        raise ArenaError(
            f"A group of {players} plays {unit} series at a time, so that its seats are fair. Raise"
            f" --max-series to {unit} or more."
        )
    begun, budget = monotonic(), settings.budget
    # The budget is this command's, and so binds a rung that an earlier one left unfinished.
    settings = replace(settings, budget=None)
    group_ends = PassEnds(unit // players)
    rungs: list[str] = []
    series = 0
    database_of(home)
    with lock(home, "ladder", "The ladder is already being played by another command."):
        waiting = open_rungs(home, settings.rules)
        while (most := (max_series - series) // unit if max_series else 10**9) > 0:
            if budget and monotonic() - begun >= budget:
                break
            if not waiting:
                try:
                    plan = Ladder(top, most).plan(home, bots, settings)
                except SettledError:
                    return LadderResult(rungs=rungs, series=series, is_settled=True)
                waiting.append(begin(home, plan, run))
            rungs.append(waiting.pop())
            with database_of(home).reading() as session:
                row = find(session, rungs[-1])
                before = describe(session, row)
            rule = TimeBudget(budget, monotonic() - begun, group_ends) if budget else StopRule()
            runner.play(home, row, run or Run(), rule)
            with database_of(home).reading() as session:
                after = describe(session, find(session, row.name))
            series += after.series_done - before.series_done
            if after.is_finished:
                close(home, row.name)
            if after.series_done < before.series:  # the budget has cut it short
                break
    return LadderResult(rungs=rungs, series=series, is_settled=False)
