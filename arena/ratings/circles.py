"""Finds circles, where A beats B beats C beats A, which no single number for a bot can show."""

from collections import defaultdict, deque
from collections.abc import Mapping
from statistics import NormalDist

from arena.ratings.share import Share

MOST_CIRCLES = 20


def circles(shares: Mapping[tuple[int, int], Share], bots: int) -> list[tuple[int, ...]]:
    """Return the circles, shortest first, each from its best bot. Bots are numbered best first.

    A bot beats another only if its share is clearly above one half. The bar rises with the size
    of the field, or chance alone would make circles in a large one.
    """
    z = NormalDist().inv_cdf(1 - min(0.025, 0.2 / max(bots, 1)))
    beats: dict[int, list[int]] = defaultdict(list)
    for (bot, other), share in sorted(shares.items()):
        if share.value > 0.5 and share.interval(z)[0] > 0.5:
            beats[bot].append(other)
    # Every circle has an upset in it: a win over a bot that is ranked higher.
    upsets = [(bot, other) for bot in beats for other in beats[bot] if other < bot]
    found = {from_lowest(way) for bot, other in upsets if (way := _shortest_way(beats, other, bot))}
    return sorted(found, key=lambda circle: (len(circle), circle))[:MOST_CIRCLES]


def _shortest_way(beats: Mapping[int, list[int]], start: int, end: int) -> tuple[int, ...]:
    ways: dict[int, tuple[int, ...]] = {start: (start,)}
    waiting = deque([start])
    while waiting and end not in ways:
        bot = waiting.popleft()
        for beaten in beats.get(bot, ()):
            if beaten not in ways:
                ways[beaten] = (*ways[bot], beaten)
                waiting.append(beaten)
    return ways.get(end, ())


def from_lowest(circle: tuple[int, ...]) -> tuple[int, ...]:
    """Return the circle turned to begin at its lowest number, the same for all its rotations."""
    first = circle.index(min(circle))
    return circle[first:] + circle[:first]
