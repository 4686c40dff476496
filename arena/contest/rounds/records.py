"""Reads stored rounds, one by one or as an export."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmodel import Session, col, select

from arena.contest.rounds.notes import notes_on
from arena.contest.tournament.catalog import find, labels_of
from arena.contest.tournament.stored_settings import stored_settings
from arena.durak import Outcome, Record, Rules
from arena.durak.decks import Decks
from arena.durak.records.packing import unpack
from arena.errors import ArenaError
from arena.referee.job import Meeting, deals_of
from arena.store.home import Home, database_of
from arena.store.results import Results
from arena.store.tables import MAX_INTEGER, IncidentRow, MeetingRow, RoundRow, TournamentRow

_ROUND_ID = re.compile(r"(.+):(\d{1,9}):(\d{1,9})")


@dataclass(frozen=True, kw_only=True)
class StoredRound:
    """A stored round has a round's record, and says where it was played and by whom."""

    tournament: str
    series: int
    round: int
    dealer: int
    bots: tuple[str, ...]
    """Their labels go by seat."""
    record: Record
    prints: dict[int, str]
    """If prints were kept, they are here by the number of moves made before."""
    score: tuple[int, ...] = ()
    """This is the score by seat before the round. Only `find_round` gives it and what follows."""
    seat_seeds: dict[int, int] = field(default_factory=dict)
    """Each seat's random seeds came from these. They say nothing of any deck."""
    notes: dict[int, str] = field(default_factory=dict)
    """The bots' notes go by the number of the move, from 1."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"notes": {}} | state)

    @property
    def id(self) -> str:
        return round_id(self.tournament, self.series, self.round)

    def to_json(self) -> dict[str, Any]:
        """Return the round as one line of an export."""
        where = {"id": self.id, "series": self.series, "round": self.round}
        return where | {"dealer": self.dealer, "bots": self.bots} | self.record.to_json()


def round_id(tournament: str, series: int, round_number: int) -> str:
    return f"{tournament}:{series}:{round_number}"


def lost_rounds(tournament: str, meeting: Meeting, results: Results) -> Iterator[tuple[int, str]]:
    """Yield each loser of each of a meeting's rounds, in order, with that round's id."""
    for rotation, series in enumerate(results):
        for number, round_ in enumerate(series, 1):
            lost = round_id(tournament, meeting.series_number(rotation), number)
            for seat in Outcome(round_.places).losers:
                yield meeting.seats(rotation)[seat], lost


def export(
    home: Home, tournament: str, *, series: int | range | None = None
) -> Iterator[StoredRound]:
    """Yield a tournament's rounds in schedule order, or those of some series."""
    span = range(series, series + 1) if isinstance(series, int) else series
    ends = (0, MAX_INTEGER) if span is None else (span.start, span.stop - 1)
    first, last = (min(max(end, 0), MAX_INTEGER) for end in ends)
    with database_of(home).reading() as session:
        yield from _rounds(session, find(session, tournament), first, last)


def read_round_id(text: str) -> tuple[str, int, int]:
    """Return the tournament, the series and the round of an id, or raise `ArenaError`."""
    parts = _ROUND_ID.fullmatch(text.strip())
    if parts is None:
        raise ArenaError(
            f"{text} is not a round's id, which is tournament:series:round, as in match-1:1:1."
        )
    return parts[1], int(parts[2]), int(parts[3])


def find_round(home: Home, id: str) -> StoredRound:  # noqa: A002 - the export's own word
    """Return the round with this id, such as `cup:1:2`, or raise `ArenaError`."""
    name, series, number = read_round_id(id)
    rounds = list(export(home, name, series=series))
    if not rounds:
        raise ArenaError(f"{name} has no played series {series}.")
    if not 1 <= number <= len(rounds):
        raise ArenaError(f"Series {series} of {name} has rounds 1 to {len(rounds)}, not {number}.")
    stored, seats = rounds[number - 1], range(rounds[0].record.rules.players)
    winners = [seat for each in rounds[: number - 1] for seat in each.record.outcome.winners]
    with database_of(home).reading() as session:
        row = find(session, name)
        notes = notes_on(session, row, series, number)
    meeting = (series - 1) // len(seats) + 1
    decks = Decks(row.seed, deals_of(meeting, stored_settings(row).same_deals))
    seeds = {seat: decks.seat_seed(number, seat) for seat in seats}
    return replace(stored, score=tuple(map(winners.count, seats)), seat_seeds=seeds, notes=notes)


def fault_details(home: Home, stored: StoredRound) -> list[str]:
    """Return what the referee logged about this round's faults."""
    query = select(IncidentRow.detail).filter_by(series=stored.series, round=stored.round)
    with database_of(home).reading() as session:
        query = query.filter_by(tournament_id=find(session, stored.tournament).id)
        return list(session.exec(query.order_by(col(IncidentRow.id))))


def _rounds(session: Session, row: TournamentRow, first: int, last: int) -> Iterator[StoredRound]:
    rules = Rules.parse(row.rules)
    names = labels_of(session, row)
    its_meeting = (col(RoundRow.series) - 1) // rules.players + 1
    query = (
        select(RoundRow.series, RoundRow.number, RoundRow.packed, RoundRow.prints)
        .add_columns(col(MeetingRow.lineup))
        .where(col(RoundRow.tournament_id) == row.id, col(MeetingRow.tournament_id) == row.id)
        .where(col(MeetingRow.number) == its_meeting, col(RoundRow.series).between(first, last))
        .order_by(col(RoundRow.series), col(RoundRow.number))
        .execution_options(yield_per=1000)
    )
    with session.connection().execute(query) as rows:  # on PostgreSQL, a cursor in the server
        for series, number, packed, prints, lineup in rows:
            meeting, rotation = divmod(series - 1, rules.players)
            seats = Meeting(meeting + 1, lineup).seats(rotation)
            try:
                record, dealer = unpack(packed, rules)
            except (ValueError, IndexError) as error:
                spoiled = round_id(row.name, series, number)
                raise ArenaError(f"The stored round {spoiled} is spoiled: {error}.") from None
            printed = json.loads(prints) if prints else {}
            yield StoredRound(
                tournament=row.name,
                series=series,
                round=number,
                dealer=dealer,
                bots=tuple(names[entrant] for entrant in seats),
                record=record,
                prints={int(move): text for move, text in printed.items()},
            )
