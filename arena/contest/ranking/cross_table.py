"""Works out how each bot did against each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.contest.ranking.tally import Tally
from arena.ratings.circles import circles
from arena.ratings.share import Share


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
    """Each two bots that met have a cell both ways round, seen from the side of the first."""
    circles: list[tuple[int, ...]]
    """Each bot clearly beats the next, and the last the first."""


def cross_table(tally: Tally, order: Sequence[int]) -> tuple[CrossTable, list[list[int]]]:
    """Return the table, and the number of rounds in which each bot was placed before each other."""
    place = {bot: at for at, bot in enumerate(order)}
    shares: dict[tuple[int, int], Share] = defaultdict(Share)
    ahead = [[0] * len(order) for _ in order]
    bots, scores, _ = tally.counts.encounters()
    for (first, second), (won, drawn, lost) in zip(bots.tolist(), scores.tolist(), strict=True):
        one, other = place[first], place[second]
        shares[one, other].add(won, drawn, lost)
        shares[other, one].add(lost, drawn, won)
        ahead[one][other] += won
        ahead[other][one] += lost
    cells = {pair: HeadToHead(it.value, *it.interval(), it.rounds) for pair, it in shares.items()}
    return CrossTable(cells=cells, circles=circles(shares, len(order))), ahead
