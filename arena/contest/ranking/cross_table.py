"""Works out how each bot did against each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from arena.contest.ranking.tally import Tally

if TYPE_CHECKING:
    from arena.contest.ranking.pairings import Pairings


class HeadToHead(NamedTuple):
    """This says how one bot did against another."""

    share: float
    """It won this share of the rounds, a draw counting half."""
    low: float
    high: float
    """The low and the high bound the share's 95% interval."""
    rounds: int


@dataclass(frozen=True, kw_only=True)
class CrossTable:
    """The cross table has every head-to-head. Bots go by their place in the standings, from 0."""

    cells: dict[tuple[int, int], HeadToHead]
    """Each two bots that met have a cell both ways round, seen from the side of the first.

    They are made when first asked for. In a wide field, `row` takes far less time and memory.
    """
    circles: list[tuple[int, ...]]
    """Each bot clearly beats the next, and the last the first."""

    def row(self, bot: int) -> dict[int, HeadToHead]:
        """Return one bot's cells by their column, in order."""
        if "cells" in vars(self):
            own = ((column, cell) for (row, column), cell in self.cells.items() if row == bot)
            return dict(sorted(own))
        rows: _Rows = vars(self)["_rows"]
        return rows[bot]

    if not TYPE_CHECKING:  # or any name would pass as an attribute

        def __getattr__(self, name: str) -> object:
            if name != "cells" or "_rows" not in vars(self):
                raise AttributeError(f"'CrossTable' object has no attribute {name!r}")
            rows = vars(self)["_rows"]
            cells = {(at, column): it for at in range(rows.bots) for column, it in rows[at].items()}
            return vars(self).setdefault("cells", cells)


class _Rows:
    """_Rows makes the cells of a row when it is asked for. Equal cells are one object."""

    def __init__(self, pairings: Pairings, bots: int) -> None:
        self._pairings, self.bots = pairings, bots
        self._made: dict[int, HeadToHead] = {}

    def __getitem__(self, bot: int) -> dict[int, HeadToHead]:
        kinds = self._pairings.kinds(bot) if 0 <= bot < self.bots else []
        for kind in set(kinds).difference(self._made, [-1]):
            share = self._pairings.share(kind)
            self._made[kind] = HeadToHead(share.value, *share.interval(), share.rounds)
        return {column: self._made[kind] for column, kind in enumerate(kinds) if kind >= 0}


class Corner(NamedTuple):
    """A corner is the part of a cross table that is shown."""

    rows: list[dict[int, HeadToHead]]
    """These are the best bots' cells, by column."""
    columns: list[int]


def corner(table: CrossTable, bots: int, size: int) -> Corner:
    """Return the rows of the best `size` bots, and the best `size` opponents that they met.

    A table of no more bots than that is returned whole.
    """
    rows = [table.row(bot) for bot in range(min(bots, size))]
    columns = range(bots) if bots <= size else sorted(set[int]().union(*rows))[:size]
    return Corner(rows, list(columns))


def cross_table(tally: Tally, order: Sequence[int]) -> CrossTable:
    """Return the cross table of the bots in this order, with its cells not yet made."""
    from arena.contest.ranking.pairings import Pairings  # NumPy is slow to import

    pairings = Pairings(tally.counts.encounters(), order)
    table = object.__new__(CrossTable)
    vars(table).update(circles=pairings.circles(), _rows=_Rows(pairings, len(order)))
    return table
