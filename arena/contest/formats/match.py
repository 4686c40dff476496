"""A match: just enough bots for one table, unrated. A bot may be there more than once."""

from collections.abc import Sequence
from pathlib import Path

from arena.contest.roster.entrants import enter, variant_count
from arena.contest.settings import Settings
from arena.contest.tournament.catalog import Plan
from arena.contest.tournament.schedule import schedule
from arena.errors import ArenaError
from arena.store.home import Home


def plan(home: Home, bots: Sequence[str | Path], settings: Settings) -> Plan:
    players = settings.rules.players
    if variant_count(bots) != players:
        raise ArenaError(
            f"A table of {players} needs {players} bots, not {variant_count(bots)}. For more bots"
            " than seats, use `arena tournament run`."
        )
    return Plan(
        format="match",
        lineups=schedule([[tuple(range(players))]], settings),
        entrants=enter(home, bots, distinct=False, python=settings.python),
        settings=settings,
    )
