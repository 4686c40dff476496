"""Holds played meetings as arrays, in a few bytes each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import String, type_coerce
from sqlmodel import Session, col, select

from arena.contest.tournament.benching import is_void, without_winners
from arena.contest.tournament.catalog import IS_PLAYED
from arena.ratings.evidence import Integers, distinct_rows
from arena.referee.job import Meeting
from arena.store.results import Results, SeriesSummary, read_series, split_lineups, split_results
from arena.store.tables import MeetingRow, TournamentRow

_ROWS_AT_ONCE = 500
"""Rows that live longer than this keep the garbage collector busy."""


class Source(NamedTuple):
    """A source is a tournament to be read, with the numbers that its bots have in the tally."""

    tournament: TournamentRow
    bots: Mapping[int, int]
    """These are by entrant. The meetings of other entrants are left out."""
    benched: Collection[int]


class Played(NamedTuple):
    """Played has a row for each meeting, in schedule order, and each distinct series once."""

    numbers: Integers
    lineups: Integers
    series: Integers
    """This says, by meeting and rotation, which of the distinct series it was."""
    is_rated: NDArray[np.bool_]
    """The meetings of benched bots are not, nor are void ones."""
    distinct: list[SeriesSummary]
    """A rotation that was not played is a series of no rounds."""

    @classmethod
    def of(
        cls, meetings: Iterable[tuple[Meeting, Results | None]], seats: int, benched: set[int]
    ) -> Self:
        """Return those of the meetings that have results."""
        known: dict[SeriesSummary, int] = defaultdict(count().__next__)
        rows = (
            (
                meeting.number,
                *meeting.lineup,
                *(known[it] for it in (*results, *[()] * seats)[:seats]),
            )
            for meeting, results in meetings
            if results
        )
        table = np.fromiter(rows, (np.int64, 1 + 2 * seats))
        lineups, series = np.hsplit(table[:, 1:], 2)
        distinct = list(known)
        is_rated = _without(lineups, benched) & ~_draw_void_meetings(series, distinct)
        return cls(table[:, 0], lineups, series, is_rated, distinct)

    @classmethod
    def read(cls, session: Session, sources: Sequence[Source], seats: int) -> Self:
        """Return the meetings of these tournaments. The same bots on the same decks count once."""
        known: dict[str, int] = defaultdict(count().__next__)
        seeds: dict[str, int] = defaultdict(count().__next__)
        parts = [np.zeros((0, 3 + 2 * seats), np.int32)]
        for source in sources:
            table = _table(session, source, seats, known)
            is_rated = _without(table[:, 1 : 1 + seats], source.benched)
            seed = np.full(len(table), seeds[source.tournament.seed], np.int32)
            parts.append(np.column_stack([seed, is_rated, table]))
        table, distinct = np.vstack(parts), list(map(read_series, known))
        table[_draw_void_meetings(table[:, 3 + seats :], distinct), 1] = False
        if len(seeds) < len(sources):
            table = table[_first_on_their_decks(table[:, : 3 + seats])]
        lineups, series = np.hsplit(table[:, 3:], 2)
        return cls(table[:, 2], lineups, series, table[:, 1] > 0, distinct)

    def among_first(self, bots: int) -> "Played":
        """Return the meetings that seat only the first so many bots."""
        kept = (self.lineups < bots).all(1)
        numbers, lineups, series, is_rated, distinct = self
        return Played(numbers[kept], lineups[kept], series[kept], is_rated[kept], distinct)


def _table(session: Session, source: Source, seats: int, known: Mapping[str, int]) -> Integers:
    """Return a row for each meeting, of its number, its bots and its series among the `known`."""
    bots = defaultdict(lambda: -1, {str(entrant): bot for entrant, bot in source.bots.items()})
    texts = (type_coerce(each, String) for each in (MeetingRow.lineup, MeetingRow.results))
    query = select(col(MeetingRow.number), *texts).order_by(col(MeetingRow.number))
    query = query.where(MeetingRow.tournament_id == source.tournament.id, IS_PLAYED)
    numbers: list[int] = []
    lineups: list[int] = []
    series: list[int] = []
    for rows in session.connection().execute(query).partitions(_ROWS_AT_ONCE):
        their_numbers, their_lineups, results = zip(*rows, strict=True)
        numbers += their_numbers
        lineups += map(bots.__getitem__, split_lineups(their_lineups))
        series += map(known.__getitem__, split_results(results, seats))
    by_seat = [np.array(each, np.int32).reshape(-1, seats) for each in (lineups, series)]
    table: Integers = np.column_stack([np.array(numbers, np.int32), *by_seat])
    return table[(by_seat[0] >= 0).all(1)]


def _draw_void_meetings(series: Integers, distinct: list[SeriesSummary]) -> NDArray[np.bool_]:
    """Return which meetings are void, and point them to drawn series, added to `distinct`."""
    is_forfeited = np.array([all(it.faults for it in each) for each in distinct], np.bool_)
    void = np.zeros(len(series), np.bool_)
    drawn: dict[SeriesSummary, int] = defaultdict(count(len(distinct)).__next__)
    for row in np.flatnonzero(is_forfeited[series].all(1)):
        if is_void(results := tuple(distinct[at] for at in series[row])):
            void[row], series[row] = True, [drawn[it] for it in without_winners(results)]
    distinct.extend(drawn)
    return void


def _without(lineups: Integers, bots: Collection[int]) -> NDArray[np.bool_]:
    """Return which lineups have none of these bots."""
    return np.asarray(~np.isin(lineups, list(bots)).any(1))


def _first_on_their_decks(table: Integers) -> Integers:
    """Return the first of equal rows, rated if any is. Rows hold seed, rated, number, bots."""
    order = np.argsort(-table[:, 1], kind="stable")
    seeds, _, numbers, *_ = table[order].T
    lineups = table[order, 3:]
    # On the same decks, a lineup's rotations play the same series.
    seats = (lineups.argmin(1)[:, None] + np.arange(lineups.shape[1])) % lineups.shape[1]
    firsts, _ = distinct_rows([seeds, numbers, *np.take_along_axis(lineups, seats, 1).T])
    return np.sort(order[firsts])
