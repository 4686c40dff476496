"""A gauntlet: each candidate meets the same benchmarks, and no other candidate."""

from collections.abc import Sequence
from pathlib import Path

from arena.contest.roster.entrants import enter, variant_count
from arena.contest.roster.preflight import active_bots
from arena.contest.settings import Settings
from arena.contest.tournament import groups
from arena.contest.tournament.catalog import Plan
from arena.contest.tournament.schedule import pass_size, schedule
from arena.errors import ArenaError
from arena.names import key_of
from arena.store.files import Files
from arena.store.home import Home


def plan(
    home: Home,
    candidates: Sequence[str | Path],
    benchmarks: Sequence[str | Path],
    settings: Settings,
    files: Files | None,
) -> Plan:
    named = {key_of(str(benchmark)) for benchmark in benchmarks}
    candidates = candidates or [
        bot for bot in active_bots(home, settings.rules) if key_of(bot) not in named
    ]
    first, players = variant_count(candidates), settings.rules.players
    if not first:
        raise ArenaError("A gauntlet needs a candidate. Name one, or submit one.")
    if variant_count(benchmarks) < players - 1:
        raise ArenaError(f"Tables of {players} need {players - 1} benchmarks to fill them.")
    numbers = range(first, first + variant_count(benchmarks))
    passes = groups.against(range(first), numbers, players)
    return Plan(
        format="gauntlet",
        lineups=schedule(passes, settings),
        entrants=enter(home, [*candidates, *benchmarks], python=settings.python, files=files),
        benchmarks=numbers,
        settings=settings,
        extras={"pass_size": pass_size(passes)},
    )
