"""The order in which bots meet."""

from collections import Counter
from itertools import combinations

import pytest

from arena.contest import Rules, Settings
from arena.contest.tournament import groups
from arena.contest.tournament.schedule import BLOCK, PASS_DEPTH, pass_size, schedule
from arena.referee.job import Meeting


def round_robin(bots, settings):
    return schedule(groups.everyone(bots, settings.rules.players), settings)


def all_series(lineups):
    return [Meeting(1, lineup).seats(turn) for lineup in lineups for turn in range(len(lineup))]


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


@pytest.mark.parametrize("bots", [2, 3, 8, 9, 120])
def test_with_a_budget_no_bot_plays_twice_in_a_pass(bots):
    lineups = round_robin(bots, Settings(series=4, budget=60))
    size = pass_size(groups.everyone(bots, 2))
    assert size == bots // 2
    assert Counter(lineups) == dict.fromkeys(combinations(range(bots), 2), 2)
    for start in range(0, len(lineups), size):
        playing = [bot for lineup in lineups[start : start + size] for bot in lineup]
        assert len(set(playing)) == len(playing)


@pytest.mark.parametrize("bots", [20, 50, 51, 120])
def test_a_few_passes_link_every_bot_closely_to_every_other(bots):
    pairs = [pair for each in groups.everyone(bots, 2)[:8] for pair in each]
    reached = {0}
    for _ in range(4):
        reached |= {bot for pair in pairs if reached & set(pair) for bot in pair}
    assert len(reached) == bots


def test_a_budget_alone_schedules_more_than_it_can_play():
    assert len(round_robin(4, Settings(budget=60))) > 100_000


def test_in_a_gauntlet_candidates_meet_benchmarks_alone():
    lineups = schedule(groups.against([0, 1], [2, 3, 4], 2), Settings(series=2))
    assert sorted(lineups) == [(0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4)]


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("bots", [5, 6, 7, 9, 12, 50])
def test_larger_tables_balance_seats_neighbours_and_direction(players, bots):
    series = all_series(round_robin(bots, Settings(series=1, rules=Rules(players=players))))
    seats = Counter((bot, seat) for each in series for seat, bot in enumerate(each))
    assert len(seats) == bots * players
    assert len(set(seats.values())) == 1
    together = Counter(pair for each in series for pair in combinations(sorted(each), 2))
    follows = Counter((each[seat - 1], each[seat]) for each in series for seat in range(players))
    assert len(together) == bots * (bots - 1) // 2
    assert max(together.values()) <= 3 * min(together.values())
    for (first, second), times in together.items():
        assert follows[first, second] == follows[second, first] == times / (players - 1)


def test_in_teams_each_two_of_a_group_are_partners_equally_often():
    series = all_series(round_robin(4, Settings(series=1, rules=Rules(players=4, teams=True))))
    partners = Counter(frozenset(each[side::2]) for each in series for side in (0, 1))
    assert list(partners.values()) == [8] * 6


@pytest.mark.parametrize("players", [3, 4, 5])
def test_fifty_bots_at_larger_tables_need_thousands_of_series_and_not_millions(players):
    lineups = round_robin(50, Settings(series=1, rules=Rules(players=players)))
    assert len(lineups) * players <= 6000
