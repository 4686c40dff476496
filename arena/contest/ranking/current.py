"""Ranks the current versions, as the site does. Rounds of earlier versions go on informing it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import Session, col, select

from arena.contest.ranking.standings import Standing, standings_of_first
from arena.contest.ranking.tally import Tally, field_tally
from arena.contest.roster.entrants import Entrant
from arena.contest.roster.status import BotStatus
from arena.contest.settings import environment_for
from arena.contest.tournament.catalog import IS_PLAYED
from arena.durak import Rules
from arena.store.home import Home, database_of
from arena.store.tables import EntrantRow, MeetingRow, TournamentRow

if TYPE_CHECKING:
    from arena.ratings.places import Placing


class CurrentRanking(NamedTuple):
    standings: list[Standing]
    why_unrated: dict[str, str]
    """By name, this says why a listed bot has no rating, unless it is benched."""
    leader: str | None
    """This bot is first. It is None while an unrated bot's earlier version is rated higher."""
    other_rules: dict[tuple[str, int], list[str]]
    """By name and version, these are the other rules under which a bot has played."""
    tally: Tally
    """It has every rated round under the rules, also those that are too old to be fitted."""


class _Rated(NamedTuple):
    version: int
    mu: float


def listed_entrants(bots: Mapping[str, BotStatus]) -> list[Entrant]:
    """Return the versions that the site's ranking lists."""
    return [Entrant(it.name, it.version, it.digest) for it in bots.values() if it.is_entered]


def current_ranking(home: Home, rules: Rules, listed: Sequence[Entrant]) -> CurrentRanking:
    """Rank the `listed` versions, on all rated rounds under the rules.

    Whoever else played those rounds is fitted too, within `MOST_UNLISTED`, but takes no place.
    Larger tables are fitted as well, since the classic method is too slow for a term's rounds.
    """
    from arena.ratings.places import estimate  # NumPy is slow to import

    with database_of(home).reading() as session:
        tally, other_rules = field_tally(session, rules, listed), _other_rules(session, rules)
    if not listed:
        return CurrentRanking([], {}, None, other_rules, tally)
    recent = tally.recent(len(listed))
    estimates = estimate(recent.counts.evidence(), len(recent.entrants), environment_for(rules))
    ranked = standings_of_first(len(listed), tally, estimates)
    earlier, have_played = _earlier(tally, estimates), set(tally.played.lineups.ravel().tolist())

    def why_unrated(bot: int) -> str:
        name, version, *_ = listed[bot]
        if bot in have_played:
            return (
                f"Version {version} has met only bots that are benched, disqualified or long"
                " replaced, and those rounds do not count."
            )
        if others := other_rules.get((name, version)):
            return (
                f"Version {version} has played only under {' and '.join(others)} rules."
                f" The rules in force are {rules}, so those rounds do not count."
            )
        before = earlier.get(name)
        rating = f" Version {before.version} is rated {before.mu:.2f}." if before else ""
        return f"Version {version} has no rated rounds yet.{rating}"

    why = {it.name: why_unrated(bot) for bot, it in ranked.items() if not (it.group or it.benched)}
    standings = list(ranked.values())
    awaited = [it.name for it in standings if it.name in why and not it.is_staff]
    to_beat = max((earlier[name].mu for name in awaited if name in earlier), default=-math.inf)
    leader = next((it.name for it in standings if it.place == "1" and it.mu >= to_beat), None)
    return CurrentRanking(standings, why, leader, other_rules, tally)


def what_counts(rules: Rules | None) -> str:
    """Return the sentence that says which rounds count. Give None if the rules are not known."""
    under = f"{rules} rules" if rules else "the rules in force"
    return (
        f"This ranks each bot's current version by all rated rounds under {under}, those against"
        " earlier versions and withdrawn bots too."
    )


def _earlier(tally: Tally, estimates: Sequence[Placing]) -> dict[str, _Rated]:
    """Return by name each bot's rated version: the listed one, or else the last to have played."""
    rated: dict[str, _Rated] = {}
    for it, placing in zip(tally.entrants, estimates, strict=False):
        if it.version and not it.parameters and placing.group is not None:
            rated.setdefault(it.name, _Rated(it.version, placing.mu))
    return rated


def _other_rules(session: Session, rules: Rules) -> dict[tuple[str, int], list[str]]:
    begun = select(MeetingRow.number).where(MeetingRow.tournament_id == TournamentRow.id, IS_PLAYED)
    query = select(EntrantRow.name, EntrantRow.version, TournamentRow.rules).join(TournamentRow)
    query = query.where(col(TournamentRow.rated), TournamentRow.rules != str(rules), begun.exists())
    found = defaultdict(list)
    for name, version, other in sorted(session.exec(query.distinct())):
        found[name, version].append(other)
    return dict(found)
