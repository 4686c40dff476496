"""Defines the ladder: small tournaments, each where it most reduces doubt about the order."""

from dataclasses import dataclass

from sqlmodel import col, select

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.ranking.tally import overall_tally
from arena.contest.roster import submitted
from arena.contest.roster.entrants import Entrant, enter
from arena.contest.roster.preflight import active_bots, require_bots
from arena.contest.settings import Settings, environment_for
from arena.contest.tournament.schedule import BLOCK
from arena.durak import Rules
from arena.errors import ArenaError
from arena.store.files import Files
from arena.store.home import Home, database_of
from arena.store.tables import EntrantRow, TournamentRow

MEETINGS_PER_BOT = 4
"""A rung has enough to be worth starting the bots, and few enough to adapt."""
_LEAST_MEETINGS = 32


class SettledError(Exception):
    """No rung can be planned, because there is nothing left to learn."""


@dataclass(frozen=True)
class Ladder(Format):
    """Each tournament of this format is one rung, of at `most` so many meetings."""

    name = name_stem = "ladder"
    is_rung = True

    top: int | None = None
    most: int = 10**9

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        if settings.rules.players != 2 or settings.seed is not None:
            raise ArenaError(
                "The ladder plays tables of two, and each rung has its own secret seed."
            )
        bots = bots or active_bots(home, settings.rules)
        require_bots(len(bots), settings)
        # Their rounds are not rated, so the ladder would play them for ever and learn nothing.
        benched = _benched(home, settings)
        disqualified = {bot.name for bot in submitted.bots(home) if bot.disqualified}
        field = [
            it for it in enter(home, bots) if not (it in benched or it.is_one_of(disqualified))
        ]
        if len(field) < 2:
            raise SettledError
        from arena.ratings.ladder import next_pairings  # it brings NumPy

        with database_of(home).reading() as session:
            evidence = overall_tally(session, settings.rules, only=field).counts.evidence()
        count = min(self.most, max(MEETINGS_PER_BOT * len(field), _LEAST_MEETINGS))
        environment = environment_for(settings.rules)
        pairings = next_pairings(evidence, len(field), environment, count, self.top)
        if not pairings:
            raise SettledError
        playing = sorted({bot for pairing in pairings for bot in pairing})
        numbers = {bot: number for number, bot in enumerate(playing)}
        lineups = [tuple(sorted(numbers[bot] for bot in pairing)) for pairing in pairings]
        return Plan(
            format=self,
            entrants=[field[bot] for bot in playing],
            lineups=sorted(lineups, key=lambda pair: ([bot // BLOCK for bot in pair], pair)),
            settings=settings,
        )


def open_rungs(home: Home, rules: Rules) -> list[str]:
    """Return the names of the rungs under these rules that are not closed, oldest first."""
    query = select(TournamentRow.name).filter_by(format=Ladder.name, rules=str(rules), closed=False)
    with database_of(home).reading() as session:
        return list(session.exec(query.order_by(col(TournamentRow.id))))


def _benched(home: Home, settings: Settings) -> set[Entrant]:
    query = select(EntrantRow).where(col(EntrantRow.benched_after) > 0).join(TournamentRow)
    query = query.filter_by(format=Ladder.name, rules=str(settings.rules))
    with database_of(home).reading() as session:
        return set(map(Entrant.of, session.exec(query)))
