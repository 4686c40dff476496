"""Seats the groups, and puts their meetings in order."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

from arena.contest.settings import SEATINGS, Settings
from arena.contest.tournament.groups import Group, Passes
from arena.errors import ArenaError
from arena.store.results import Lineup

MAX_MEETINGS = 2_000_000
MAX_BUDGETED_MEETINGS = 200_000
"""With a budget, more series than this are simply not scheduled."""
BLOCK = 8
"""Pairings come in blocks of this many bots against as many, so that a job starts few bots."""
PASS_DEPTH = 8
"""Each group meets this many times before the next has its turn, for the same reason."""


def schedule(passes: Passes, settings: Settings, had: Mapping[Lineup, int] = {}) -> list[Lineup]:
    """Return the meetings that bring every group up to its series, less those that it has `had`."""
    players = settings.rules.players
    each = settings.whole_series // settings.series_unit
    lineups = sum(map(len, passes)) * settings.series_unit // players
    if settings.budget is not None:
        each = min(each, max(had.values(), default=0) + max(MAX_BUDGETED_MEETINGS // lineups, 1))
    require_room(lineups * each, players)
    in_order = _in_blocks if settings.budget is None else _in_balanced_passes
    skipped: Counter[Lineup] = Counter()
    wanted = []
    for lineup in in_order(passes, each):
        if skipped[lineup] < had.get(lineup, 0):
            skipped[lineup] += 1
        else:
            wanted.append(lineup)
    return wanted


def require_room(meetings: int, players: int) -> None:
    """Raise `ArenaError` if a tournament cannot hold so many meetings."""
    if meetings > MAX_MEETINGS:
        raise ArenaError(
            f"That is {meetings * players:,} series, and a tournament holds"
            f" {MAX_MEETINGS * players:,}. Lower --series."
        )


def pass_size(passes: Passes) -> int:
    """Return how many meetings a pass has. Passes of unequal sizes count as one together."""
    sizes = list(map(len, passes))
    return (sizes[0] if len(set(sizes)) == 1 else sum(sizes)) * len(_both_ways(passes[0][0], 0))


def _both_ways(group: Group, seating: int) -> list[Lineup]:
    lineup = tuple(group[at] for at in SEATINGS[len(group)][seating])
    return [lineup] if len(group) == 2 else [lineup, (lineup[0], *lineup[:0:-1])]


def _in_balanced_passes(passes: Passes, times: int) -> Iterator[Lineup]:
    for seating in [*range(len(SEATINGS[len(passes[0][0])]))] * times:
        for group in chain(*passes):
            yield from _both_ways(group, seating)


def _in_blocks(passes: Passes, times: int) -> Iterator[Lineup]:
    groups = sorted(chain(*passes), key=lambda group: ([bot // BLOCK for bot in group], group))
    for done in range(0, times, PASS_DEPTH):
        for group in groups:
            for seating in [*range(len(SEATINGS[len(group)]))] * min(PASS_DEPTH, times - done):
                yield from _both_ways(group, seating)
