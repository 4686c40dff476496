"""The order in which bots meet."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from arena.contest.settings import Settings
from arena.errors import ArenaError

Lineup = tuple[int, ...]

MAX_MEETINGS = 2_000_000
BLOCK = 8
"""Pairings come in blocks of this many bots against as many, so that a job starts few bots."""
PASS_DEPTH = 8
"""Each pairing meets this many times before the next has its turn, for the same reason."""


def round_robin(entrants: int, settings: Settings) -> list[Lineup]:
    rules = settings.rules
    if rules.players != 2:
        raise ArenaError(f"Tables of {rules.players} cannot be scheduled yet. Play with players=2.")
    if entrants < rules.players:
        raise ArenaError(
            f"A tournament needs at least {rules.players} bots, and has {entrants}. Submit more"
            " with `arena submit`, or name samples: random, lowest, thrifty, counter."
        )
    pairings = sorted(
        combinations(range(entrants), 2), key=lambda pair: (pair[0] // BLOCK, pair[1] // BLOCK)
    )
    meetings = settings.whole_series // rules.players
    if len(pairings) * meetings > MAX_MEETINGS:
        raise ArenaError(
            f"That is {len(pairings) * meetings * rules.players:,} series, and a tournament holds"
            f" {MAX_MEETINGS * rules.players:,}. Lower --series."
        )
    return list(_in_passes(pairings, meetings))


def _in_passes(lineups: Sequence[Lineup], meetings: int) -> Iterator[Lineup]:
    for done in range(0, meetings, PASS_DEPTH):
        for lineup in lineups:
            yield from [lineup] * min(PASS_DEPTH, meetings - done)
