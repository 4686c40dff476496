"""The ways to have bots play: a match, a round robin, and going on after a stop."""

from collections.abc import Sequence
from pathlib import Path

from arena.contest import runner
from arena.contest.catalog import Plan, create, free_name
from arena.contest.configuration import default_settings, host_of
from arena.contest.entrants import enter, program_of
from arena.contest.reporting import Report, report
from arena.contest.roster import bots as submitted_bots
from arena.contest.runner import Run
from arena.contest.schedule import round_robin
from arena.contest.settings import Settings
from arena.errors import ArenaError
from arena.referee.building.bots import build
from arena.referee.building.step import BuildError
from arena.store.home import Home, database_of


def match(
    home: Home,
    first: str | Path,
    second: str | Path,
    *,
    settings: Settings | None = None,
    run: Run | None = None,
) -> Report:
    """Play two bots, unrated. Each is a name, a `name@version` or a path."""
    plan = _plan(home, "match", [first, second], settings)
    return resume(home, create(home, plan, None), run=run)


def run_tournament(
    home: Home,
    bots: Sequence[str | Path] = (),
    *,
    name: str | None = None,
    settings: Settings | None = None,
    run: Run | None = None,
) -> Report:
    """Play a rated round robin of these bots, or with none named of all the submitted ones."""
    with database_of(home).reading() as session:
        free_name(session, name, "round-robin")
    bots = bots or [bot.name for bot in submitted_bots(home) if not bot.withdrawn]
    plan = _plan(home, "round-robin", bots, settings)
    return resume(home, create(home, plan, name), run=run)


def resume(home: Home, name: str, *, run: Run | None = None) -> Report:
    """Play what a tournament still lacks. The result is that of an unbroken run."""
    runner.play(home, name, run or Run())
    return report(home, name)


def _plan(home: Home, format_: str, bots: Sequence[str | Path], settings: Settings | None) -> Plan:
    settings = settings or default_settings(home)
    lineups = round_robin(len(bots), settings)
    host = host_of(home)
    entrants = enter(home, bots, distinct=format_ != "match", python=settings.python)
    for entrant in entrants:
        try:
            build(program_of(home, entrant), host, settings.limits)
        except BuildError as error:
            raise ArenaError(f"{entrant.name} cannot be built. {error}") from None
    return Plan(format=format_, entrants=entrants, lineups=lineups, settings=settings)
