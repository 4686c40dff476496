"""Decides who meets whom, in passes in each of which every bot plays about as often."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import comb, gcd

Group = tuple[int, ...]
Passes = list[list[Group]]

ALL_GROUPS_UP_TO = 35
"""Tables of three or more take every possible group while there are no more than this."""


def everyone(bots: int, players: int) -> Passes:
    """Return groups in which every two bots meet, and every bot plays equally often."""
    if players == 2:
        return _pairs(bots)
    if comb(bots, players) <= ALL_GROUPS_UP_TO:
        return [list(combinations(range(bots), players))]
    return [
        list(
            dict.fromkeys(tuple(sorted((at + bot) % bots for at in pattern)) for bot in range(bots))
        )
        for pattern in _patterns(bots, players)
    ]


def against(candidates: Sequence[int], others: Sequence[int], players: int) -> Passes:
    """Return groups in which each candidate meets the same sets of others, equally often."""
    if comb(len(others), players - 1) <= len(others):
        sets = list(combinations(others, players - 1))
    else:
        ring = [*others, *others]
        sets = [tuple(ring[at : at + players - 1]) for at in range(len(others))]
    return [[(candidate, *opponents) for candidate in candidates] for opponents in sets]


def _pairs(bots: int) -> Passes:
    """Pair the bots by the circle method, in which pairs with the same sum share no bot."""
    circle = bots - 1 + bots % 2
    by_sum: dict[int, list[Group]] = defaultdict(list)
    for first, second in combinations(range(bots), 2):
        by_sum[(first + (first if second == circle else second)) % circle].append((first, second))
    # Neighbouring sums would join the bots in one long chain, so early passes take scattered ones.
    return [by_sum[total] for total in _scattered(circle) if total in by_sum]


def _scattered(count: int) -> list[int]:
    """Return 0 to count - 1, in an order with no short period."""
    stride = next(
        step for step in range(int(count * 0.618) + 1, 2 * count + 1) if gcd(step, count) == 1
    )
    return sorted(range(count), key=lambda number: (pow(number, 3, count) * stride % count, number))


def _patterns(bots: int, players: int) -> list[Group]:
    """Return groups that, turned through all the bots, join each two about equally often."""
    met: Counter[int] = Counter()  # by how far apart two bots are on a circle

    def distances(bot: int, others: Sequence[int]) -> list[int]:
        # Both ways round: two bots that are opposite meet twice as the group turns.
        return [apart % bots for other in others for apart in (bot - other, other - bot)]

    def repeats(bot: int, pattern: list[int]) -> int:
        new = Counter(distances(bot, pattern))
        return sum((met[each] + times) ** 3 - met[each] ** 3 for each, times in new.items())

    patterns = []
    while missing := [distance for distance in range(bots // 2, 0, -1) if not met[distance]]:
        pattern = [0, missing[0]]
        met.update(distances(missing[0], [0]))
        while len(pattern) < players:
            free = (bot for bot in range(bots) if bot not in pattern)
            chosen = min(free, key=lambda bot: repeats(bot, pattern))
            met.update(distances(chosen, pattern))
            pattern.append(chosen)
        patterns.append(tuple(pattern))
    return patterns
