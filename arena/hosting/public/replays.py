"""Finds rounds for anyone to watch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement
from sqlmodel import col

from arena.contest.rounds import records
from arena.contest.rounds.records import StoredRound, round_id
from arena.contest.tournament import catalog
from arena.durak import Outcome
from arena.hosting.access import NotFoundError
from arena.hosting.public import viewing
from arena.store.home import Home, database_of
from arena.store.tables import MeetingRow

MEETINGS_A_PAGE = 25


@dataclass(frozen=True)
class PlayedSeries:
    tournament: str
    number: int
    bots: tuple[str, ...]
    """The bots are listed by seat."""
    outcomes: list[Outcome]

    @property
    def score(self) -> list[int]:
        winners = [seat for outcome in self.outcomes for seat in outcome.winners]
        return [winners.count(seat) for seat in range(len(self.bots))]

    def round_id(self, number: int) -> str:
        return round_id(self.tournament, self.number, number)


@dataclass(frozen=True, kw_only=True)
class Replay:
    stored: StoredRound
    """The round has its score, but no seat's seed."""
    series: PlayedSeries
    mirrors: list[StoredRound]
    """These are the other rounds on the same deck. A shorter series may have none."""


def replay(home: Home, of_round: str, unrestricted: bool = False) -> Replay:
    """Return a round with its series and mirrors, or raise `NotFoundError`."""
    tournament, series, number, players = viewing.public_round(home, of_round, unrestricted)
    first = series - (series - 1) % players
    meeting = list(records.export(home, tournament, series=range(first, first + players)))
    own = [each for each in meeting if each.series == series]
    if not 1 <= number <= len(own):
        raise NotFoundError(f"No round {of_round} has been played.")
    twins = {it.series: replace(it, prints={}) for it in meeting if it.round == number}
    whole = PlayedSeries(own[0].tournament, series, own[0].bots, [it.record.outcome for it in own])
    score = replace(whole, outcomes=whole.outcomes[: number - 1]).score
    stored = replace(twins.pop(series), score=tuple(score))
    return Replay(stored=stored, series=whole, mirrors=list(twins.values()))


def played_series(
    home: Home, tournament: str, bots: Sequence[str] = (), first: int = 1
) -> tuple[list[PlayedSeries], int | None]:
    """Return a page of the series from `first` on with all of `bots`, and the next `first`."""
    players, last = viewing.require_public_rounds(home, tournament)
    with database_of(home).reading() as session:
        row = catalog.find(session, tournament)
        names = catalog.labels_of(session, row)
        only: list[ColumnElement[bool]] = [
            col(MeetingRow.number).between((first - 1) // players + 1, last // players)
        ]
        for bot in bots:
            if bot not in names:
                raise NotFoundError(f"No bot called {bot:.80} played in {row.name}.")
            only.append(catalog.seats_entrant(names.index(bot)))
        meetings = list(catalog.played_meetings(session, row, *only, limit=MEETINGS_A_PAGE + 1))
    listed = [
        PlayedSeries(
            tournament=row.name,
            number=meeting.series_number(rotation),
            bots=tuple(names[bot] for bot in meeting.seats(rotation)),
            outcomes=[Outcome(round_.places) for round_ in series],
        )
        for meeting, results in meetings[:MEETINGS_A_PAGE]
        for rotation, series in enumerate(results)
    ]
    later = [meeting.series_number(0) for meeting, _ in meetings[MEETINGS_A_PAGE:]]
    return [each for each in listed if each.number >= first], min(later, default=None)


def last_series(home: Home, tournament: str, unrestricted: bool = False) -> int:
    """Return the number of the latest series in the schedule that is played and public."""
    players, last = viewing.require_public_rounds(home, tournament, unrestricted)
    with database_of(home).reading() as session:
        return min(last, catalog.last_played(session, catalog.find(session, tournament)) * players)


def sample(home: Home, tournament: str, wanted: Iterable[str], most: int) -> list[str]:
    """Return up to `most` round ids for a report: the wanted, then early ones from all over."""
    chosen = list(dict.fromkeys(wanted))[:most]
    last = last_series(home, tournament, unrestricted=True)
    count = min(last, most - len(chosen))
    spread = [1 + at * last // count for at in range(count)]
    rounds = [it for at in spread for it in records.export(home, tournament, series=at)]
    chosen += [each.id for each in sorted(rounds, key=lambda each: each.round)]
    return list(dict.fromkeys(chosen))[:most]
