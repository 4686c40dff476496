"""Derives rankings from the stored results whenever they are asked for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from arena.contest.ranking.tally import Tally, gather, rated_tournaments
from arena.contest.roster.entrants import labels
from arena.contest.settings import METHODS
from arena.contest.tournament import benching
from arena.contest.tournament.catalog import find
from arena.contest.tournament.stored_settings import stored_settings
from arena.durak import Reason, Rules
from arena.errors import ArenaError
from arena.ratings.model import Environment, rate_in_order
from arena.store.home import Home, database_of
from arena.store.tables import TournamentRow

if TYPE_CHECKING:
    from arena.ratings.places import Placing

DISQUALIFIED = "disqualified"


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A standing is one bot's line in a ranking: its place, rating, record and answer times."""

    rank: int
    """Ranks count from 1. A staff bot takes no place, and has 0 here and in the next two.

    For a bot that is not rated, this is only its line in the list: see `place`.
    """
    rank_best: int
    rank_worst: int
    """The bot may truly hold any place from its best to its worst."""
    name: str
    version: int
    """The version is 0 for a bot that was never submitted: a sample, or a path."""
    parameters: str
    is_staff: bool
    label: str
    """The label is the name and parameters, with the version where the ranking has several."""
    mu: float
    sigma: float
    mu_low: float
    mu_high: float
    """The low and the high bound the 95% interval of `mu`."""
    group: int | None
    """Only bots of one group, counted from 1, are comparable. A bot not yet rated has None."""
    too_close_to_next: bool
    """The next bot is of the same group, and may truly be the better."""
    rounds_won: int
    rounds_drawn: int
    rounds_lost: int
    series_won: int
    series_drawn: int
    series_lost: int
    faults: int
    faults_by_reason: dict[str, int] = field(hash=False)
    benched: str | None
    """This says why the bot was benched, or "disqualified". It is then unrated, and listed last."""
    # Times differ from run to run, and the ranking is the same for all that.
    answer_median_ms: float | None = field(compare=False)
    answer_p99_ms: float | None = field(compare=False)
    answer_worst_ms: float | None = field(compare=False)
    """This is the slowest whole reply, which may have answered many tables."""

    @property
    def place(self) -> str:
        """Return its rank, or "-" for a bot that holds no place, being staff or not rated."""
        return str(self.rank) if self.rank and self.group else "-"


def rankings(
    home: Home,
    tournament: str | None = None,
    *,
    rules: Rules | None = None,
    method: str | None = None,
) -> list[Standing]:
    """Return the standings, best first, of one tournament or of all under `rules`.

    The rules are by default those of the latest tournament.
    A tournament has its own method. The overall ranking is fitted unless `method` is "classic".
    """
    if method not in (None, *METHODS):
        raise ArenaError(f"The rating method is fit or classic, not {method!r:.40}.")
    with database_of(home).reading() as session:
        if tournament is None:
            rows = rated_tournaments(session, rules)
        else:
            rows = [find(session, tournament)]
            method = _own_method(rows[0], method)
        if not rows:
            return []
        tally = gather(session, rows, Rules.parse(rows[0].rules))
    return list(standings(tally, method or "fit", stored_settings(rows[0]).trueskill).values())


def standings(tally: Tally, method: str, environment: Environment) -> dict[int, Standing]:
    """Return each bot's standing, best first.

    Tables of three or more are rated as classic, unless the ladder has played. It goes by the fit,
    and plays far more rounds than the classic method can rate in good time.
    """
    from arena.ratings.places import estimate  # NumPy is slow to import

    bots = len(tally.entrants)
    is_classic = method == "classic" or (tally.rules.players > 2 and not tally.has_rungs)
    classic = rate_in_order(tally.games(), bots, environment) if is_classic else None
    estimates = estimate(tally.counts.evidence(), bots, environment, classic)
    return standings_of_first(bots, tally, estimates)


def standings_of_first(
    bots: int, tally: Tally, estimates: Sequence[Placing]
) -> dict[int, Standing]:
    """Return the standings of the first so many bots, best first. The rest take no place."""
    scores, faults = tally.counts.scores(), tally.counts.faults()
    names = labels(tally.entrants[:bots])
    order = _order(estimates, names, tally.benched)
    groups = list(dict.fromkeys(estimates[bot].group for bot in order))
    placed = [bot for bot in order if bot not in tally.staff]
    placeless = set(range(len(estimates))).difference(placed)
    last_place = len(set(placed) - tally.benched)

    def places(bot: int) -> tuple[int, int, int]:
        """Return the bot's own place, and the best and the worst that it may truly hold."""
        if bot in tally.staff:
            return 0, 0, 0
        rank, own = placed.index(bot) + 1, estimates[bot]
        if bot in tally.benched:
            return rank, rank, rank
        placeless_ahead = sum(bot in estimates[other].surely_ahead_of for other in placeless)
        return (
            rank,
            1 + own.surely_behind - placeless_ahead,
            last_place - len(own.surely_ahead_of - placeless),
        )

    def standing(listed: int, bot: int) -> Standing:
        entrant, own, times = tally.entrants[bot], estimates[bot], tally.times[bot]
        rank, rank_best, rank_worst = places(bot)
        why_out = DISQUALIFIED if bot in tally.disqualified else _why_benched(faults[bot])
        has_rival = own.group is not None and listed < bots
        has_rival = has_rival and estimates[order[listed]].group == own.group
        return Standing(
            rank=rank,
            rank_best=rank_best,
            rank_worst=rank_worst,
            name=entrant.name,
            version=entrant.version,
            parameters=entrant.parameters,
            is_staff=bot in tally.staff,
            label=names[bot],
            mu=own.mu,
            sigma=own.sigma,
            mu_low=own.low,
            mu_high=own.high,
            group=None if own.group is None else groups.index(own.group) + 1,
            too_close_to_next=has_rival and order[listed] not in own.surely_ahead_of,
            **scores[bot]._asdict(),
            faults=faults[bot].total(),
            faults_by_reason={str(reason): faults[bot][reason] for reason in Reason},
            benched=why_out if bot in tally.benched else None,
            answer_median_ms=times.quantile_ms(0.5),
            answer_p99_ms=times.quantile_ms(0.99),
            answer_worst_ms=times.worst_ms(),
        )

    return {bot: standing(listed, bot) for listed, bot in enumerate(order, 1)}


def _own_method(tournament: TournamentRow, asked: str | None) -> str:
    method = stored_settings(tournament).method
    if asked not in (None, method):
        raise ArenaError(
            f"{tournament.name} is rated by the method {method}, which was fixed at its start."
            " Leave out --method, or --tournament."
        )
    return method


def _order(estimates: Sequence[Placing], names: Sequence[str], benched: set[int]) -> list[int]:
    """List the groups, the largest first, then bots with no rated rounds, then the benched."""
    groups: dict[int | None, list[int]] = {}
    for bot in sorted(range(len(names)), key=lambda bot: (-estimates[bot].mu, names[bot])):
        groups.setdefault(estimates[bot].group, []).append(bot)
    unrated = sorted(groups.pop(None, []), key=benched.__contains__)
    rated = sorted(groups.values(), key=len, reverse=True)
    return [bot for group in (*rated, unrated) for bot in group]


def _why_benched(faults: Counter[Reason]) -> str:
    mostly = "".join(f", mostly {reason}" for reason, _ in faults.most_common(1))
    return f"{benching.FAULTS} faults within {benching.OF_LAST} rounds{mostly}"
