"""The ways to have bots play: a match, a round robin, and going on after a stop."""

from collections.abc import Sequence
from pathlib import Path

from arena.contest import runner
from arena.contest.catalog import Plan, create, free_name
from arena.contest.entrants import Entrant, resolve
from arena.contest.reporting import Report, report
from arena.contest.roster import bots as submitted_bots
from arena.contest.runner import Run
from arena.contest.schedule import round_robin
from arena.contest.settings import Settings
from arena.errors import ArenaError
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
    entrants = [resolve(home, first), resolve(home, second)]
    return resume(home, create(home, _plan("match", entrants, settings), None), run=run)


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
    entrants = [resolve(home, bot) for bot in bots or [bot.name for bot in submitted_bots(home)]]
    for number, entrant in enumerate(entrants):
        if entrant in entrants[:number]:
            raise ArenaError(
                f"{entrant.name} is named twice. Only `arena match` plays a bot itself."
            )
    return resume(home, create(home, _plan("round-robin", entrants, settings), name), run=run)


def resume(home: Home, name: str, *, run: Run | None = None) -> Report:
    """Play what a tournament still lacks. The result is that of an unbroken run."""
    runner.play(home, name, run or Run())
    return report(home, name)


def _plan(format_: str, entrants: Sequence[Entrant], settings: Settings | None) -> Plan:
    settings = settings or Settings()
    if len(entrants) < settings.rules.players:
        raise ArenaError(
            f"A tournament needs at least {settings.rules.players} bots, and has {len(entrants)}."
            " Submit more with `arena submit`, or name samples: random, lowest, thrifty, counter."
        )
    lineups = round_robin(len(entrants), settings)
    return Plan(format=format_, entrants=entrants, lineups=lineups, settings=settings)
