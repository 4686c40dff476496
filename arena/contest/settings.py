"""What is fixed when a tournament starts."""

from dataclasses import dataclass, field

from arena.durak import Rules
from arena.errors import ArenaError
from arena.referee.job import Limits

METHODS = ("fit", "classic")


@dataclass(frozen=True, kw_only=True)
class Settings:
    series: int = 20
    """For each pairing, mirrors included. It is rounded up to whole rotations."""
    seed: str | None = None
    """The same seed gives the same deals. By default it is 128 secret random bits."""
    rules: Rules = field(default_factory=Rules)
    limits: Limits = field(default_factory=Limits)
    method: str = "fit"
    """How it is rated: `fit` to all results at once, or `classic`, one game after another."""
    python: str | None = None
    """The interpreter of their author's own environment, for bots that are given by path."""

    def __post_init__(self) -> None:
        if self.series < 1:
            raise ArenaError(f"The number of series must be 1 or more, not {self.series}.")
        if self.method not in METHODS:
            raise ArenaError(f"The rating method is fit or classic, not {self.method!r:.40}.")
        if self.seed is not None and not (self.seed and self.seed.isprintable()):
            raise ArenaError("A seed must be one line of text, and not empty.")

    @property
    def whole_series(self) -> int:
        """`series`, rounded up to whole rotations."""
        return -(-self.series // self.rules.players) * self.rules.players
