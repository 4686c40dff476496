"""A round robin: every bot meets every other."""

from collections.abc import Sequence
from pathlib import Path

from arena.contest.roster.entrants import enter, variant_count
from arena.contest.roster.preflight import active_bots, require_bots
from arena.contest.settings import Settings
from arena.contest.tournament import groups
from arena.contest.tournament.catalog import Plan
from arena.contest.tournament.schedule import pass_size, schedule
from arena.store.files import Files
from arena.store.home import Home


def plan(home: Home, bots: Sequence[str | Path], settings: Settings, files: Files | None) -> Plan:
    bots = bots or active_bots(home, settings.rules)
    require_bots(variant_count(bots), settings)
    passes = groups.everyone(variant_count(bots), settings.rules.players)
    return Plan(
        format="round-robin",
        lineups=schedule(passes, settings),
        entrants=enter(home, bots, python=settings.python, files=files),
        settings=settings,
        extras={"pass_size": pass_size(passes)},
    )
