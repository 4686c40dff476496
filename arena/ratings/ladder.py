"""Chooses the groups from which a ladder learns most: those that remove the most doubt.

Doubt is the sum, over each two bots, of the variance of their difference, weighted by how near
they are to changing places. A pair of series tells of all who have met its two bots, so the best
pairing is seldom the two that are hardest to tell apart. A larger table begins with the best
pairing, and each further seat goes to the bot that adds most.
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
_ROUNDS_A_SIDE = 3.75
"""The usual number of rounds in a series, for each side at its table."""
_Z_99 = 2.575829
"""Stricter than a ranking, since a ladder looks again and again."""


def next_groups(
    evidence: Evidence,
    bots: int,
    environment: Environment,
    count: int,
    top: int | None = None,
    series: int = 2,
) -> list[tuple[int, ...]]:
    """Return the `count` groups whose next `series` would most reduce doubt about the order.

    A group fills a table like those of the evidence, from the first `bots` in it. Any others, such
    as earlier versions, only inform the ratings. With `top`, only that many places matter.

    Bots without results come first, and a group may come many times. The list is empty once every
    two bots that matter are, with 99% confidence, in the right order or within `MARGIN`.
    """
    if top is not None and top < 1:
        raise ValueError(f"top must be 1 or more, not {top}.")
    seats = evidence.sides * evidence.bots.shape[1] // 2
    if bots < seats:
        return []
    doubt = _Doubt(evidence, bots, environment, top, series)
    if doubt.is_settled:
        return []
    return [doubt.fill_a_table(seats) for _ in range(count)]


class _Doubt:
    def __init__(
        self, evidence: Evidence, bots: int, environment: Environment, top: int | None, series: int
    ) -> None:
        appearances = np.bincount(evidence.bots.ravel(), minlength=bots)
        mu, sigma, covariance = fit(evidence, len(appearances), environment)
        fitted = Fit(mu[:bots], sigma[:bots], covariance[:bots, :bots])
        in_two_sides = evidence.bots.shape[1]
        luck = in_two_sides * environment.beta**2
        weights = _weights(fitted, NormalDist().inv_cdf(0.5 + MARGIN) * math.sqrt(luck), top)
        self._unplaced = appearances[:bots] == 0
        self.is_settled = not weights.any() and not self._unplaced.any()
        # What is known of the differences alone: the common offset would swamp their last digits.
        centring = np.eye(bots) - 1 / bots
        self._covariance = centring @ fitted.covariance @ centring
        self._weighing = np.diag(weights.sum(1)) - weights
        self._influence = self._covariance @ self._weighing @ self._covariance
        spread = np.sqrt(luck + between(fitted.covariance))
        told = normal.information((fitted.mu[:, None] - fitted.mu) / spread)
        # Four bots form teams in three ways. Playing each way once tells as much as one round, with
        # the luck of four, between each two of them.
        overlap = evidence.overlap if in_two_sides == 2 else 3
        rounds = series * evidence.sides * _ROUNDS_A_SIDE
        self._noise = luck * overlap / (rounds * told)
        """The variance of a group's series, as a measurement of the difference of two of it."""

    def fill_a_table(self, seats: int) -> tuple[int, ...]:
        """Return the best group, and take it as played so that the next looks elsewhere."""
        gains = self._gains()
        if self._unplaced.any():
            gains[~self._unplaced] = -1
        group = list(divmod(int(gains.argmax()), len(gains)))
        self._learn(*group)
        while len(group) < seats:
            gains = self._gains()[group].sum(0)
            gains[group] = -np.inf
            joining = int(gains.argmax())
            for seated in group:
                self._learn(seated, joining)
            group.append(joining)
        self._unplaced[group] = False
        return tuple(sorted(group))

    def _gains(self) -> Floats:
        """Return how much doubt each two bots would remove by sharing a table."""
        gains: Floats = between(self._influence) / (between(self._covariance) + self._noise)
        np.fill_diagonal(gains, -1)
        return gains

    def _learn(self, one: int, other: int) -> None:
        """Apply a Kalman update to the covariance and the influence, with no matrix product."""
        shift = self._covariance[one] - self._covariance[other]
        shift /= math.sqrt(max(shift[one] - shift[other], 0) + self._noise[one, other])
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
