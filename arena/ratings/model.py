"""Rates by TrueSkill. For its licence's sake, no other module imports the `trueskill` package."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # its docstrings hold an invalid escape
    import trueskill


@dataclass(frozen=True, kw_only=True)
class Environment:
    """An Environment holds TrueSkill's parameters. Versions never change, so skill has no drift."""

    mu: float = 25.0
    sigma: float = 25 / 3
    beta: float = 25 / 6
    tau: float = 0.0
    draw_probability: float = 0.1


class Rating(NamedTuple):
    mu: float
    sigma: float


class RatedRound(NamedTuple):
    sides: tuple[tuple[int, ...], ...]
    """The bots of each side, by any numbering from 0."""
    places: tuple[int, ...]
    """By side. The lowest is best, and equal places are a draw."""


def draw_margin(environment: Environment, seats: int) -> float:
    """Return the gap in performance within which two sides, with `seats` in all, draw."""
    model = trueskill.TrueSkill(**asdict(environment))
    return float(trueskill.calc_draw_margin(environment.draw_probability, seats, model))


def rate_in_order(games: Iterable[RatedRound], bots: int, environment: Environment) -> list[Rating]:
    """Return each bot's rating by the classic update, applied one game after another."""
    model = trueskill.TrueSkill(**asdict(environment))
    margin = draw_margin(environment, 2)
    ratings = [Rating(environment.mu, environment.sigma)] * bots
    for sides, places in games:
        if len(sides) == 2 and len(sides[0]) == 1:
            winner, loser = (side[0] for side in (sides if places[0] <= places[1] else sides[::-1]))
            ratings[winner], ratings[loser] = _rate_pair(
                model, margin, ratings[winner], ratings[loser], drawn=places[0] == places[1]
            )
        else:
            before = [{bot: model.create_rating(*ratings[bot]) for bot in side} for side in sides]
            for side in model.rate(before, ranks=places):
                for bot, rating in side.items():
                    ratings[bot] = Rating(rating.mu, rating.sigma)
    return ratings


def _rate_pair(
    model: Any, margin: float, winner: Rating, loser: Rating, drawn: bool
) -> tuple[Rating, Rating]:
    """Return what `rate_1vs1` does, from the same functions, without its factor graph."""
    variances = winner.sigma**2 + model.tau**2, loser.sigma**2 + model.tau**2
    spread = math.sqrt(2 * model.beta**2 + sum(variances))
    gap = (winner.mu - loser.mu) / spread, margin / spread
    shift = model.v_draw(*gap) if drawn else model.v_win(*gap)
    shrink = model.w_draw(*gap) if drawn else model.w_win(*gap)

    def updated(mu: float, variance: float, sign: int) -> Rating:
        sigma = math.sqrt(variance * (1 - variance / spread**2 * shrink))
        return Rating(mu + sign * variance / spread * shift, sigma)

    return updated(winner.mu, variances[0], +1), updated(loser.mu, variances[1], -1)
