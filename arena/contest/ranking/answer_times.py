"""Adds up how long a bot took to answer, over any number of tournaments."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from arena.referee.job import bucket_seconds


@dataclass
class AnswerTimes:
    decisions: Counter[int] = field(default_factory=Counter)
    """They are counted by `time_bucket`."""
    slowest_reply: float = 0.0

    def add(self, timings: Mapping[str, Any]) -> None:
        """Add an entrant's stored timings."""
        for bucket, count in timings.get("answers", {}).items():
            self.decisions[int(bucket)] += count
        self.slowest_reply = max(self.slowest_reply, timings.get("slowest", 0.0))

    def quantile_ms(self, share: float) -> float | None:
        """Return the time within which this share of the decisions came."""
        left = share * self.decisions.total()
        for bucket, count in sorted(self.decisions.items()):
            left -= count
            if left <= 0:
                # The middle of a bucket may be later than anything in it.
                return _ms(min(bucket_seconds(bucket), self.slowest_reply))
        return None

    def worst_ms(self) -> float | None:
        return _ms(self.slowest_reply) if self.decisions else None


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 3)
