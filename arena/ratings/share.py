"""Measures one bot's share of the rounds against another, with a mirrored pair as one sample."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Z_95 = 1.959964
"""Standard errors on each side of a 95% interval."""

PRIOR_PAIRS = 8
"""The measured scatter of pairs is blended with this many imagined pairs of independent rounds.
A handful of pairs may agree by chance, and must not then claim a variance of zero."""

Pair = tuple[int, int, int]
"""The rounds that a bot has won, drawn and lost in a mirrored pair."""


@dataclass(slots=True)
class Share:
    """A Share sums one bot's points against another, pair by pair. A drawn round counts half."""

    pairs: int = 0
    rounds: int = 0
    points: float = 0.0
    # The sums of squares and products that the scatter of the pairs follows from.
    _points_points: float = 0.0
    _points_rounds: float = 0.0
    _rounds_rounds: int = 0

    @classmethod
    def of(cls, pairs: Iterable[Pair]) -> "Share":
        """Return the share of all these pairs."""
        share = cls()
        for pair in pairs:
            share.add(*pair)
        return share

    def add(self, won: int, drawn: int, lost: int) -> None:
        """Count the rounds of one mirrored pair of series. Raise ValueError if it has none."""
        points, rounds = won + drawn / 2, won + drawn + lost
        if min(won, drawn, lost) < 0 or not rounds:
            raise ValueError(f"{won} won, {drawn} drawn and {lost} lost is not a pair's score.")
        self.pairs += 1
        self.rounds += rounds
        self.points += points
        self._points_points += points * points
        self._points_rounds += points * rounds
        self._rounds_rounds += rounds * rounds

    @property
    def value(self) -> float:
        return self.points / self.rounds if self.rounds else 0.5

    @property
    def dependence(self) -> float:
        """The variance, as a multiple of what it would be if the rounds were independent.

        It tends to 0 for identical bots, whose every pair is level.
        """
        if not self.pairs:
            return 1.0
        share, rounds_a_pair = self.value, self.rounds / self.pairs
        seen = (
            self._points_points - 2 * share * self._points_rounds + share**2 * self._rounds_rounds
        )
        expected = (self.pairs - 1) * rounds_a_pair * share * (1 - share)
        imagined = PRIOR_PAIRS * rounds_a_pair / 4
        return (seen + imagined) / (expected + imagined)

    def interval(self, z: float = Z_95) -> tuple[float, float]:
        """Return Wilson's interval for as many independent rounds as these are worth."""
        if not self.pairs:
            return 0.0, 1.0
        share, doubt = self.value, z * z * self.dependence / self.rounds
        middle = (share + doubt / 2) / (1 + doubt)
        reach = math.sqrt(doubt * share * (1 - share) + doubt**2 / 4) / (1 + doubt)
        return max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))


def lead(one: Sequence[Pair], other: Sequence[Pair]) -> tuple[float, float]:
    """Return how much greater one bot's share is than another's, and the reach of a 95% interval.

    They have played the same deals in the same order, so the luck that they share cancels out.
    """
    ours, theirs = Share.of(one), Share.of(other)

    def pull(pair: Pair, share: Share) -> float:
        return (pair[0] + pair[1] / 2 - share.value * sum(pair)) * share.pairs / share.rounds

    seen = sum((pull(a, ours) - pull(b, theirs)) ** 2 for a, b in zip(one, other, strict=True))
    imagined = PRIOR_PAIRS * (ours.pairs / ours.rounds + theirs.pairs / theirs.rounds) / 4
    variance = (seen + imagined) / (ours.pairs - 1 + PRIOR_PAIRS) / ours.pairs
    return ours.value - theirs.value, Z_95 * math.sqrt(variance)
