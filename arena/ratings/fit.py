"""Fits TrueSkill to all results at once, so that the order of play does not matter.

This is expectation propagation, TrueSkill's own algorithm, run until it settles. Rounds with the
same sides and the same result send the same message, so each such tally is worked out once.
Passing messages alone would crawl along a chain of bots; the means take a Newton step instead,
which comes to the same resting point in a dozen or two passes.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings import normal
from arena.ratings.evidence import Evidence, Floats, Integers
from arena.ratings.model import Environment, draw_margin
from arena.ratings.share import PRIOR_PAIRS

_MOST_PASSES = 200
_SETTLED = 1e-9
_DAMPING = 0.8
_UNDAMPED_FROM_PAIRINGS, _UNDAMPED_PASSES = 65_536, 10
"""Among this many pairings one message moves little, so the first passes need no damping."""
_SMALLEST_MARGIN = 1e-3
"""A draw that the environment calls impossible is taken as a dead heat."""
_BLOCK = 8192
"""The number of pairings worked on at once, which keeps the arrays in the processor's cache."""
_WON, _DRAWN, _LOST = range(3)


class Fit(NamedTuple):
    mu: Floats
    sigma: Floats
    """This is TrueSkill's own, which takes rounds as independent and ratings as unrelated."""
    covariance: Floats
    """The covariance of the errors in mu, which makes neither of those assumptions."""


def fit(evidence: Evidence, bots: int, environment: Environment) -> Fit:
    """Return the ratings that fit the evidence best, with their errors."""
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
    scattered = graph.precision(stiffness * dependence * evidence.overlap)
    return Fit(mu, sigma, naive @ scattered @ naive)


def between(matrix: Floats) -> Floats:
    """Return the variance of the difference of each two variables, given their covariance."""
    own = np.diag(matrix)
    return np.maximum(own[:, None] + own - 2 * matrix, 0)


