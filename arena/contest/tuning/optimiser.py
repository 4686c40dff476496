"""Asks CMA-ES where to look next. It is told the stored generations afresh each time."""

from collections.abc import Sequence

import numpy as np
from cmaes import CMA

from arena.contest.tuning.space import Point, Space

Generation = Sequence[tuple[Point, float]]
"""A generation has points, each with the share that it won."""

_FIRST_SPREAD = 0.3
_MARGIN = 0.15
"""Points may lie so far outside a range and count as its end, or the ends would seldom be tried."""
_AVERAGED = 0.4
"""Luck pushes the centre about, so the best is its average over this last part of the search."""
_DRAWS = 10


class Optimiser:
    def __init__(self, space: Space, population: int, generations: Sequence[Generation]) -> None:
        self._space = space
        bounds = np.array([[-_MARGIN, 1 + _MARGIN]] * len(space.middle))
        self._cma = CMA(np.array(space.middle), _FIRST_SPREAD, bounds, population_size=population)
        self._centres = []
        for generation in generations:
            self._cma.tell([(np.array(point), -share) for point, share in generation])
            self._centres.append(self._cma.mean.copy())

    def next_points(self, seed: int) -> list[Point]:
        """Return the next generation, or none if all its points keep meaning the same values."""
        self._cma.reseed_rng(seed)
        for _ in range(_DRAWS):
            points = [self._cma.ask().round(5).tolist() for _ in range(self._cma.population_size)]
            if len({tuple(self._space.values_at(point).values()) for point in points}) > 1:
                return points
        self._centres = [self._cma.mean]
        return []

    def best(self) -> dict[str, str]:
        """Return where the search has led, and not the candidate that had the most luck."""
        latest = self._centres[-max(1, int(len(self._centres) * _AVERAGED)) :]
        return self._space.values_at(np.mean(latest, axis=0).tolist())
