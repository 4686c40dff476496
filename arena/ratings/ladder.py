"""Chooses the pairings from which a ladder learns most: those that remove the most doubt.

Doubt is the sum, over each two bots, of the variance of their difference, weighted by how near
they are to changing places. A pair of series tells of all who have met its two bots, so the best
pairing is seldom the two that are hardest to tell apart.
"""

import math
from statistics import NormalDist

import numpy as np

from arena.ratings import normal
from arena.ratings.evidence import Evidence, Floats
from arena.ratings.fit import Fit, between, fit
from arena.ratings.model import Environment

MARGIN = 0.02
"""Two bots count as settled once neither can take more than one half plus this of their rounds."""
ROUNDS_A_PAIR = 15
_Z_99 = 2.575829
"""Stricter than a ranking, since a ladder looks again and again."""


def next_pairings(
    evidence: Evidence, bots: int, environment: Environment, count: int, top: int | None = None
) -> list[tuple[int, int]]:
    """Return the `count` pairings whose next series would most reduce doubt about the order.

    With `top`, only who holds each of so many places matters. Bots without results come first,
    and a pairing may come many times. The list is empty once every two bots that matter are, with
    99% confidence, either in the right order or within `MARGIN` of each other.
    """
    if top is not None and top < 1:
        raise ValueError(f"top must be 1 or more, not {top}.")
    if bots < 2:
        return []
    doubt = _Doubt(evidence, bots, environment, top)
    if doubt.is_settled:
        return []
    return [doubt.spend_a_pair() for _ in range(count)]


class _Doubt:
    def __init__(self, evidence: Evidence, bots: int, environment: Environment, top: int | None):
        fitted = fit(evidence, bots, environment)
        luck = 2 * environment.beta**2
        weights = _weights(fitted, NormalDist().inv_cdf(0.5 + MARGIN) * math.sqrt(luck), top)
        self._unplaced = np.bincount(evidence.bots.ravel(), minlength=bots) == 0
        self.is_settled = not weights.any() and not self._unplaced.any()
        # What is known of the differences alone: the common offset would swamp their last digits.
        centring = np.eye(bots) - 1 / bots
        self._covariance = centring @ fitted.covariance @ centring
        self._weighing = np.diag(weights.sum(1)) - weights
        self._influence = self._covariance @ self._weighing @ self._covariance
        spread = np.sqrt(luck + between(fitted.covariance))
        told = normal.information((fitted.mu[:, None] - fitted.mu) / spread)
        self._noise = luck / (ROUNDS_A_PAIR * told)
        """The variance of one pair of series, as a measurement of the difference."""

    def spend_a_pair(self) -> tuple[int, int]:
        """Return the best pairing, and take it as played so that the next looks elsewhere."""
        variances = between(self._covariance) + self._noise
        gains = between(self._influence) / variances
        np.fill_diagonal(gains, -1)
        if self._unplaced.any():
            gains[~self._unplaced] = -1
        one, other = divmod(int(gains.argmax()), len(gains))
        self._unplaced[[one, other]] = False
        self._learn(one, other, variances[one, other])
        return min(one, other), max(one, other)

    def _learn(self, one: int, other: int, variance: float) -> None:
        """Apply a Kalman update to the covariance and the influence, with no matrix product."""
        shift = (self._covariance[one] - self._covariance[other]) / math.sqrt(variance)
        weighed = self._weighing @ shift
        cross = np.outer(self._covariance @ weighed - shift * (shift @ weighed) / 2, shift)
        self._influence -= cross + cross.T
        self._covariance -= np.outer(shift, shift)


def _weights(fitted: Fit, margin: float, top: int | None) -> Floats:
    """Return how fast each two bots' chance of a wrong order falls with their variance."""
    leads = fitted.mu[:, None] - fitted.mu
    errors = np.sqrt(between(fitted.covariance)) + np.eye(len(leads))
    is_ahead, is_level = leads > _Z_99 * errors, np.abs(leads) + _Z_99 * errors < margin
    weights = normal.pdf(leads / errors) / errors**2 * ~(is_ahead | is_ahead.T | is_level)
    np.fill_diagonal(weights, 0)
    if top is not None and top < len(leads):
        chances = _chances_of_top(fitted.mu, leads / errors, top) * (is_ahead.sum(0) < top)
        weights *= np.maximum(chances[:, None], chances)
    return weights


def _chances_of_top(mu: Floats, clearances: Floats, top: int) -> Floats:
    """Return each bot's chance of being better than the one it must beat for a top place."""
    order = np.argsort(-mu, kind="stable")
    rivals = np.full(len(mu), order[top - 1])
    rivals[order[:top]] = order[top]
    return normal.cdf(clearances[np.arange(len(mu)), rivals])
