"""The duel's verdicts, and how soon they come."""

from itertools import cycle

import pytest

from arena.ratings.sprt import SequentialTest, Sprt
from tests.bench.ratings import accuracy


def fought(*scores):
    duel, pairs = SequentialTest(Sprt()), cycle(scores)
    while duel.verdict is None:
        assert 0 <= duel.progress < 1
        duel.add(*next(pairs))
    return duel


@pytest.mark.parametrize("name", ["margin", "alpha", "beta"])
@pytest.mark.parametrize("value", [0, 0.5, -0.1, float("nan")])
def test_a_senseless_setting_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=name):
        Sprt(**{name: value})


def test_a_new_duel_knows_nothing():
    duel = SequentialTest(Sprt())
    assert (duel.verdict, duel.progress) == (None, 0)
    assert (duel.share.pairs, duel.share.interval()) == (0, (0, 1))


@pytest.mark.parametrize(("score", "verdict"), [((10, 0, 0), "stronger"), ((0, 0, 10), "weaker")])
def test_a_rout_ends_in_a_few_pairs(score, verdict):
    duel = fought(score)
    assert (duel.verdict, duel.progress) == (verdict, 1)
    assert 2 < duel.share.pairs < 10
    assert not duel.share.interval()[0] <= 0.5 <= duel.share.interval()[1]


@pytest.mark.parametrize("scores", [[(5, 0, 5)], [(7, 0, 7), (9, 0, 9)], [(6, 4, 6)]])
def test_identical_bots_are_undecided_within_three_dozen_pairs(scores):
    duel = fought(*scores)
    assert (duel.verdict, duel.share.value) == ("undecided", 0.5)
    assert duel.share.pairs <= 36


def test_pairs_after_the_verdict_change_nothing():
    duel = fought((10, 0, 0))
    before = duel.verdict, duel.share.pairs, duel.share.value
    for _ in range(50):
        duel.add(0, 0, 10)
    assert (duel.verdict, duel.share.pairs, duel.share.value) == before


@pytest.mark.parametrize(("share", "right"), [(0.5, "undecided"), (0.56, "stronger")])
def test_wrong_verdicts_stay_within_the_stated_rates(share, right):
    ends, _ = accuracy.verdicts(share, 600, Sprt(margin=0.06, alpha=0.1, beta=0.1))
    assert ends[right] >= 0.9
