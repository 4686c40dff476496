"""Gathers the results of tournaments under one rule set, ready to be counted and rated."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from sqlmodel import Session, col, select

from arena.contest.roster.entrants import Entrant
from arena.contest.tournament.benching import is_void, without_winners
from arena.contest.tournament.catalog import IS_PLAYED, entrants_of
from arena.durak import Rules
from arena.ratings.circles import from_lowest
from arena.ratings.model import RatedRound
from arena.referee.job import Meeting
from arena.referee.results import bucket_seconds
from arena.store.results import Lineup, Played, Results
from arena.store.tables import BotRow, MeetingRow, TournamentRow

if TYPE_CHECKING:
    from arena.contest.ranking.counts import Counts


@dataclass
class AnswerTimes:
    """AnswerTimes adds up how long a bot took to answer, over any number of tournaments."""

    decisions: Counter[int] = field(default_factory=Counter)
    """They are counted by `time_bucket`."""
    slowest_reply: float = 0.0

    def add(self, timings: Mapping[str, Any]) -> None:
        """Add an entrant's stored timings."""
        for bucket, count in timings.get("answers", {}).items():
            self.decisions[int(bucket)] += count
        self.slowest_reply = max(self.slowest_reply, timings.get("slowest", 0.0))

    def quantile_ms(self, share: float) -> float | None:
        """Return the time within which this share of the decisions came."""
        left = share * self.decisions.total()
        for bucket, count in sorted(self.decisions.items()):
            left -= count
            if left <= 0:
                # The middle of a bucket may be later than anything in it.
                return round(min(bucket_seconds(bucket), self.slowest_reply) * 1000, 3)
        return None

    def worst_ms(self) -> float | None:
        return round(self.slowest_reply * 1000, 3) if self.decisions else None


@dataclass
class Tally:
    """A tally holds results to be rated. Bots are numbered by their place in `entrants`."""

    rules: Rules
    entrants: list[Entrant] = field(default_factory=list)
    rated: list[Played] = field(default_factory=list)
    """The rated meetings are in schedule order."""
    unrated: list[Played] = field(default_factory=list)
    """These are the meetings of benched bots, and the void ones."""
    benched: set[int] = field(default_factory=set)
    """These bots were benched wherever they played, or are disqualified."""
    disqualified: set[int] = field(default_factory=set)
    staff: set[int] = field(default_factory=set)
    """They are rated, but take no place."""
    times: dict[int, AnswerTimes] = field(default_factory=lambda: defaultdict(AnswerTimes))

    @classmethod
    def of(
        cls,
        rules: Rules,
        entrants: Iterable[Entrant],
        meetings: Iterable[tuple[Meeting, Results | None]],
        benched: Iterable[int] = (),
    ) -> Tally:
        """Return one tournament's tally, with no database. Meetings come in schedule order."""
        tally = cls(rules, list(entrants), benched=set(benched))
        for meeting, results in meetings:
            if results and is_void(results):
                tally.unrated.append((meeting.lineup, without_winners(results)))
            elif results:
                kept = tally.rated if tally.benched.isdisjoint(meeting.lineup) else tally.unrated
                kept.append((meeting.lineup, results))
        return tally

    @cached_property
    def counts(self) -> Counts:
        from arena.contest.ranking.counts import Counts  # NumPy is slow to import

        return Counts(self.rules, len(self.entrants), self.rated, self.unrated, self.benched)

    def games(self) -> Iterator[RatedRound]:
        """Yield the rated rounds in order, as the classic method takes them."""
        for lineup, results in self.rated:
            for rotation, series in enumerate(results):
                seats = lineup[rotation:] + lineup[:rotation]
                sides = (seats[::2], seats[1::2]) if self.rules.teams else tuple(zip(seats))
                for round_ in series:
                    yield RatedRound(sides, round_.places[: len(sides)])


def rated_tournaments(session: Session, rules: Rules | None) -> list[TournamentRow]:
    """Return the rated tournaments under `rules`, by default the latest one's, oldest first."""
    query = select(TournamentRow).where(col(TournamentRow.rated))
    rows = session.exec(query.order_by(col(TournamentRow.id))).all()
    return [row for row in rows if row.rules == str(rules or rows[-1].rules)]


def overall_tally(session: Session, rules: Rules, only: Sequence[Entrant] | None = None) -> Tally:
    """Return the tally of all rated results under `rules`.

    With `only`, the entrants are exactly those, in that order and whether or not they have played,
    and the results are those among them.
    """
    return gather(session, rated_tournaments(session, rules), rules, only)


def gather(
    session: Session,
    tournaments: Sequence[TournamentRow],
    rules: Rules,
    only: Sequence[Entrant] | None = None,
) -> Tally:
    """Return the tally of these tournaments. The same bots on the same decks count once."""
    tally = Tally(rules, list(only or ()))
    numbers: dict[object, int] = {entrant: bot for bot, entrant in enumerate(tally.entrants)}
    in_good_standing: set[int] = set()
    rated: dict[object, Played] = {}
    unrated: dict[object, Played] = {}
    seeds = Counter(tournament.seed for tournament in tournaments)
    disqualified = set(session.exec(select(BotRow.name).where(col(BotRow.disqualified))))
    staff = set(session.exec(select(BotRow.name).where(col(BotRow.is_staff))))
    for tournament in tournaments:
        bots: dict[int, int] = {}
        benched: set[int] = set()
        for row in entrants_of(session, tournament):
            entrant = Entrant.of(row)
            # In a match a bot may play itself, and each side then has a score of its own.
            key = entrant if tournament.rated else row.number
            if key not in numbers:
                if only is not None:
                    continue
                numbers[key] = len(numbers)
                tally.entrants.append(entrant)
            bots[row.number] = bot = numbers[key]
            tally.times[bot].add(row.timings)
            is_out = row.benched_after is not None or (
                tournament.rated and entrant.is_one_of(disqualified)
            )
            (benched if is_out else in_good_standing).add(bot)
        tally.benched |= benched
        seed = tournament.seed
        for number, lineup, results in _played(session, tournament, bots):
            kept = rated if benched.isdisjoint(lineup) else unrated
            if is_void(results):
                kept, results = unrated, without_winners(results)
            if seeds[seed] > 1:  # on the same decks, a lineup's rotations play the same series
                kept.setdefault((seed, number, from_lowest(lineup)), (lineup, results))
            else:
                kept[len(rated) + len(unrated)] = lineup, results
    tally.rated = list(rated.values())
    tally.unrated = [played for deals, played in unrated.items() if deals not in rated]
    tally.benched -= in_good_standing
    tally.disqualified = {
        bot for bot in tally.benched if tally.entrants[bot].is_one_of(disqualified)
    }
    tally.staff = {bot for bot, entrant in enumerate(tally.entrants) if entrant.is_one_of(staff)}
    return tally


def _played(
    session: Session, tournament: TournamentRow, bots: dict[int, int]
) -> Iterator[tuple[int, Lineup, Results]]:
    """Yield the number, lineup and results of each meeting among `bots`, renumbered by it."""

    @cache
    def renumbered(lineup: Lineup) -> Lineup:
        return tuple(bots[each] for each in lineup) if bots.keys() >= set(lineup) else ()

    query = (
        select(MeetingRow.number, MeetingRow.lineup, MeetingRow.results)
        .where(MeetingRow.tournament_id == tournament.id, IS_PLAYED)
        .order_by(col(MeetingRow.number))
    )
    for rows in session.connection().execute(query).partitions(500):
        for number, stored, results in rows:
            if lineup := renumbered(stored):
                yield number, lineup, results
