"""Defines the ladder: small tournaments, each where it most reduces doubt about the order."""

from dataclasses import dataclass, replace

from sqlmodel import col, select

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.ranking.tally import field_tally
from arena.contest.roster.entrants import enter, variant_count
from arena.contest.roster.preflight import active_bots, require_bots
from arena.contest.roster.status import LADDER_FORMAT, fit_for_ladder
from arena.contest.settings import Settings, environment_for
from arena.contest.tournament.schedule import schedule
from arena.durak import Rules
from arena.errors import ArenaError
from arena.store.files import Files
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow

_SERIES_PER_BOT, _LEAST_SERIES = 8, 64


class SettledError(Exception):
    """No rung can be planned, because there is nothing left to learn."""


@dataclass(frozen=True)
class Ladder(Format):
    """Each tournament of this format is one rung, of no more than `most` groups."""

    name = name_stem = LADDER_FORMAT
    is_rung = True

    top: int | None = None
    most: int = 10**9

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        if settings.seed is not None:
            raise ArenaError("The ladder takes no seed, since each rung has its own secret one.")
        bots = bots or active_bots(home, settings.rules)
        require_bots(variant_count(bots), settings)
        field = fit_for_ladder(home, enter(home, bots), settings.rules)
        if len(field) < settings.rules.players:
            raise SettledError
        from arena.ratings.ladder import next_groups  # it brings NumPy

        with database_of(home).reading() as session:
            tally = field_tally(session, settings.rules, field).recent(len(field))
        evidence, unit = tally.counts.evidence(), settings.series_unit
        count = min(self.most, rung_size(len(field), unit))
        environment = environment_for(settings.rules)
        groups = next_groups(evidence, len(field), environment, count, self.top, unit)
        if not groups:
            raise SettledError
        playing = sorted({bot for group in groups for bot in group})
        numbers = {bot: number for number, bot in enumerate(playing)}
        seated = [tuple(numbers[bot] for bot in group) for group in groups]
        return Plan(
            format=self,
            entrants=[field[bot] for bot in playing],
            lineups=schedule([seated], replace(settings, series=unit)),
            settings=settings,
        )


def rung_size(bots: int, series_unit: int) -> int:
    """Return how many groups a rung has: enough to be worth starting the bots, and few to adapt."""
    return max(_SERIES_PER_BOT * bots, _LEAST_SERIES) // series_unit


def open_rungs(home: Home, rules: Rules) -> list[str]:
    """Return the names of the rungs under these rules that are not closed, oldest first."""
    query = select(TournamentRow.name).filter_by(format=Ladder.name, rules=str(rules), closed=False)
    with database_of(home).reading() as session:
        return list(session.exec(query.order_by(col(TournamentRow.id))))
