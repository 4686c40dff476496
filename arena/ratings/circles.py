"""Finds circles, where A beats B beats C beats A, which no single number for a bot can show."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.ratings.share import Share

MOST_CIRCLES = 20


def clearly_beats(share: Share, bots: int) -> bool:
    """Return whether a share is clearly above one half, in a field of this many bots.

    The bar rises with the size of the field, or chance alone would make circles in a large one.
    """
    z = NormalDist().inv_cdf(1 - min(0.025, 0.2 / max(bots, 1)))
    return share.value > 0.5 and share.interval(z)[0] > 0.5


def circles(beats: NDArray[np.bool_]) -> list[tuple[int, ...]]:
    """Return the circles, shortest first, each from its best bot.

    `beats` says whether the row clearly beats the column. Bots are numbered best first.
    """
    beaten = [int.from_bytes(row, "little") for row in np.packbits(beats, 1, bitorder="little")]
    found: list[tuple[int, ...]] = []
    # Every circle has an upset in it: a win over a bot that is ranked higher.
    for bot, upsets in enumerate(np.tril(beats, -1).T):
        if ends := set(np.flatnonzero(upsets).tolist()):
            longest = len(found[-1]) if len(found) == MOST_CIRCLES else len(beats)
            ways = {*found, *map(_from_lowest, _shortest_ways(beaten, bot, ends, longest))}
            found = sorted(ways, key=lambda circle: (len(circle), circle))[:MOST_CIRCLES]
    return found


def _shortest_ways(
    beaten: list[int], start: int, ends: set[int], longest: int
) -> Iterator[tuple[int, ...]]:
    """Yield the shortest way from `start` to each of `ends`. `beaten` has a bit for each win."""
    ways: list[tuple[int, ...]] = [(start,)]
    seen, left = 1 << start, len(ends)
    for way in ways:
        if not left or len(way) == longest:
            return
        new = beaten[way[-1]] & ~seen
        seen |= new
        while new:
            bot = (new & -new).bit_length() - 1
            new ^= 1 << bot
            ways.append((*way, bot))
            if bot in ends:
                left -= 1
                yield ways[-1]


def _from_lowest(circle: tuple[int, ...]) -> tuple[int, ...]:
    first = circle.index(min(circle))
    return circle[first:] + circle[:first]
