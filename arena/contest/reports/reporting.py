"""Gathers all that there is to say of one tournament or match."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlmodel import col, select

from arena.contest.ranking.cross_table import CrossTable, cross_table
from arena.contest.ranking.standings import Standing, standings
from arena.contest.ranking.tally import gather
from arena.contest.rounds.records import round_id
from arena.contest.tournament.catalog import Tournament, describe, find
from arena.contest.tournament.stored_settings import stored_settings
from arena.durak import Reason
from arena.store.home import Home, database_of
from arena.store.tables import IncidentRow, TournamentRow

_SHOWN_LINES = 12


@dataclass(frozen=True, kw_only=True)
class LoggedFault:
    """This is one fault of a bot, with what is known of its cause."""

    bot: str
    reason: Reason
    detail: str
    output: str
    """This is the last that the bot printed."""
    round_id: str | None = None
    """It is None if no stored round was charged."""
    move: int = 0
    """So many moves of that round had been made."""
    version: int = 0
    """It is 0 for files that were never submitted."""
    play_began_at: datetime | None = field(default=None, compare=False)
    """This is when its tournament or match was started. It is None in a trial."""

    @property
    def explanation(self) -> str:
        """Return the detail, and the end of the output unless that only repeats it."""
        printed = self.output.rstrip().splitlines()
        while printed and self.detail.splitlines()[-1:] == printed[-1:]:
            printed = printed[: -len(self.detail.splitlines())]
        ending = ["Its last output:", *printed[-_SHOWN_LINES:]] if printed else []
        return "\n".join([self.detail, *ending])


@dataclass(frozen=True, kw_only=True)
class Report:
    """A report has a tournament's ranking, cross table and faults."""

    tournament: Tournament
    standings: list[Standing]
    rounds_ahead: list[list[int]]
    """In the order of `standings`, these count the rounds in which the row beat the column."""
    cross_table: CrossTable
    first_losses: list[str | None]
    """In the order of `standings`, these are the ids of each bot's first lost round."""
    entry_order: list[int]
    """This says where in `standings` each bot is, in the order in which they were named."""
    faults: list[LoggedFault]


def report(home: Home, name: str) -> Report:
    """Return the report of a tournament, finished or not, or raise `ArenaError` if unknown."""
    with database_of(home).reading() as session:
        row = find(session, name)
        tournament = describe(session, row)
        tally = gather(session, [row], tournament.rules)
        query = select(IncidentRow).where(IncidentRow.tournament_id == row.id)
        incidents = session.exec(query.order_by(col(IncidentRow.id))).all()
    ranked = standings(tally, tournament.method, stored_settings(row).trueskill)
    order, losses = list(ranked), tally.counts.first_losses()
    return Report(
        tournament=tournament,
        standings=list(ranked.values()),
        rounds_ahead=tally.counts.rounds_ahead(order),
        cross_table=cross_table(tally, order),
        first_losses=[
            round_id(row.name, *losses[bot]) if bot in losses else None for bot in ranked
        ],
        entry_order=sorted(range(len(order)), key=order.__getitem__),
        faults=[
            logged_fault(it, ranked[it.entrant].label, ranked[it.entrant].version, row)
            for it in incidents
        ],
    )


def logged_fault(
    row: IncidentRow, bot: str, version: int, tournament: TournamentRow
) -> LoggedFault:
    return LoggedFault(
        bot=bot,
        reason=Reason(row.reason),
        detail=row.detail,
        output=row.output,
        round_id=round_id(tournament.name, row.series, row.round)
        if row.series and row.round
        else None,
        move=row.move or 0,
        version=version,
        play_began_at=datetime.fromtimestamp(tournament.created_at, UTC),
    )