class _Graph:
    """A _Graph holds who met whom. A pairing's lead is its first side's skill less the other's."""

    def __init__(self, pairings: Integers, bots: int, environment: Environment) -> None:
        seats = pairings.shape[1]
        self.seated, self.bots = np.ascontiguousarray(pairings.T), bots
        self.signs = np.repeat([1.0, -1.0], seats // 2)
        self.luck = seats * environment.beta**2
        self.prior = environment.sigma**-2
        self._couples = [
            (self.seated[one] * bots + self.seated[other], self.signs[one] * self.signs[other])
            for one, other in combinations(range(seats), 2)
        ]
        """For each two seats, these are the cells of their bots in a matrix, and their sign."""

    def precision(self, weights: Floats) -> Floats:
        """Return the precision matrix of all skills, given the precision of each lead."""
        half = np.zeros((self.bots, self.bots))
        for cells, sign in self._couples:
            np.add.at(half.ravel(), cells, sign * weights)
        matrix = half + half.T
        own = sum(_sums(seat, weights, self.bots) for seat in self.seated)
        matrix[np.diag_indices(self.bots)] += own + self.prior
        return matrix

    def doubts(self, covariance: Floats) -> Floats:
        """Return the variance of each pairing's lead."""
        variances: Floats = np.diag(covariance)[self.seated].sum(0)
        for cells, sign in self._couples:
            variances += 2 * sign * covariance.ravel()[cells]
        return variances


class _Block:
    """A _Block holds the messages of some pairings: one for each result that each has had."""

    def __init__(self, graph: _Graph, counts: Floats, span: slice, margin: float) -> None:
        self._graph, self._span, self._margin = graph, span, margin
        pairing, result = np.nonzero(counts[span])
        self._times = counts[span][pairing, result]
        self._pairing, self._result = pairing.astype(np.int16), result.astype(np.int8)
        self._messages = np.zeros((len(graph.signs), len(pairing)))
        # A pull is kept as a line in the lead, so that it follows each step of the skills.
        self._level_pull, self._firmness = np.zeros((2, len(pairing)))

    def update(
        self, skill: Floats, precision: Floats, stiffness: Floats, sums: Floats, damping: float
    ) -> np.float64:
        """Send the messages anew, and return their largest relative change.

        This sets its pairings' `stiffness`, and adds each bot's pull and precision to `sums`.
        """
        graph, times, pairing = self._graph, self._times, self._pairing.astype(np.int64)
        seated = graph.seated[:, self._span].take(pairing, 1)
        # What is believed of the bots without one round of the tally.
        variances = 1 / (precision.take(seated) - self._messages)
        doubt, lead = variances.sum(0), graph.signs @ skill.take(seated)
        pull = self._level_pull - self._firmness * lead
        square = graph.luck + doubt
        spread = np.sqrt(square)
        v, w = _corrections((lead - doubt * pull) / spread, self._margin / spread, self._result)
        self._firmness[:] = firmness = w / (square - doubt * w)
        pull += (v / spread - pull) * (1 + doubt * firmness)
        self._level_pull[:] = pull + firmness * lead
        change = w / (square - variances * w) - self._messages
        self._messages += damping * change
        stiffness[self._span] = np.bincount(pairing, times * firmness, len(stiffness[self._span]))
        for seat, sign, messages in zip(seated, graph.signs, self._messages, strict=True):
            sums[0] += sign * np.bincount(seat, times * pull, graph.bots)
            sums[1] += np.bincount(seat, times * messages, graph.bots)
        largest: np.float64 = np.abs(change * variances).max(initial=0)
        return largest

    def set_pulls(self, skill: Floats, pulls: Floats) -> None:
        """Set in `pulls` how one win, draw and loss pulls on each of its pairings' leads."""
        lead = (self._graph.signs @ skill[self._graph.seated[:, self._span]])[self._pairing]
        pulls[self._span][self._pairing, self._result] = self._level_pull - self._firmness * lead


def _settle(
    graph: _Graph, counts: Floats, environment: Environment
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return mu, sigma, each lead's pull from one win, draw and loss, and its precision."""
    least_margin = _SMALLEST_MARGIN if counts[:, _DRAWN].any() else 0.0
    margin = max(draw_margin(environment, len(graph.signs)), least_margin)
    blocks = [
        _Block(graph, counts, slice(start, start + _BLOCK), margin)
        for start in range(0, len(counts), _BLOCK)
    ]
    skill, precision = np.zeros(graph.bots), np.full(graph.bots, graph.prior)
    stiffness = np.zeros(len(counts))
    for done in range(_MOST_PASSES):
        is_undamped = len(counts) >= _UNDAMPED_FROM_PAIRINGS and done < _UNDAMPED_PASSES
        damping = 1.0 if is_undamped else _DAMPING
        sums = np.zeros((2, graph.bots))
        changes = [block.update(skill, precision, stiffness, sums, damping) for block in blocks]
        step = np.linalg.solve(graph.precision(stiffness), sums[0] - graph.prior * skill)
        skill += step
        precision = graph.prior + sums[1]
        if max([np.abs(step).max(initial=0), *changes]) < _SETTLED:
            break
    pulls = np.zeros(counts.shape)
    for block in blocks:
        block.set_pulls(skill, pulls)
    return environment.mu + skill, precision**-0.5, pulls, stiffness


def _sums(bins: Integers, amounts: Floats, length: int) -> Floats:
    return np.bincount(bins, amounts, length).astype(np.float64, copy=False)


def _corrections(lead: Floats, margin: Floats, result: NDArray[np.int8]) -> tuple[Floats, Floats]:
    """Return TrueSkill's v and w, from the first side's point of view."""
    sign, drawn = np.where(result == _LOST, -1.0, 1.0), result == _DRAWN
    v, w = normal.after_win(sign * lead, margin)
    if drawn.any():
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
