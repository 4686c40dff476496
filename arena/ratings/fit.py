"""Fits TrueSkill to all results at once, so that the order of play does not matter.

This is expectation propagation, TrueSkill's own algorithm, run until it settles. Rounds with the
same sides and the same result send the same message, so each such tally is worked out once.
Passing messages alone would crawl along a chain of bots; the means take a Newton step instead,
which comes to the same resting point in a dozen or two passes.
"""

import math
from typing import NamedTuple

import numpy as np

from arena.ratings import normal
from arena.ratings.evidence import Evidence, Floats, Integers
from arena.ratings.model import Environment, draw_margin
from arena.ratings.share import PRIOR_PAIRS

_MOST_PASSES = 200
_SETTLED = 1e-9
_DAMPING = 0.8
_SMALLEST_MARGIN = 1e-3
"""A draw that the environment calls impossible is taken as a dead heat."""
_WON, _DRAWN, _LOST = range(3)


class Fit(NamedTuple):
    mu: Floats
    sigma: Floats
    """This is TrueSkill's own, which takes rounds as independent and ratings as unrelated."""
    covariance: Floats
    """The covariance of the errors in mu, which makes neither of those assumptions."""


def fit(evidence: Evidence, bots: int, environment: Environment) -> Fit:
    evidence = evidence.facing_one_way()
    pairings, which = evidence.pairings()
    graph = _Graph(pairings, bots, environment)
    counts = np.stack([_sums(which, each, len(pairings)) for each in evidence.scores.T], 1)
    mu, sigma, pulls, stiffness = _settle(graph, counts, environment)
    # The sandwich estimator: the model says how far a surprise moves the ratings, and the pairs
    # themselves say how large the surprises are.
    naive = np.linalg.inv(graph.precision(stiffness)).astype(np.float64)
    surprises = (evidence.scores * pulls[which]).sum(1)
    scatter = _sums(which, surprises**2, len(pairings))
    pairs = _sums(which, np.ones(len(which)), len(pairings))
    unexplained = np.maximum(0, 1 - stiffness / pairs * graph.doubts(naive))
    even_pair = counts.sum(1) / pairs * (2 / math.pi) / graph.luck
    dependence = _dependence(scatter, stiffness * unexplained, PRIOR_PAIRS * even_pair)
    # A side's results against each of the others at its table are correlated, by a third.
    overlap = (evidence.sides + 1) / 3
    return Fit(mu, sigma, naive @ graph.precision(stiffness * dependence * overlap) @ naive)


def between(matrix: Floats) -> Floats:
    """Return the variance of the difference of each two variables, given their covariance."""
    own = np.diag(matrix)
    return np.maximum(own[:, None] + own - 2 * matrix, 0)


class _Graph:
    """A _Graph holds who met whom. A pairing's lead is its first side's skill less the other's."""

    def __init__(self, pairings: Integers, bots: int, environment: Environment) -> None:
        seats = pairings.shape[1]
        self.pairings, self.bots = pairings, bots
        self.signs = np.repeat([1.0, -1.0], seats // 2)
        self.luck = seats * environment.beta**2
        self.prior = environment.sigma**-2
        self._cells = pairings[:, :, None] * bots + pairings[:, None, :]
        self._cell_signs = np.outer(self.signs, self.signs)

    def precision(self, weights: Floats) -> Floats:
        """Return the precision matrix of all skills, given the precision of each lead."""
        terms = weights[:, None, None] * self._cell_signs
        sums = _sums(self._cells, terms, self.bots**2)
        return sums.reshape(self.bots, self.bots) + self.prior * np.eye(self.bots)

    def doubts(self, covariance: Floats) -> Floats:
        """Return the variance of each pairing's lead."""
        variances: Floats = (covariance.ravel()[self._cells] * self._cell_signs).sum((1, 2))
        return variances


def _settle(
    graph: _Graph, counts: Floats, environment: Environment
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return mu, sigma, each lead's pull from one win, draw and loss, and its precision."""
    pairing, result = np.nonzero(counts)
    times, seated = counts[pairing, result], graph.pairings[pairing]
    margin = max(draw_margin(environment, len(graph.signs)), _SMALLEST_MARGIN * (_DRAWN in result))

    def by_bot(amounts: Floats) -> Floats:
        return _sums(seated, times[:, None] * amounts, graph.bots)

    skill = np.zeros(graph.bots)
    messages, pull = np.zeros(seated.shape), np.zeros(len(times))
    for _ in range(_MOST_PASSES):
        # What is believed of the bots without one round of the tally.
        variances = 1 / ((graph.prior + by_bot(messages))[seated] - messages)
        doubt, lead = variances.sum(1), skill[seated] @ graph.signs
        spread = np.sqrt(graph.luck + doubt)
        v, w = _corrections((lead - doubt * pull) / spread, margin / spread, result)
        firmness = w / (spread**2 - doubt * w)
        pull = pull + (v / spread - pull) * (1 + doubt * firmness)
        stiffness = _sums(pairing, times * firmness, len(counts))
        unbalanced = by_bot(pull[:, None] * graph.signs) - graph.prior * skill
        step = np.linalg.solve(graph.precision(stiffness), unbalanced)
        skill += step
        pull -= firmness * (step[seated] @ graph.signs)
        change = w[:, None] / (spread[:, None] ** 2 - variances * w[:, None]) - messages
        messages += _DAMPING * change
        if max(np.abs(step).max(initial=0), np.abs(change * variances).max(initial=0)) < _SETTLED:
            break
    pulls = np.zeros(counts.shape)
    pulls[pairing, result] = pull
    return environment.mu + skill, (graph.prior + by_bot(messages)) ** -0.5, pulls, stiffness


def _sums(bins: Integers, amounts: Floats, length: int) -> Floats:
    return np.bincount(bins.ravel(), amounts.ravel(), length).astype(np.float64)


def _corrections(lead: Floats, margin: Floats, result: Integers) -> tuple[Floats, Floats]:
    """Return TrueSkill's v and w, from the first side's point of view."""
    sign, drawn = np.where(result == _LOST, -1.0, 1.0), result == _DRAWN
    v, w = normal.after_win(sign * lead, margin)
    v[drawn], w[drawn] = normal.after_draw(lead[drawn], margin[drawn])
    return sign * v, w


def _dependence(seen: Floats, expected: Floats, imagined: Floats) -> Floats:
    """Return each pairing's variance, as a multiple of what independent rounds would give.

    A pairing with few pairs is taken to be like the whole field, but no better than independent.
    """
    if not len(seen):
        return np.ones(0)
    field = (seen.sum() + imagined.mean()) / (expected.sum() + imagined.mean())
    return (seen + max(float(field), 1.0) * imagined) / (expected + imagined)
