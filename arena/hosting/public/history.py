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
"""A point is due when the rounds change by this factor, or the version or the rules change."""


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
            if each.group is None or (points and not _is_due(points[-1], each, rules, rounds)):
                continue
            if len(points) >= MAX_POINTS:
                forgotten = col(RatingPointRow.id).in_([point.id for point in points[1::2]])
                session.connection().execute(delete(RatingPointRow).where(forgotten))
            rating = {name: getattr(each, name) for name in ("version", "mu", "mu_low", "mu_high")}
            rating |= {"rules": str(rules), "rounds": rounds}
            session.add(RatingPointRow(bot=each.name, at=time.time(), **rating))
    return rating_history(home)


def _is_due(last: RatingPoint, now: Standing, rules: Rules, rounds: int) -> bool:
    is_alike = (last.version, last.rules) == (now.version, str(rules))
    return not (is_alike and last.rounds / _GROWTH < rounds < last.rounds * _GROWTH)
