"""Where the ladder spends its rounds, and when it rests."""

from itertools import combinations

import numpy as np
import pytest

from arena.durak import Rules
from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.ladder import next_groups
from tests.bench.ratings import ladder, world
from tests.bench.ratings.world import ENVIRONMENT


def after_round_robin(*skills, rounds=300):
    return world.round_robin(np.random.default_rng(0), np.array(skills), rounds)


def test_a_new_field_is_all_given_a_game():
    pairings = next_groups(Evidence.of([]), 6, ENVIRONMENT, 3)
    assert sorted(bot for pairing in pairings for bot in pairing) == list(range(6))


def test_a_new_bot_is_placed_first():
    pairings = next_groups(after_round_robin(25, 25, 25), 4, ENVIRONMENT, 3)
    assert [3 in pairing for pairing in pairings] == [True] * 3


def test_groups_that_never_met_are_linked():
    evidence = Evidence.of([(0, 1, 10, 0, 5), (2, 3, 10, 0, 5)] * 100)
    [(one, other)] = next_groups(evidence, 4, ENVIRONMENT, 1)
    assert one < 2 <= other


def test_earlier_versions_inform_the_order_but_do_not_play():
    evidence = Evidence.of([(0, 2, 10, 0, 5), (1, 2, 5, 0, 10)] * 20)
    assert next_groups(evidence, 2, ENVIRONMENT, 1) == []
    assert next_groups(after_round_robin(25, 25, 25), 2, ENVIRONMENT, 3) == [(0, 1)] * 3


def test_rounds_go_to_the_bots_in_doubt():
    assert next_groups(after_round_robin(32, 28, 20, 20), 4, ENVIRONMENT, 5) == [(2, 3)] * 5


def test_doubt_below_the_top_places_is_left_alone():
    evidence = after_round_robin(32, 28, 20, 20)
    assert next_groups(evidence, 4, ENVIRONMENT, 5, top=2) == []
    assert next_groups(evidence, 4, ENVIRONMENT, 5, top=3) == [(2, 3)] * 5
    assert next_groups(evidence, 4, ENVIRONMENT, 5, top=9) == [(2, 3)] * 5


def test_it_rests_on_a_clear_order_and_on_a_lone_bot():
    assert next_groups(after_round_robin(30, 25, 20), 3, ENVIRONMENT, 5) == []
    assert next_groups(Evidence.of([]), 1, ENVIRONMENT, 5) == []


def test_it_rests_on_equal_bots_once_they_are_proved_within_the_margin():
    assert next_groups(after_round_robin(25, 25, rounds=1000), 2, ENVIRONMENT, 1) == [(0, 1)]
    assert next_groups(after_round_robin(25, 25, rounds=40_000), 2, ENVIRONMENT, 1) == []
    assert next_groups(Evidence.of([(0, 1, 7, 0, 7)] * 60), 2, ENVIRONMENT, 1) == []


def test_it_finds_the_top_places_in_a_third_of_a_round_robins_rounds():
    shares, _ = ladder.share_of_rounds(50, world.WIDE, top=5, trials=8, most=0.33)
    assert shares[0] <= 1 / 3


@pytest.mark.parametrize("table", ["players=3", "players=4", "players=5", "players=4,teams"])
def test_larger_tables_go_to_newcomers_and_then_to_doubt_until_there_is_none(table):
    rules, rng = Rules.parse(table), np.random.default_rng(0)
    skills = np.array([34, 31, 28, 25, 22, 19, 19.0])
    played = world.play_groups(rng, skills, [*combinations(range(7), rules.players)][::2], rules)
    assert next_groups(played, rules.players - 1, ENVIRONMENT, 1) == []

    in_doubt = next_groups(played, 7, ENVIRONMENT, 3, series=6)
    assert [len(set(group)) for group in in_doubt] == [rules.players] * 3
    assert all({5, 6} < set(group) for group in in_doubt)
    assert next_groups(played, 7, ENVIRONMENT, 3, top=4) == []
    assert {7, 8} < set(*next_groups(played, 9, ENVIRONMENT, 1, top=4))

    rested = ladder.climb_at_tables(rng, skills, rules, units=10**6)
    assert next_groups(rested, 7, ENVIRONMENT, 1) == []
    assert world.misordered(fit(rested, 7, ENVIRONMENT).mu, skills) == 0


@pytest.mark.parametrize("table", ["players=3", "players=4,teams"])
def test_its_larger_tables_find_a_better_order_than_all_groups_or_random_ones(table):
    chosen, *others = ladder.wrong_at_tables(Rules.parse(table), 20, world.WIDE, trials=6)
    assert chosen < min(others)
