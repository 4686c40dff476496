"""Holds results in the form that the fit takes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


class Evidence(NamedTuple):
    """Evidence has a row for each mirrored pair of series, or each two sides of a larger table."""

    bots: Integers
    """A row holds the bots of one side and then those of the other, by any numbering from 0."""
    scores: Integers
    """The rounds that the first side won, drew and lost."""
    sides: int = 2
    """How many sat at a table."""

    @property
    def overlap(self) -> float:
        """A side's results against the others are correlated, which multiplies variance by this."""
        return (self.sides + 1) / 3

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, int, int, int]]) -> "Evidence":
        """Return the evidence in rows of a bot, its opponent, and rounds won, drawn and lost."""
        table = np.array(rows, dtype=np.int64).reshape(-1, 5)
        return cls(table[:, :2], table[:, 2:])

    def pairings(self) -> tuple[Integers, Integers]:
        """Return the distinct rows of `bots`, and which of them each row is."""
        firsts, which = distinct_rows(self.bots.T)
        return self.bots[firsts], which

    def facing_one_way(self) -> "Evidence":
        """Return the same evidence with the same side first whenever two sides meet."""
        bots = np.sort(self.bots.reshape(len(self.bots), 2, self.bots.shape[1] // 2))
        turned = bots[:, 0, :1] > bots[:, 1, :1]
        bots = np.where(turned[..., None], bots[:, ::-1], bots).reshape(self.bots.shape)
        return Evidence(bots, np.where(turned, self.scores[:, ::-1], self.scores), self.sides)


def distinct_rows(columns: Iterable[Integers]) -> tuple[Integers, Integers]:
    """Return where each distinct row first is, in sorted order, and which of them each row is.

    The columns hold no negative number. This is many times quicker than np.unique along an axis.
    """
    keys = np.zeros(1, np.int64)
    for column in columns:
        base = int(column.max(initial=0)) + 1
        if (int(keys.max(initial=0)) + 1) * base >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
