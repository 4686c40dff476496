"""Defines the gauntlet, in which each candidate meets the same benchmarks, and no other."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.roster.entrants import enter, variant_count
from arena.contest.roster.preflight import active_bots
from arena.contest.settings import Settings
from arena.contest.tournament.groups import Passes, against
from arena.contest.tournament.schedule import pass_size, schedule
from arena.durak import Rules
from arena.errors import ArenaError
from arena.names import key_of
from arena.store.files import Files
from arena.store.home import Home
from arena.store.tables import EntrantRow, TournamentRow


@dataclass(frozen=True)
class Gauntlet(Format):
    name = "gauntlet"

    benchmarks: Bots = ()

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        named = {key_of(str(benchmark)) for benchmark in self.benchmarks}
        bots = bots or [it for it in active_bots(home, settings.rules) if key_of(it) not in named]
        first, players = variant_count(bots), settings.rules.players
        if not first:
            raise ArenaError("A gauntlet needs a candidate. Name one, or submit one.")
        numbers = range(first, first + variant_count(self.benchmarks))
        if len(numbers) < players - 1:
            raise ArenaError(f"Tables of {players} need {players - 1} benchmarks to fill them.")
        passes = against(range(first), numbers, players)
        return Plan(
            format=self,
            lineups=schedule(passes, settings),
            entrants=enter(home, [*bots, *self.benchmarks], python=settings.python, files=files),
            benchmarks=numbers,
            settings=settings,
            extras={"pass_size": pass_size(passes)},
        )

    def extension(self, row: TournamentRow, old: Sequence[EntrantRow], newcomers: int) -> Passes:
        candidates = [it.number for it in old if not it.is_benchmark and it.benched_after is None]
        candidates += range(len(old), len(old) + newcomers)
        benchmarks = [it.number for it in old if it.is_benchmark]
        return against(candidates, benchmarks, Rules.parse(row.rules).players)
