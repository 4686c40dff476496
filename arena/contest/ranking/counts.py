"""Counts a tally's rounds, series and faults.

A million rounds hold only some hundreds of distinct series. Each is read once, and the rest is
done on arrays.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

import numpy as np

from arena.contest.ranking.played import Played
from arena.durak import Outcome, Reason, Rules
from arena.durak.series import series_winners
from arena.ratings.evidence import Evidence, Integers
from arena.referee.job import Meeting
from arena.store.results import SeriesSummary


class Score(NamedTuple):
    rounds_won: int = 0
    rounds_drawn: int = 0
    rounds_lost: int = 0
    series_won: int = 0
    series_drawn: int = 0
    series_lost: int = 0


class Counts:
    """Counts adds up played meetings by bot, and by each two opponents."""

    def __init__(self, rules: Rules, bots: int, played: Played, benched: set[int]) -> None:
        self._rules, self._seats, self._bots, self._benched = rules, rules.players, bots, benched
        self._numbers, lineups, self._series, self._is_rated, self._distinct = played
        self._lineups = lineups.astype(np.int64)

    def scores(self) -> list[Score]:
        """Return each bot's score. Series against a benched bot count in that bot's alone."""
        counted = self._is_rated[:, None] | np.isin(self._lineups, list(self._benched))
        by_seat = [_scores_by_seat(series, self._rules) for series in self._distinct]
        totals = self._totals(np.array(by_seat, np.int64), len(Score._fields), counted)
        return [Score(*each) for each in totals]

    def faults(self) -> list[Counter[Reason]]:
        """Return each bot's faults by their reason."""
        reasons = list(Reason)
        by_seat = np.zeros((len(self._distinct), self._seats, len(reasons)), np.int64)
        for number, series in enumerate(self._distinct):
            for round_ in series:
                for seat, reason in round_.faults:
                    by_seat[number, seat, reasons.index(reason)] += 1
        has_faults = by_seat.sum((1, 2))[self._series].sum(1, keepdims=True) > 0
        totals = self._totals(by_seat, len(reasons), has_faults)
        return [+Counter(dict(zip(reasons, each, strict=True))) for each in totals]

    def first_losses(self) -> dict[int, tuple[int, int]]:
        """Return the series and the round that each bot first lost, in a single tournament."""
        first_round = np.zeros((len(self._distinct), self._seats), np.int64)
        for at, series in enumerate(self._distinct):
            for number, round_ in reversed(list(enumerate(series, 1))):
                first_round[at, list(Outcome(round_.places).losers)] = number
        found = []
        for position, rotation in product(range(self._seats), repeat=2):
            rounds = first_round[self._series[:, rotation], position - rotation]
            rows = np.flatnonzero(rounds)
            firsts = np.full(self._bots, len(rounds))
            np.minimum.at(firsts, self._lineups[rows, position], rows)
            for bot, row in enumerate(firsts.tolist()):
                if row < len(rounds):
                    number = Meeting(
                        int(self._numbers[row]), tuple(self._lineups[row])
                    ).series_number(rotation)
                    found.append((number, int(rounds[row]), bot))
        return {bot: (series, round_) for series, round_, bot in sorted(found, reverse=True)}

    def evidence(self) -> Evidence:
        """Return the rated results, as the fit and the ladder take them."""
        if self._rules.teams:
            teams = np.hstack([self._lineups[:, ::2], self._lineups[:, 1::2]])
            return Evidence(teams[self._is_rated], self._head_to_head([(0, 1)])[self._is_rated])
        bots, scores, sides = self.encounters()
        is_rated = np.tile(self._is_rated, sides * (sides - 1) // 2)
        return Evidence(bots[is_rated], scores[is_rated], sides)

    def encounters(self) -> Evidence:
        """Return the score of each two opponents of each meeting, rated or not."""
        rules = self._rules
        opponents = [
            (one, other)
            for one, other in combinations(range(self._seats), 2)
            if rules.side_of(one) != rules.side_of(other)
        ]
        bots = np.vstack([self._lineups[:, pair] for pair in opponents])
        return Evidence(bots, self._head_to_head(opponents), self._seats)

    def rounds_ahead(self, order: Sequence[int]) -> list[list[int]]:
        """Return the rounds in which the row was placed before the column, for bots in order."""
        bots, scores, _ = self.encounters()
        one, other = np.argsort(order)[bots].T
        ahead = np.zeros((len(order), len(order)), np.int64)
        np.add.at(ahead, (one, other), scores[:, 0])
        np.add.at(ahead, (other, one), scores[:, 2])
        rows: list[list[int]] = ahead.tolist()
        return rows

    def records(self, bots: Sequence[int], columns: Sequence[int]) -> list[list[list[int]]]:
        """Return the rounds ahead, and those behind, of each of these bots against each column.

        `columns` gives each bot of the tally its column, which it may share with others.
        """
        seated, scores, _ = self.encounters()
        row_of = np.full(self._bots, len(bots))  # the last row takes the bots that are not wanted
        row_of[list(bots)] = range(len(bots))
        rows, against = row_of[seated], np.array(columns, np.int64)[seated]
        sums = np.zeros((len(bots) + 1, max(columns, default=-1) + 1, 2), np.int64)
        np.add.at(sums, (rows[:, 0], against[:, 1]), scores[:, [0, 2]])
        np.add.at(sums, (rows[:, 1], against[:, 0]), scores[:, [2, 0]])
        by_bot: list[list[list[int]]] = sums[:-1].transpose(0, 2, 1).tolist()
        return by_bot

    def _head_to_head(self, pairs: list[tuple[int, int]]) -> Integers:
        """Return each meeting's rounds ahead, level and behind, for each pair of positions."""
        rounds = self._distinct
        owners = np.repeat(np.arange(len(rounds)), [len(each) for each in rounds])
        places = np.array([it.places for it in chain(*rounds)], np.int64).reshape(-1, self._seats)

        def in_rotation(one: int, other: int, rotation: int) -> Integers:
            results = np.sign(places[:, one - rotation] - places[:, other - rotation]) + 1
            by_series = np.bincount(owners * 3 + results, minlength=len(rounds) * 3)
            return by_series.reshape(-1, 3)[self._series[:, rotation]]

        rotations = range(self._seats)
        return np.vstack([sum(in_rotation(*pair, it) for it in rotations) for pair in pairs])

    def _totals(self, by_seat: Integers, width: int, counted: np.ndarray) -> list[list[int]]:
        """Add up by bot what each distinct series gives each seat, where `counted` allows."""
        by_seat = by_seat.reshape(-1, self._seats, width).astype(np.float64)
        totals = np.zeros((width, self._bots))
        for position, rows in enumerate(np.broadcast_to(counted, self._lineups.shape).T):
            bots, series = self._lineups[rows, position], self._series[rows]
            for rotation in range(self._seats):
                for total, gains in zip(totals, by_seat[:, position - rotation].T, strict=True):
                    total += np.bincount(bots, gains[series[:, rotation]], len(total))
        by_bot: list[list[int]] = totals.T.astype(np.int64).tolist()
        return by_bot


def _scores_by_seat(series: SeriesSummary, rules: Rules) -> list[Score]:
    seats = range(rules.players)
    outcomes = [Outcome(round_.places) for round_ in series]
    if not outcomes:
        return [Score() for _ in seats]
    won = Counter(seat for outcome in outcomes for seat in outcome.winners)
    lost = Counter(seat for outcome in outcomes for seat in outcome.losers)
    drawn = sum(outcome.is_draw for outcome in outcomes)
    winners = series_winners([won[seat] for seat in seats], rules)
    return [
        Score(
            rounds_won=won[seat],
            rounds_drawn=drawn,
            rounds_lost=lost[seat],
            series_won=seat in winners,
            series_drawn=not winners,
            series_lost=bool(winners) and seat not in winners,
        )
        for seat in seats
    ]
