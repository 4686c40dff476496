"""Defines the match: just enough bots for one table, unrated. A bot may be there more than once."""

from collections.abc import Sequence

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.roster.entrants import enter, variant_count
from arena.contest.settings import Settings
from arena.contest.tournament.groups import Passes
from arena.contest.tournament.schedule import schedule
from arena.errors import ArenaError
from arena.store.files import Files
from arena.store.home import Home
from arena.store.tables import EntrantRow, TournamentRow


class Match(Format):
    name = name_stem = "match"
    is_rated = False

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        players = settings.rules.players
        if variant_count(bots) != players:
            raise ArenaError(
                f"A table of {players} needs {players} bots, not {variant_count(bots)}. For more"
                " bots than seats, use `arena tournament run`."
            )
        return Plan(
            format=self,
            lineups=schedule([[tuple(range(players))]], settings),
            entrants=enter(home, bots, distinct=False, python=settings.python, files=files),
            settings=settings,
        )

    def extension(self, row: TournamentRow, old: Sequence[EntrantRow], newcomers: int) -> Passes:
        if newcomers:
            return super().extension(row, old, newcomers)
        return [[tuple(range(len(old)))]]
