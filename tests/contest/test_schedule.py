"""The order in which bots meet."""

from collections import Counter
from itertools import combinations

import pytest

from arena.contest import Settings
from arena.contest.schedule import BLOCK, PASS_DEPTH, round_robin


def test_pairings_follow_the_order_in_which_the_bots_were_named():
    assert round_robin(3, Settings(series=4)) == [(0, 1), (0, 1), (0, 2), (0, 2), (1, 2), (1, 2)]


@pytest.mark.parametrize(("bots", "series", "meetings"), [(2, 1, 1), (5, 7, 4), (19, 38, 19)])
def test_every_pairing_meets_equally_often(bots, series, meetings):
    expected = dict.fromkeys(combinations(range(bots), 2), meetings)
    assert Counter(round_robin(bots, Settings(series=series))) == expected


def test_a_long_tournament_goes_round_the_pairings_in_passes():
    lineups = round_robin(3, Settings(series=2 * PASS_DEPTH + 2))
    pairings = [(0, 1), (0, 2), (1, 2)]
    assert lineups == sorted(pairings * PASS_DEPTH) + pairings


def test_a_large_field_meets_in_blocks():
    first_block = list(combinations(range(BLOCK), 2))
    assert round_robin(3 * BLOCK, Settings(series=2))[: len(first_block)] == first_block
