"""Computes the normal distribution and TrueSkill's v and w, for whole arrays.

The package's own take one number at a time, which would cost a field of 100 bots seconds.
"""

import math
from functools import cache

import numpy as np

from arena.ratings.evidence import Floats

_FAR = 30.0
"""Standard deviations beyond which the tail underflows."""
_STEPS = 2048
"""The number of points that the table of v has in a standard deviation."""


def pdf(x: Floats) -> Floats:
    return np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


def cdf(x: Floats) -> Floats:
    tails = map(math.erfc, (x / -math.sqrt(2)).ravel().tolist())
    return np.fromiter(tails, np.float64, x.size).reshape(x.shape) / 2


def after_win(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """Return how far a win moves the winner's mean lead (v), and shrinks its variance (w)."""
    x = np.clip(lead - margin, -_FAR, _FAR)
    # Taylor's series from the nearest tabled point is true to 1e-12, and spares a call for each.
    steps = np.rint(x * _STEPS)
    near = steps / _STEPS
    v = _tabled_v().take((steps + _FAR * _STEPS).astype(np.int64))
    w, gap = v * (v + near), x - near
    v -= gap * (w + gap / 2 * (v - w * (2 * v + near)))
    return v, v * (v + x)


@cache
def _tabled_v() -> Floats:
    x = np.arange(-_FAR * _STEPS, _FAR * _STEPS + 1) / _STEPS
    return pdf(x) / cdf(x)


def after_draw(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """Return how far a draw moves the mean lead (v), and shrinks its variance (w)."""
    gap = np.minimum(np.abs(lead), _FAR)
    near, far = margin - gap, -margin - gap
    chance = cdf(near) - cdf(far)
    v = (pdf(far) - pdf(near)) / chance
    return np.sign(lead) * v, v * v + (near * pdf(near) - far * pdf(far)) / chance


def information(lead: Floats) -> Floats:
    """Return one round's Fisher information on a lead, in standard deviations of its luck."""
    gap = np.minimum(np.abs(lead), _FAR / 2)
    upset = cdf(-gap)
    return pdf(gap) ** 2 / (upset * (1 - upset))
