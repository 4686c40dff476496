"""Where the ladder spends its rounds, and when it rests."""

import numpy as np

from arena.ratings.evidence import Evidence
from arena.ratings.ladder import next_pairings
from tests.bench.ratings import ladder, world
from tests.bench.ratings.world import ENVIRONMENT


def after_round_robin(*skills, rounds=300):
    return world.round_robin(np.random.default_rng(0), np.array(skills), rounds)


def test_a_new_field_is_all_given_a_game():
    pairings = next_pairings(Evidence.of([]), 6, ENVIRONMENT, 3)
    assert sorted(bot for pairing in pairings for bot in pairing) == list(range(6))


def test_a_new_bot_is_placed_first():
    pairings = next_pairings(after_round_robin(25, 25, 25), 4, ENVIRONMENT, 3)
    assert [3 in pairing for pairing in pairings] == [True] * 3


def test_groups_that_never_met_are_linked():
    evidence = Evidence.of([(0, 1, 10, 0, 5), (2, 3, 10, 0, 5)] * 100)
    [(one, other)] = next_pairings(evidence, 4, ENVIRONMENT, 1)
    assert one < 2 <= other


def test_rounds_go_to_the_bots_in_doubt():
    assert next_pairings(after_round_robin(32, 28, 20, 20), 4, ENVIRONMENT, 5) == [(2, 3)] * 5


def test_doubt_below_the_top_places_is_left_alone():
    evidence = after_round_robin(32, 28, 20, 20)
    assert next_pairings(evidence, 4, ENVIRONMENT, 5, top=2) == []
    assert next_pairings(evidence, 4, ENVIRONMENT, 5, top=3) == [(2, 3)] * 5
    assert next_pairings(evidence, 4, ENVIRONMENT, 5, top=9) == [(2, 3)] * 5


def test_it_rests_on_a_clear_order_and_on_a_lone_bot():
    assert next_pairings(after_round_robin(30, 25, 20), 3, ENVIRONMENT, 5) == []
    assert next_pairings(Evidence.of([]), 1, ENVIRONMENT, 5) == []


def test_it_rests_on_equal_bots_once_they_are_proved_within_the_margin():
    assert next_pairings(after_round_robin(25, 25, rounds=1000), 2, ENVIRONMENT, 1) == [(0, 1)]
    assert next_pairings(after_round_robin(25, 25, rounds=40_000), 2, ENVIRONMENT, 1) == []
    assert next_pairings(Evidence.of([(0, 1, 7, 0, 7)] * 60), 2, ENVIRONMENT, 1) == []


def test_it_finds_the_top_places_in_a_third_of_a_round_robins_rounds():
    shares, _ = ladder.share_of_rounds(50, world.WIDE, top=5, trials=8, most=0.33)
    assert shares[0] <= 1 / 3
