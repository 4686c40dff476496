"""Intervals, spans of places and groups."""

import numpy as np
import pytest

from arena.ratings.evidence import Evidence
from arena.ratings.model import Rating
from arena.ratings.places import estimate
from tests.bench.ratings import accuracy
from tests.bench.ratings.world import CLOSE, ENVIRONMENT, WIDE


def width(rows):
    first = estimate(Evidence.of(rows), 2, ENVIRONMENT)[0]
    return first.high - first.low


@pytest.mark.parametrize(
    ("bots", "spread", "trials"), [(2, CLOSE, 400), (10, CLOSE, 80), (50, WIDE, 10)]
)
def test_intervals_and_spans_hold_the_truth_about_as_often_as_they_claim(bots, spread, trials):
    intervals, spans = accuracy.coverage(bots, spread, 64, trials)
    assert 0.93 <= intervals <= 0.985
    assert spans >= 0.93


def test_the_fit_misorders_a_fifth_as_many_pairs_as_the_librarys_defaults():
    fitted, _, defaults = accuracy.wrong_pairs(8, step=0.3)
    assert fitted <= defaults / 5


def test_the_same_totals_are_surer_when_the_pairs_agree():
    level, swinging = [(0, 1, 7, 0, 7)] * 100, [(0, 1, 12, 0, 2), (0, 1, 2, 0, 12)] * 50
    assert 0 < width(level) < width(swinging) / 5


def test_a_few_level_pairs_prove_little():
    assert width([(0, 1, 7, 0, 7)] * 2) > 2


def test_an_unbeaten_bot_is_surely_ahead_by_an_unsure_amount():
    rows = [(0, 1, 10, 0, 0)] * 100
    assert estimate(Evidence.of(rows), 2, ENVIRONMENT)[0].surely_ahead_of == {1}
    assert width(rows) > 2


def test_bots_are_compared_only_through_those_they_met():
    rows = [(4, 2, 90, 0, 10), (2, 0, 90, 0, 10), (1, 3, 90, 0, 10)]
    estimates = estimate(Evidence.of(rows), 6, ENVIRONMENT)
    assert [each.group for each in estimates] == [0, 1, 0, 1, 0, None]
    assert [each.surely_ahead_of for each in estimates] == [set(), {3}, {0}, set(), {0, 2}, set()]


def test_partners_who_never_part_cannot_be_told_apart():
    evidence = Evidence(np.tile([0, 1, 2, 3], (50, 1)), np.tile([20, 0, 8], (50, 1)))
    first = estimate(evidence, 4, ENVIRONMENT)[0]
    assert first.high - first.low > 10


def test_a_classic_rating_that_strays_widens_its_interval_and_settles_nothing():
    evidence = Evidence.of([(0, 1, 10, 0, 5)] * 50)
    fitted = estimate(evidence, 2, ENVIRONMENT)[0]
    classic = estimate(evidence, 2, ENVIRONMENT, [Rating(24, 0.1), Rating(26, 0.1)])
    assert (classic[0].mu, classic[0].low, classic[0].high) == (24, 24, fitted.high)
    assert [each.surely_behind for each in classic] == [0, 0]
