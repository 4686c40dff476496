"""Decides a duel by a sequential probability ratio test on mirrored pairs of series."""

import math
from dataclasses import dataclass
from typing import Literal

from arena.ratings.share import Share

Verdict = Literal["stronger", "weaker", "undecided"]


@dataclass(frozen=True)
class Sprt:
    """An Sprt holds the margin and the error rates by which a duel is decided.

    It tests an even share against one half plus the margin, and against one half less it. Each
    value must be above 0 and below 0.5, or ValueError is raised.

    With A's true share of the rounds, a draw counting half, the error rates promise this:

    - If the share is one half, the verdict is other than "undecided" at most `alpha` of the time.
    - Whatever the share, the worse bot is called the stronger at most `alpha / 2` of the time.
    - If the share is `margin` or more from one half, the verdict fails to name the better bot at
      most `beta` of the time. A duel that is cut short before its verdict has no such promise.

    A smaller difference may end as "undecided" or be found. So "stronger" does not mean stronger by
    the margin, and "undecided" means that any difference is likely to be less than it. The rates
    rest on a normal approximation to the sum of the pairs, whose variance is measured as they come.
    """

    margin: float = 0.03
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name in ("margin", "alpha", "beta"):
            if not 0 < (value := getattr(self, name)) < 0.5:
                raise ValueError(f"{name} must be above 0 and below 0.5, not {value:g}.")


class SequentialTest:
    """A SequentialTest weighs the pairs played so far, from A's side, until they give a verdict."""

    def __init__(self, sprt: Sprt) -> None:
        self.sprt = sprt
        self.share = Share()
        """Its interval ignores the stop, so an early end flatters the winner."""
        self._towards: dict[Verdict, float] = {"undecided": 0.0}

    def add(self, won: int, drawn: int, lost: int) -> None:
        """Count the rounds of one mirrored pair of series.

        Pairs after the verdict are ignored, so it does not matter how many were played at once.
        """
        if self.verdict is not None:
            return
        self.share.add(won, drawn, lost)
        better, worse = self._log_ratio(self.sprt.margin), self._log_ratio(-self.sprt.margin)
        # Wald's bounds are a little nearer, but keep the error rates only approximately.
        accept, reject = math.log(2 / self.sprt.alpha), math.log(self.sprt.beta)
        self._towards = {
            "stronger": better / accept,
            "weaker": worse / accept,
            "undecided": max(better, worse) / reject,
        }

    @property
    def verdict(self) -> Verdict | None:
        """The verdict on A, or None while the duel must go on."""
        return next((verdict for verdict, way in self._towards.items() if way >= 1), None)

    @property
    def progress(self) -> float:
        """How near the closest verdict is, from 0 to 1. It can fall as well as rise."""
        return min(1.0, max(0.0, *self._towards.values()))

    def _log_ratio(self, lead: float) -> float:
        """Return the log of how much likelier the results are with this `lead` than none."""
        variance = self.share.dependence / 4 / self.share.rounds
        return lead * (self.share.value - 0.5 - lead / 2) / variance
