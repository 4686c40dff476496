"""Works out each rating's interval, and the places that a bot may truly hold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings.evidence import Evidence, Floats, Integers
from arena.ratings.fit import between, fit
from arena.ratings.model import Environment, Rating
from arena.ratings.share import Z_95

_DECIMALS = 6
"""Machines differ in the last bits of linear algebra, which must not break a tie."""


class Placing(NamedTuple):
    mu: float
    sigma: float
    low: float
    high: float
    """The 95% interval, on a scale where the mean of the bot's group is fixed."""
    group: int | None
    """The lowest number among the bots linked to it by results. None if it has no results."""
    surely_behind: int
    """The number of bots that are better, with 95% confidence in each."""
    surely_ahead_of: frozenset[int]


def estimate(
    evidence: Evidence,
    bots: int,
    environment: Environment,
    classic: Sequence[Rating] | None = None,
) -> list[Placing]:
    """Return each bot's placing, with its fitted rating or the `classic` one if that is given.

    A classic rating carries the accidents of the order of play, of which its sigma knows nothing.
    So its interval is the fit's, stretched to include it, and both must agree on who is ahead.
    """
    fitted = fit(evidence, bots, environment)
    mu, sigma = np.array(classic).T if classic else (fitted.mu, fitted.sigma)
    groups = _groups(evidence, bots)
    linked = groups[:, None] == groups
    played = np.bincount(evidence.bots.ravel(), minlength=bots) > 0
    reach = Z_95 * np.where(played, _errors_within(fitted.covariance, linked), environment.sigma)
    low, high = np.minimum(fitted.mu - reach, mu), np.maximum(fitted.mu + reach, mu)
    is_clear = fitted.mu[:, None] - fitted.mu > Z_95 * np.sqrt(between(fitted.covariance))
    ahead = linked & is_clear & (mu[:, None] > mu)
    numbers = np.stack([mu, sigma, low, high], 1).round(_DECIMALS).tolist()
    return [
        Placing(
            mu=mu,
            sigma=sigma,
            low=low,
            high=high,
            group=int(groups[bot]) if played[bot] else None,
            surely_behind=int(ahead[:, bot].sum()),
            surely_ahead_of=frozenset(np.flatnonzero(ahead[bot]).tolist()),
        )
        for bot, (mu, sigma, low, high) in enumerate(numbers)
    ]


def _groups(evidence: Evidence, bots: int) -> Integers:
    """Return for each bot the lowest number among those it has met, even through others."""
    groups = np.arange(bots, dtype=np.int64)
    while True:
        seated = groups[evidence.bots]
        if (seated == seated[:, :1]).all():
            return groups
        for column in seated.T:
            np.minimum.at(groups, column, seated.min(1))
        groups = groups[groups]


def _errors_within(covariance: Floats, linked: NDArray[np.bool_]) -> Floats:
    """Return the standard error of each rating less its group's mean, which results leave open."""
    centring = np.eye(len(linked)) - linked / linked.sum(1, keepdims=True)
    errors: Floats = np.sqrt(np.maximum(((centring @ covariance) * centring).sum(1), 0))
    return errors
