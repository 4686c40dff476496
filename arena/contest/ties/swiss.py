"""Pairs the stages of a Swiss tournament, and keeps its table."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import combinations
from random import Random

from arena.contest.ties.course import Course, Fixture, Line, Slot
from arena.contest.ties.umpire import Umpire
from arena.store.results import Lineup

_NOISE_BITS = 24
_REACH = 32
"""An opponent is first sought within this many places of the ideal, to keep wide fields quick."""


def play_swiss(umpire: Umpire) -> Course:
    """Return the stages as far as the umpire can decide them. They end if none can be paired."""
    course, everyone = umpire.course, range(umpire.terms.bots)
    finished: list[Fixture] = []
    for number in range(1, umpire.terms.swiss_stages + 1):
        bots = [bot for bot in everyone if not umpire.is_benched(bot)]
        pairings = umpire.scheduled_pairings(len(bots) // 2) or _pair(bots, finished)
        if not pairings:
            break
        byes = [(bot,) for bot in set(bots).difference(*pairings)]
        stage = f"Stage {number}"
        umpire.play([course.add(stage, "swiss", *map(Slot, each)) for each in pairings + byes])
        if not course.is_over:
            break
        finished = [*course.fixtures]
    course.lines = _table(everyone, finished, set(filter(umpire.is_benched, everyone)))
    return course


def _share(fixture: Fixture, bot: int) -> float:
    return 0.5 if fixture.decided_by == "draw" else float(fixture.winner == bot)


def _points(fixtures: Sequence[Fixture]) -> dict[int, float]:
    points: dict[int, float] = defaultdict(float)
    for fixture in fixtures:
        for bot in fixture.bots:
            points[bot] += _share(fixture, bot)
    return points


def _table(bots: Sequence[int], fixtures: Sequence[Fixture], benched: Container[int]) -> list[Line]:
    points = _points(fixtures)
    buchholz, sonneborn_berger = dict.fromkeys(bots, 0.0), dict.fromkeys(bots, 0.0)
    lead = dict.fromkeys(bots, 0)
    for fixture in fixtures:
        # With a bye, the bot stands in for its own opponent.
        for bot, other in zip(fixture.bots, reversed(fixture.bots), strict=True):
            buchholz[bot] += points[other]
            sonneborn_berger[bot] += points[other] * _share(fixture, bot)
            lead[bot] += fixture.rounds_won(bot) - fixture.rounds_won(other)
    figures = {bot: (points[bot], buchholz[bot], sonneborn_berger[bot], lead[bot]) for bot in bots}
    order = sorted(bots, key=lambda bot: (bot not in benched, figures[bot], -bot), reverse=True)
    return [Line(place, bot, *figures[bot]) for place, bot in enumerate(order, 1)]


def _pair(bots: Sequence[int], fixtures: Sequence[Fixture]) -> list[Lineup]:
    """Return the next stage's pairings, or none if it would repeat a pairing or a bye."""
    points, had = _points(fixtures), {frozenset(each.bots) for each in fixtures}
    order = sorted(bots, key=lambda bot: (-points[bot], bot))
    if len(order) % 2 == 0:
        return _match(order, points, had)
    byes = (bot for bot in reversed(order) if frozenset([bot]) not in had)
    tries = (_match([bot for bot in order if bot != bye], points, had) for bye in byes)
    return next(filter(None, tries), [])


def _match(
    order: Sequence[int], points: Mapping[int, float], had: Container[frozenset[int]]
) -> list[Lineup]:
    """Pair all these bots anew, or none of them.

    The first aim is that opponents have close points. The second is that, among bots with equal
    points, the upper half meets the lower half in order. Fixed noise breaks the remaining ties, so
    that the pairing does not depend on the matching algorithm.
    """
    count, noise = len(order), Random(0)
    level = Counter(points[bot] for bot in order)
    for reach in (_REACH, count):
        costs = {}
        for (high, one), (low, other) in combinations(enumerate(order), 2):
            gap = round(2 * (points[one] - points[other]))
            astray = low - high - (0 if gap else level[points[one]] // 2)
            if abs(astray) <= reach and frozenset((one, other)) not in had:
                cost = (gap**2 * count**3 + astray**2) * count << _NOISE_BITS
                costs[high, low] = cost + noise.getrandbits(_NOISE_BITS)
        if 2 * len(matching := _cheapest_matching(costs)) == count:
            return [(order[high], order[low]) for high, low in matching]
    return []


def _cheapest_matching(costs: Mapping[tuple[int, int], int]) -> list[list[int]]:
    """Return the cheapest of the largest sets of these pairs that share no member, in order."""
    import rustworkx  # it is slow to import, and only this needs it

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    dearest = max(costs.values(), default=0)
    graph.extend_from_weighted_edge_list([(*it, dearest + 1 - cost) for it, cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted(map(sorted, matching))
