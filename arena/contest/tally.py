"""Gathers the results of tournaments under one rule set, ready to be counted and rated."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlmodel import Session

from arena.contest.catalog import entrants_of, meetings_of
from arena.contest.entrants import Entrant
from arena.durak import Outcome, Reason, Rules
from arena.durak.series import series_winners
from arena.ratings.model import Game
from arena.store.results import read_series, split_series
from arena.store.tables import TournamentRow

Series = tuple[tuple[int, ...], str]
"""The bots by seat, and the results as stored."""


@dataclass
class Score:
    rounds_won: int = 0
    rounds_drawn: int = 0
    rounds_lost: int = 0
    series_won: int = 0
    series_drawn: int = 0
    series_lost: int = 0


@dataclass
class Tally:
    """Bots are numbered by their place in `entrants`."""

    rules: Rules
    entrants: list[Entrant] = field(default_factory=list)
    rated: list[Series] = field(default_factory=list)
    """In schedule order."""
    unrated: list[Series] = field(default_factory=list)
    """The series of benched bots."""
    benched: set[int] = field(default_factory=set)
    """The bots that were benched wherever they played."""

    def games(self) -> Iterator[Game]:
        for seats, series in self.rated:
            sides = (seats[::2], seats[1::2]) if self.rules.teams else tuple(zip(seats))
            for round_ in read_series(series):
                yield Game(sides, round_.places[: len(sides)])

    def scores(self) -> list[Score]:
        """Series against a benched bot count in that bot's score alone."""
        scores = [Score() for _ in self.entrants]
        for is_rated, all_series in ((True, self.rated), (False, self.unrated)):
            for (seats, series), times in Counter(all_series).items():
                for bot, gain in zip(seats, _scores_by_seat(series, self.rules), strict=True):
                    if is_rated or bot in self.benched:
                        for key, amount in vars(gain).items():
                            vars(scores[bot])[key] += amount * times
        return scores

    def faults(self) -> dict[int, Counter[Reason]]:
        faults: dict[int, Counter[Reason]] = defaultdict(Counter)
        for seats, series in (*self.rated, *self.unrated):
            for round_ in read_series(series):
                for seat, reason in round_.faults:
                    faults[seats[seat]][reason] += 1
        return faults

    def rounds_ahead(self) -> Counter[tuple[int, int]]:
        """How often the first bot was placed before the second."""
        ahead: Counter[tuple[int, int]] = Counter()
        for (seats, series), times in Counter((*self.rated, *self.unrated)).items():
            for places, _ in read_series(series):
                for bot, place in zip(seats, places, strict=True):
                    for other, its_place in zip(seats, places, strict=True):
                        ahead[bot, other] += times * (place < its_place)
        return ahead


def gather(session: Session, tournaments: Sequence[TournamentRow], rules: Rules) -> Tally:
    tally = Tally(rules)
    numbers: dict[object, int] = {}
    in_good_standing: set[int] = set()
    # By what makes a series a repeat of another: the same decks, and the same bots in each seat.
    rated: dict[object, Series] = {}
    unrated: dict[object, Series] = {}
    for tournament in tournaments:
        bots, benched = [], set()
        for row in entrants_of(session, tournament):
            entrant = Entrant.of(row)
            # In a match a bot may play itself, and each side then has a score of its own.
            bot = numbers.setdefault(entrant if tournament.rated else row.number, len(numbers))
            bots.append(bot)
            if bot == len(tally.entrants):
                tally.entrants.append(entrant)
            if row.benched_after is None:
                in_good_standing.add(bot)
            else:
                benched.add(bot)
        for meeting, results in meetings_of(session, tournament):
            for rotation, series in enumerate(split_series(results or "")):
                seats = tuple(bots[entrant] for entrant in meeting.seats(rotation))
                kept = rated if benched.isdisjoint(seats) else unrated
                kept.setdefault((tournament.seed, meeting.number, seats), (seats, series))
    tally.rated = list(rated.values())
    tally.unrated = [series for deals, series in unrated.items() if deals not in rated]
    tally.benched = set(numbers.values()) - in_good_standing
    return tally


def _scores_by_seat(series: str, rules: Rules) -> list[Score]:
    scores = [Score() for _ in range(rules.players)]
    for round_ in read_series(series):
        outcome = Outcome(round_.places)
        for seat, score in enumerate(scores):
            score.rounds_won += seat in outcome.winners
            score.rounds_drawn += outcome.is_draw
            score.rounds_lost += seat in outcome.losers
    winners = series_winners([score.rounds_won for score in scores], rules)
    for seat, score in enumerate(scores):
        score.series_won = int(seat in winners)
        score.series_drawn = int(not winners)
        score.series_lost = int(bool(winners) and seat not in winners)
    return scores
