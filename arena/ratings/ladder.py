"""Chooses the pairings from which a ladder learns most."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.ratings.model import Environment

if TYPE_CHECKING:
    from arena.ratings.evidence import Evidence

MARGIN = 0.02
"""Two bots count as settled once neither can take more than one half plus this of their rounds."""


def next_pairings(
    evidence: Evidence, bots: int, environment: Environment, count: int, top: int | None = None
) -> list[tuple[int, int]]:
    """Return the `count` pairings whose next series would most reduce doubt about the order.

    With `top`, only who holds each of so many places matters. Bots without results come first,
    and a pairing may come many times. The list is empty once every two bots that matter are, with
    99% confidence, either in the right order or within `MARGIN` of each other.
    """
    from arena.ratings.doubt import Doubt  # NumPy is slow to import, and most commands need none

    if top is not None and top < 1:
        raise ValueError(f"top must be 1 or more, not {top}.")
    if bots < 2:
        return []
    doubt = Doubt(evidence, bots, environment, MARGIN, top)
    if doubt.is_settled:
        return []
    return [doubt.spend_a_pair() for _ in range(count)]
