"""Keeps each bot's rating over time, as the site showed it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete
from sqlmodel import col, select

from arena.contest.ranking.standings import Standing
from arena.durak import Rules
from arena.store.home import Home, database_of
from arena.store.hosting_tables import RatingPointRow

MAX_POINTS = 100
"""A bot keeps this many points. Beyond that, every other one is forgotten."""
_GROWTH = 1.05
"""A new point needs this many times the rounds of the last, unless its version or rules are new."""


class RatingPoint(NamedTuple):
    id: int
    version: int
    rules: str | None
    at: float
    rounds: int
    mu: float
    mu_low: float
    mu_high: float


def rating_history(home: Home) -> dict[str, list[RatingPoint]]:
    """Return the points of each bot by its name, the oldest first."""
    history: dict[str, list[RatingPoint]] = defaultdict(list)
    columns = [getattr(RatingPointRow, name) for name in ("bot", *RatingPoint._fields)]
    query = select(*columns).order_by(col(RatingPointRow.id))
    with database_of(home).reading() as session:
        for bot, *point in session.connection().execute(query):
            history[bot].append(RatingPoint(*point))
    return history


def record_ratings(
    home: Home, standings: Sequence[Standing], rules: Rules
) -> dict[str, list[RatingPoint]]:
    """Add a point for each rated bot that is due one. Return the history."""
    history = rating_history(home)
    with database_of(home).writing() as session:
        for each in standings:
            points = history[each.name]
            rounds = each.rounds_won + each.rounds_drawn + each.rounds_lost
            is_same = points and (points[-1].version, points[-1].rules) == (
                each.version,
                str(rules),
            )
            if each.group is None or (
                is_same and points[-1].rounds / _GROWTH < rounds < points[-1].rounds * _GROWTH
            ):
                continue
            if len(points) >= MAX_POINTS:
                forgotten = col(RatingPointRow.id).in_([point.id for point in points[1::2]])
                session.connection().execute(delete(RatingPointRow).where(forgotten))
            rating = {name: getattr(each, name) for name in ("version", "mu", "mu_low", "mu_high")}
            rating |= {"rules": str(rules), "rounds": rounds}
            session.add(RatingPointRow(bot=each.name, at=time.time(), **rating))
    return rating_history(home)
