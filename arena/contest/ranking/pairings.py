"""Sums the rounds of each two bots. A wide field has few distinct sums, so each is kept once."""

from collections.abc import Sequence

import numpy as np

from arena.ratings.circles import circles, clearly_beats
from arena.ratings.evidence import Evidence, distinct_rows
from arena.ratings.share import Share


class Pairings:
    """Pairings holds each bot's share against each other. Bots go by their place in `order`."""

    def __init__(self, encounters: Evidence, order: Sequence[int]) -> None:
        met = encounters._replace(bots=np.argsort(order)[encounters.bots]).facing_one_way()
        pairs, which = met.pairings()
        won, drawn, lost = met.scores.T
        halves, rounds = 2 * won + drawn, won + drawn + lost
        factors = (
            (1, 1),
            (rounds, 1),
            (halves, 1),
            (halves, halves),
            (halves, rounds),
            (rounds, rounds),
        )
        sums = np.zeros((len(factors), len(pairs)), np.int64)
        for total, (one, other) in zip(sums, factors, strict=True):
            np.add.at(total, which, one * other)
        firsts, kinds = distinct_rows(sums)
        self._sums = sums[:, firsts].T
        self._kinds = np.full((len(order), len(order)), -1, np.int32)
        """Twice the number of a row of sums, and one more for the second bot's side of it."""
        self._kinds[pairs[:, 0], pairs[:, 1]] = 2 * kinds
        self._kinds[pairs[:, 1], pairs[:, 0]] = 2 * kinds + 1

    def kinds(self, row: int) -> list[int]:
        """Return by column the kind of a bot's share, or -1 where the two have not met."""
        kinds: list[int] = self._kinds[row].tolist()
        return kinds

    def share(self, kind: int) -> Share:
        """Return the share of this kind."""
        pairs, rounds, halves, halves_halves, halves_rounds, squares = self._sums[
            kind // 2
        ].tolist()
        if kind % 2:
            halves_halves += 4 * (squares - halves_rounds)
            halves, halves_rounds = 2 * rounds - halves, 2 * squares - halves_rounds
        return Share(pairs, rounds, halves / 2, halves_halves / 4, halves_rounds / 2, squares)

    def circles(self) -> list[tuple[int, ...]]:
        """Return the circles of bots that clearly beat each other, the shortest first."""
        shares = map(self.share, range(2 * len(self._sums)))
        is_clear = [clearly_beats(share, len(self._kinds)) for share in shares]
        return circles(np.array([*is_clear, False])[self._kinds])
