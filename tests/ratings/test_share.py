"""A pairing's share and its interval, and circles of pairings."""

from itertools import combinations

import numpy as np
import pytest

from arena.ratings.circles import circles, clearly_beats
from arena.ratings.share import Share, lead
from tests.bench.ratings import world


def beating(*pairs):
    return {pair: Share.of([(10, 0, 4)] * 20) for pair in pairs}


def circles_of(shares, bots):
    beats = np.zeros((bots, bots), bool)
    for pair, share in shares.items():
        beats[pair] = clearly_beats(share, bots)
    return circles(beats)


def test_a_draw_counts_half():
    assert Share.of([(6, 2, 2)]).value == 0.7


def test_one_pair_has_wilsons_interval():
    assert Share.of([(8, 0, 2)]).interval() == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_a_clean_sweep_leaves_room_for_a_loss():
    low, high = Share.of([(10, 0, 0)] * 10).interval()
    assert (low, high) == pytest.approx((0.963, 1), abs=1e-3)


def test_a_pair_without_rounds_is_refused():
    with pytest.raises(ValueError, match="not a pair's score"):
        Share().add(0, 0, 0)


@pytest.mark.parametrize("mirror", [0.15, -0.95])
def test_the_interval_holds_the_true_share(mirror):
    played = world.rounds(np.random.default_rng(0), np.zeros(30_000), mirror)
    intervals = [Share.of(it).interval() for it in world.scores(played).reshape(-1, 30, 3).tolist()]
    assert 0.93 <= np.mean([low <= 0.5 <= high for low, high in intervals]) <= 0.985


def test_circles_of_any_length_are_found_the_shortest_first():
    shares = beating((0, 1), (1, 2), (2, 3), (3, 0), (4, 6), (6, 5), (5, 4))
    assert circles_of(shares, 7) == [(4, 6, 5), (0, 1, 2, 3)]


def test_an_unclear_upset_makes_no_circle():
    upset = {(2, 0): Share.of([(10, 0, 5), (6, 0, 10)] * 10)}
    assert circles_of(beating((0, 1), (1, 2)) | upset, 3) == []


def test_chance_makes_no_circles_in_a_large_field_of_equals():
    played = world.rounds(np.random.default_rng(0), np.zeros(1770 * 4))
    shares, by_pairing = {}, world.scores(played).reshape(-1, 4, 3)
    for pair, scores in zip(combinations(range(60), 2), by_pairing, strict=True):
        shares[pair] = Share.of(scores.tolist())
        shares[pair[::-1]] = Share.of(scores[:, ::-1].tolist())
    assert circles_of(shares, 60) == []


def test_the_interval_of_a_lead_holds_the_truth_and_gains_from_shared_luck():
    rng, reaches, held = np.random.default_rng(1), [], 0
    for _ in range(200):
        luck = rng.random((50, 15))
        others = np.where(rng.random((50, 15)) < 0.7, luck, rng.random((50, 15)))
        wins = (luck < 0.6).sum(axis=1).tolist(), (others < 0.5).sum(axis=1).tolist()
        gain, reach = lead(*([(won, 0, 15 - won) for won in each] for each in wins))
        held += abs(gain - 0.1) <= reach
        reaches.append(reach)
    assert held >= 0.93 * 200
    assert np.mean(reaches) < 0.8 * 1.96 * np.sqrt(0.49 / 750)
