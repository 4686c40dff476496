"""Defines the round robin, in which every bot meets every other."""

from collections.abc import Sequence

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.roster.entrants import enter, variant_count
from arena.contest.roster.preflight import active_bots, require_bots
from arena.contest.settings import Settings
from arena.contest.tournament.groups import Passes, against, everyone
from arena.contest.tournament.schedule import pass_size, schedule
from arena.contest.tournament.stored_settings import stored_settings
from arena.durak import Rules
from arena.store.files import Files
from arena.store.home import Home
from arena.store.tables import EntrantRow, TournamentRow


class RoundRobin(Format):
    name = "round-robin"

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        bots = bots or active_bots(home, settings.rules)
        require_bots(variant_count(bots), settings)
        passes = everyone(variant_count(bots), settings.rules.players)
        return Plan(
            format=self,
            lineups=schedule(passes, settings),
            entrants=enter(home, bots, python=settings.python, files=files),
            settings=settings,
            extras={"pass_size": pass_size(passes)},
        )

    def extension(self, row: TournamentRow, old: Sequence[EntrantRow], newcomers: int) -> Passes:
        players, total = Rules.parse(row.rules).players, len(old) + newcomers
        if players == 2:
            bots = [it.number for it in old if it.benched_after is None]
            bots += range(len(old), total)
            pairs = everyone(len(bots), players) if len(bots) > 1 else []
            return [[(bots[one], bots[other]) for one, other in each] for each in pairs]
        # Larger groups depend on the size of the field, so the first ones are kept as they were.
        first = stored_settings(row).first_entrants
        passes = everyone(first, players)
        for late in range(first, total):
            passes += against([late], range(late), players)
        return passes
