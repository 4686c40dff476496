"""Holds results in the form that the fit takes."""

from collections.abc import Sequence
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

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, int, int, int]]) -> "Evidence":
        """Return the evidence in rows of a bot, its opponent, and rounds won, drawn and lost."""
        table = np.array(rows, dtype=np.int64).reshape(-1, 5)
        return cls(table[:, :2], table[:, 2:])

    def pairings(self) -> tuple[Integers, Integers]:
        """Return the distinct rows of `bots`, and which of them each row is."""
        which = np.zeros(len(self.bots), dtype=np.int64)
        for column in self.bots.T:  # many times quicker than np.unique along an axis
            which = np.unique(which * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
        distinct = np.zeros((which.max(initial=-1) + 1, self.bots.shape[1]), dtype=np.int64)
        distinct[which] = self.bots
        return distinct, which

    def facing_one_way(self) -> "Evidence":
        """Return the same evidence with the same side first whenever two sides meet."""
        bots = np.sort(self.bots.reshape(len(self.bots), 2, self.bots.shape[1] // 2))
        turned = bots[:, 0, :1] > bots[:, 1, :1]
        bots = np.where(turned[..., None], bots[:, ::-1], bots).reshape(self.bots.shape)
        return Evidence(bots, np.where(turned, self.scores[:, ::-1], self.scores), self.sides)
