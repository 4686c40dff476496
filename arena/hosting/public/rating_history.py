"""Records each bot's rating over time, as the contest showed it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete
from sqlmodel import col, select

from arena.contest.ranking.standings import Standing
from arena.store.home import Home, database_of
from arena.store.hosting_tables import RatingPointRow

MAX_POINTS = 100
"""A bot keeps this many points. Beyond that, every other one is forgotten."""
_GROWTH = 1.05
"""A new point needs this many times the rounds of the last, unless it is a new version's."""


class RatingPoint(NamedTuple):
    id: int
    version: int
    at: float
    rounds: int
    mu: float
    mu_low: float
    mu_high: float


def rating_history(home: Home) -> dict[str, list[RatingPoint]]:
    """Return the points of each bot by its name, the oldest first."""
    history: dict[str, list[RatingPoint]] = defaultdict(list)
    columns = [getattr(RatingPointRow, name) for name in ("bot", *RatingPoint._fields)]
    with database_of(home).reading() as session:
        for bot, *point in session.connection().execute(
            select(*columns).order_by(col(RatingPointRow.id))
        ):
            history[bot].append(RatingPoint(*point))
    return history


def record_ratings(home: Home, standings: Sequence[Standing]) -> dict[str, list[RatingPoint]]:
    """Add a point for each bot that has a new version or enough new rounds. Return the history."""
    history = rating_history(home)
    with database_of(home).writing() as session:
        for each in standings:
            points = history[each.name]
            rounds = each.rounds_won + each.rounds_drawn + each.rounds_lost
            is_same = points and points[-1].version == each.version
            if each.group is None or (
                is_same and points[-1].rounds / _GROWTH < rounds < points[-1].rounds * _GROWTH
            ):
                continue
            if len(points) >= MAX_POINTS:
                forgotten = col(RatingPointRow.id).in_([point.id for point in points[1::2]])
                session.connection().execute(delete(RatingPointRow).where(forgotten))
            session.add(
                RatingPointRow(
                    bot=each.name,
                    version=each.version,
                    at=time.time(),
                    rounds=rounds,
                    mu=each.mu,
                    mu_low=each.mu_low,
                    mu_high=each.mu_high,
                )
            )
    return rating_history(home)
