"""TrueSkill against its published values and against the package."""

import random
from dataclasses import asdict

import pytest

from arena.ratings.model import Environment, RatedRound, rate_in_order, trueskill

PUBLISHED = Environment(tau=25 / 300)
PAIR = ((0,), (1,))


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (RatedRound(PAIR, (1, 2)), [(29.396, 7.171), (20.604, 7.171)]),
        (RatedRound(PAIR, (2, 1)), [(20.604, 7.171), (29.396, 7.171)]),
        (RatedRound(PAIR, (1, 1)), [(25.000, 6.458)] * 2),
        (RatedRound(((0, 1), (2, 3)), (1, 2)), [(28.108, 7.774)] * 2 + [(21.892, 7.774)] * 2),
        (
            RatedRound(((0,), (1,), (2,), (3,)), (1, 2, 3, 4)),
            [(33.207, 6.348), (27.401, 5.787), (22.599, 5.787), (16.793, 6.348)],
        ),
    ],
    ids=["win", "loss", "draw", "teams", "four players"],
)
def test_one_game_gives_the_published_values(game, expected):
    ratings = rate_in_order([game], len(expected), PUBLISHED)
    assert ratings == [pytest.approx(each, abs=0.0006) for each in expected]


@pytest.mark.parametrize(
    ("environment", "results"),
    [
        (Environment(draw_probability=0.0), [(1, 2), (2, 1)]),
        (Environment(), [(1, 2), (2, 1), (1, 1)]),
        (PUBLISHED, [(1, 2), (2, 1), (1, 1)]),
    ],
)
def test_many_games_give_what_rate_1vs1_gives(environment, results):
    rng = random.Random(1)
    games = [
        RatedRound(tuple(zip(rng.sample(range(4), 2))), rng.choice(results)) for _ in range(300)
    ]
    model = trueskill.TrueSkill(**asdict(environment))
    expected = [model.create_rating()] * 4
    for ((first,), (second,)), places in games:
        winner, loser = (first, second) if places[0] == 1 else (second, first)
        expected[winner], expected[loser] = trueskill.rate_1vs1(
            expected[winner], expected[loser], drawn=places == (1, 1), env=model
        )
    ratings = rate_in_order(games, 4, environment)
    assert ratings == [pytest.approx(tuple(each), abs=1e-9) for each in expected]


def test_skill_does_not_drift_by_default():
    assert Environment().tau == 0


def test_a_bot_without_games_keeps_the_prior():
    assert rate_in_order([RatedRound(PAIR, (1, 2))], 3, Environment())[2] == (25, 25 / 3)


def test_a_long_ladder_of_unbeaten_bots_survives_an_upset_and_a_draw():
    ladder = [RatedRound(((bot,), (bot + 1,)), (1, 2)) for _ in range(1000) for bot in range(19)]
    ends = ((0,), (19,))
    games = [*ladder, RatedRound(ends, (2, 1)), RatedRound(ends, (1, 1))]
    ratings = rate_in_order(games, 20, Environment())
    assert ratings[0].mu > ratings[10].mu > ratings[19].mu
    assert all(0 < rating.sigma < 2 for rating in ratings)
