"""Estimates how much each parameter mattered, by a regression on the candidates' shares."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.contest.tuning.space import Space
from arena.ratings.share import Share

_Z_999 = 3.09
"""The shares seldom lie on parabolas, so an effect must be plainer than the usual 95%."""
_PRIOR_CANDIDATES = 4
"""The scatter about the fit is blended with that of this many candidates of independent rounds."""

Floats = NDArray[np.float64]


class Tried(NamedTuple):
    generation: int
    values: Mapping[str, str]
    share: Share


def effects(space: Space, tried: Sequence[Tried]) -> dict[str, float]:
    """Return the parameters that clearly mattered, each with the share between its best and worst.

    Each generation has a level of its own, since it has had deals of its own.
    """
    weights = np.sqrt([4.0 * each.share.rounds for each in tried])
    shares = np.array([each.share.value for each in tried]) * weights
    levels = np.eye(tried[-1].generation + 1)[[each.generation for each in tried]]
    terms = {
        name: np.array([axis.terms(each.values[name]) for each in tried])
        for name, axis in space.axes.items()
    }

    def fit(blocks: list[Floats]) -> tuple[Floats, float, int]:
        design = np.hstack([*blocks, levels]) * weights[:, None]
        slopes, _, rank, _ = np.linalg.lstsq(design, shares, rcond=1e-9)
        return slopes, float(np.sum((design @ slopes - shares) ** 2)), int(rank)

    found = {}
    for name, own in terms.items():
        others = [block for other, block in terms.items() if other != name]
        (slopes, error, rank), (_, error_without, rank_without) = fit([own, *others]), fit(others)
        if gained := rank - rank_without:
            left = len(tried) - rank + _PRIOR_CANDIDATES
            ratio = max(error_without - error, 0) / gained / ((error + _PRIOR_CANDIDATES) / left)
            if _standard_errors(ratio, gained, left) > _Z_999:
                found[name] = min(float(np.ptp(own @ slopes[: own.shape[1]])), 1.0)
    return found


def _standard_errors(ratio: float, gained: int, left: int) -> float:
    """Return an F ratio with these degrees of freedom as a normal deviate, by Paulson's formula."""
    a, b, root = 2 / (9 * gained), 2 / (9 * left), math.cbrt(ratio)
    return ((1 - b) * root - (1 - a)) / math.sqrt(b * root**2 + a)
