"""Defines what is fixed when a tournament starts: its settings, seatings and rating model."""

from dataclasses import dataclass, field

from arena.durak import Rules
from arena.errors import ArenaError
from arena.ratings.model import Environment
from arena.referee.job import Limits

METHODS = ("fit", "classic")
DEFAULT_SERIES = 20
_MORE_THAN_ANY_BUDGET = 10**9
SEATINGS: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 1)],
    3: [(0, 1, 2)],
    4: [(0, 1, 2, 3), (0, 1, 3, 2), (0, 2, 1, 3)],
    5: [(0, 1, 2, 3, 4), (0, 2, 4, 1, 3)],
}
"""Orders round a table in which each two of a group are neighbours, and partners, equally often."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Settings holds what is fixed when a tournament starts. A bad value raises ArenaError."""

    series: int | None = None
    """How many each pairing or group plays, with mirrors: by default 20, or a budget's worth."""
    seed: str | None = None
    """The same seed gives the same deals. By default it is 128 secret random bits."""
    rules: Rules = field(default_factory=Rules)
    limits: Limits = field(default_factory=Limits)
    method: str = "fit"
    """How it is rated: `fit` to all results at once, or `classic`, one game after another."""
    budget: float | None = None
    """With so many seconds, it plays in balanced passes and stops after the last that fits."""
    python: str | None = None
    """The interpreter of their author's own environment, for bots that are given by path."""

    def __post_init__(self) -> None:
        if self.series is not None and self.series < 1:
            raise ArenaError(f"The number of series must be 1 or more, not {self.series}.")
        if self.budget is not None and self.budget <= 0:
            raise ArenaError("A budget must be more than no time.")
        if self.method not in METHODS:
            raise ArenaError(f"The rating method is fit or classic, not {self.method!r:.40}.")
        if self.seed is not None and not (self.seed and self.seed.isprintable()):
            raise ArenaError("A seed must be one line of text, and not empty.")

    @property
    def series_unit(self) -> int:
        """The fewest series that seat a group fairly: each order, both ways, from each seat."""
        players = self.rules.players
        return len(SEATINGS[players]) * (1 if players == 2 else 2) * players

    @property
    def whole_series(self) -> int:
        """The number of series, rounded up to a multiple of `series_unit`."""
        series = self.series or (DEFAULT_SERIES if self.budget is None else _MORE_THAN_ANY_BUDGET)
        return -(-series // self.series_unit) * self.series_unit


def environment_for(rules: Rules) -> Environment:
    can_tie = rules.draws or rules.transfer or rules.players > 2
    return Environment() if can_tie else Environment(draw_probability=0.0)
