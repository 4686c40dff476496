"""The fit against the `trueskill` package, and on results that strain it."""

from dataclasses import asdict

import numpy as np
import pytest

from arena.ratings import normal
from arena.ratings.evidence import Evidence
from arena.ratings.fit import fit
from arena.ratings.model import Environment, trueskill
from tests.bench.ratings import world
from tests.bench.ratings.world import ENVIRONMENT


@pytest.mark.parametrize(
    ("environment", "score", "ranks"),
    [
        (ENVIRONMENT, (1, 0, 0), (1, 2)),
        (Environment(), (1, 0, 0), (1, 2)),
        (Environment(), (0, 0, 1), (2, 1)),
        (Environment(), (0, 1, 0), (1, 1)),
    ],
)
@pytest.mark.parametrize("side", [1, 2])
def test_one_game_gives_what_the_package_gives(environment, score, ranks, side):
    model = trueskill.TrueSkill(**asdict(environment))
    rated = model.rate([[model.create_rating()] * side] * 2, ranks)
    fitted = fit(Evidence(np.arange(2 * side)[None], np.array([score])), 2 * side, environment)
    assert list(zip(fitted.mu, fitted.sigma, strict=True)) == [
        pytest.approx(tuple(rating), abs=1e-4) for team in rated for rating in team
    ]


def test_the_corrections_are_the_packages():
    model, leads, margin = trueskill.TrueSkill(), np.linspace(-3, 3, 13), np.full(13, 0.2)
    ours = np.vstack([normal.after_win(leads, margin), normal.after_draw(leads, margin)])
    functions = model.v_win, model.w_win, model.v_draw, model.w_draw
    assert ours == pytest.approx(
        np.array([[f(x, 0.2) for x in leads] for f in functions]), abs=1e-4
    )


def test_the_fit_is_where_repeating_the_packages_update_comes_to_rest():
    games = [(0, 1, False)] * 3 + [(1, 0, False), (1, 2, True), (2, 1, False), (0, 2, False)]
    model = trueskill.TrueSkill(**asdict(Environment()))
    beliefs = [model.create_rating()] * 3
    messages = [[trueskill.Gaussian()] * 2 for _ in games]
    for _ in range(60):
        for (*bots, drawn), sent in zip(games, messages, strict=True):
            without = [beliefs[bot] / message for bot, message in zip(bots, sent, strict=True)]
            before = [model.create_rating(each.mu, each.sigma) for each in without]
            for at, after in enumerate(trueskill.rate_1vs1(*before, drawn=drawn, env=model)):
                beliefs[bots[at]], sent[at] = after, after / without[at]
    rows = [(winner, loser, int(not drawn), int(drawn), 0) for winner, loser, drawn in games]
    fitted = fit(Evidence.of(rows), 3, Environment())
    assert fitted.mu == pytest.approx([each.mu for each in beliefs], abs=1e-4)
    assert fitted.sigma == pytest.approx([each.sigma for each in beliefs], abs=1e-4)


def test_neither_the_order_of_play_nor_of_the_seats_matters():
    rng = np.random.default_rng(1)
    evidence = world.round_robin(rng, world.field(rng, 6, world.WIDE), 60)
    rows = rng.permutation(len(evidence.bots))
    bots, scores = evidence.bots[rows], evidence.scores[rows]
    bots[::2], scores[::2] = bots[::2, ::-1], scores[::2, ::-1]
    one, other = fit(evidence, 6, ENVIRONMENT), fit(Evidence(bots, scores), 6, ENVIRONMENT)
    assert one.mu == pytest.approx(other.mu)
    assert one.covariance == pytest.approx(other.covariance)


@pytest.mark.parametrize("rounds", [2, 1000, 1_000_000])
@pytest.mark.parametrize("upsets", [0, 1])
def test_a_chain_of_unbeaten_bots_is_put_in_order(rounds, upsets):
    chain = [(bot, bot + 1, rounds + 50 * upsets, 0, 0) for bot in range(19)]
    fitted = fit(Evidence.of([*chain, (0, 19, 1, upsets, upsets)]), 20, Environment())
    assert (np.diff(fitted.mu) < 0).all()
    assert fitted.mu.mean() == pytest.approx(25)
    assert np.isfinite(fitted.covariance).all()
    assert (fitted.sigma < 25 / 3).all()


def test_a_draw_that_the_rules_rule_out_is_a_dead_heat():
    fitted = fit(Evidence.of([(0, 1, 0, 5, 0)]), 2, ENVIRONMENT)
    assert fitted.mu == pytest.approx([25, 25])
    assert (fitted.sigma < 5).all()


def test_no_results_leave_the_prior():
    fitted = fit(Evidence.of([]), 2, ENVIRONMENT)
    assert (*fitted.mu, *fitted.sigma) == pytest.approx((25, 25, 25 / 3, 25 / 3))
