"""Gathers the results of tournaments under one rule set, ready to be counted and rated."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlmodel import Session, col, func, select

from arena.contest.roster.entrants import Entrant
from arena.contest.roster.status import LADDER_FORMAT
from arena.contest.tournament.catalog import entrants_of
from arena.durak import Rules
from arena.ratings.model import RatedRound
from arena.referee.job import Meeting
from arena.referee.results import bucket_seconds
from arena.store.results import Results
from arena.store.tables import BotRow, EntrantRow, TournamentRow

if TYPE_CHECKING:
    from arena.contest.ranking.counts import Counts
    from arena.contest.ranking.played import Played

MOST_UNLISTED = 500
"""The most entrants that are fitted besides those listed, since a fit's memory is quadratic."""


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
    played: Played = field(init=False)
    benched: set[int] = field(default_factory=set)
    """These bots were benched wherever they played, or are disqualified."""
    disqualified: set[int] = field(default_factory=set)
    staff: set[int] = field(default_factory=set)
    """They are rated, but take no place."""
    times: dict[int, AnswerTimes] = field(default_factory=lambda: defaultdict(AnswerTimes))
    has_rungs: bool = False
    """Some of the results are the ladder's."""

    @classmethod
    def of(
        cls,
        rules: Rules,
        entrants: Iterable[Entrant],
        meetings: Iterable[tuple[Meeting, Results | None]],
        benched: Iterable[int] = (),
    ) -> Tally:
        """Return one tournament's tally, with no database. Meetings come in schedule order."""
        from arena.contest.ranking.played import Played  # NumPy is slow to import

        tally = cls(rules, list(entrants), benched=set(benched))
        tally.played = Played.of(meetings, rules.players, tally.benched)
        return tally

    @cached_property
    def counts(self) -> Counts:
        """Return the counts of its rounds, series and faults."""
        from arena.contest.ranking.counts import Counts  # NumPy is slow to import

        return Counts(self.rules, len(self.entrants), self.played, self.benched)

    def recent(self, listed: int) -> Tally:
        """Return the part of a `field_tally` that is fitted: the listed, and the latest others."""
        if len(self.entrants) <= (bots := listed + MOST_UNLISTED):
            return self
        part = replace(self, entrants=self.entrants[:bots])
        part.played = self.played.among_first(bots)
        return part

    def games(self) -> Iterator[RatedRound]:
        """Yield the rated rounds in order, as the classic method takes them."""
        played = self.played
        for at in played.is_rated.nonzero()[0]:
            lineup = tuple(played.lineups[at].tolist())
            for rotation, series in enumerate(played.series[at].tolist()):
                seats = lineup[rotation:] + lineup[:rotation]
                sides = (seats[::2], seats[1::2]) if self.rules.teams else tuple(zip(seats))
                for round_ in played.distinct[series]:
                    yield RatedRound(sides, round_.places[: len(sides)])


def rated_tournaments(session: Session, rules: Rules | None) -> list[TournamentRow]:
    """Return the rated tournaments under `rules`, by default the latest one's, oldest first."""
    query = select(TournamentRow).where(col(TournamentRow.rated))
    rows = session.exec(query.order_by(col(TournamentRow.id))).all()
    return [row for row in rows if row.rules == str(rules or rows[-1].rules)]


def overall_tally(session: Session, rules: Rules, only: Sequence[Entrant]) -> Tally:
    """Return the tally of all rated results under `rules` among the entrants in `only`.

    Its entrants are exactly those, in that order and whether or not they have played.
    """
    return gather(session, rated_tournaments(session, rules), rules, only)


def field_tally(session: Session, rules: Rules, listed: Sequence[Entrant]) -> Tally:
    """Return the tally of all rated results under `rules`, with the `listed` entrants first.

    The others, such as earlier versions, follow in the order of their last play, the latest first.
    """
    columns = [getattr(EntrantRow, name) for name in Entrant._fields]
    query = select(*columns).join(TournamentRow).filter_by(rated=True, rules=str(rules))
    latest = func.max(col(EntrantRow.tournament_id)).desc()
    rows = session.connection().execute(query.group_by(*columns).order_by(latest, *columns))
    everyone = dict.fromkeys([*listed, *map(Entrant._make, rows)])
    return overall_tally(session, rules, only=list(everyone))


def gather(
    session: Session,
    tournaments: Sequence[TournamentRow],
    rules: Rules,
    only: Sequence[Entrant] | None = None,
) -> Tally:
    """Return the tally of these tournaments. The same bots on the same decks count once."""
    from arena.contest.ranking.played import Played, Source  # NumPy is slow to import

    has_rungs = any(each.format == LADDER_FORMAT for each in tournaments)
    tally = Tally(rules, list(only or ()), has_rungs=has_rungs)
    numbers: dict[object, int] = {entrant: bot for bot, entrant in enumerate(tally.entrants)}
    in_good_standing: set[int] = set()
    sources = []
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
        sources.append(Source(tournament, bots, benched))
    tally.played = Played.read(session, sources, rules.players)
    tally.benched -= in_good_standing
    tally.disqualified = {
        bot for bot in tally.benched if tally.entrants[bot].is_one_of(disqualified)
    }
    tally.staff = {bot for bot, entrant in enumerate(tally.entrants) if entrant.is_one_of(staff)}
    return tally
