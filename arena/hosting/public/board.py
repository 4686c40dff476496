"""Works out the public figures of a contest, and keeps their history. A server caches them."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import delete
from sqlmodel import Session, col, func, select

from arena.contest.ranking.standings import Standing, standings
from arena.contest.ranking.tally import overall_tally, rated_tournaments
from arena.contest.roster.entrants import Entrant
from arena.contest.roster.submitted import roster_stamp
from arena.contest.rounds.records import lost_rounds
from arena.contest.settings import environment_for
from arena.contest.tournament import catalog
from arena.durak import Rules
from arena.hosting.contestant.entries import Version, versions_of
from arena.hosting.public import sparring
from arena.hosting.terms import Terms, terms
from arena.names import key_of
from arena.store.home import Home, database_of
from arena.store.hosting_tables import RatingPointRow
from arena.store.tables import BotRow, TournamentRow, VersionRow

MAX_POINTS = 100
"""A bot keeps this many points. Beyond that, every other one is forgotten."""
_GROWTH = 1.05
"""A new point needs this many times the rounds of the last, unless it is a new version's."""

RECENT_LOSSES = 8
_LOSSES_TO_ONE = 3
"""A round robin's last meetings are all of one pairing, which would fill the list."""
_MEETINGS_SEARCHED = 10_000


class RatingPoint(NamedTuple):
    id: int
    version: int
    at: float
    rounds: int
    mu: float
    mu_low: float
    mu_high: float


@dataclass(frozen=True, kw_only=True)
class Opponent:
    name: str
    rounds_ahead: int
    rounds_behind: int


@dataclass(frozen=True, kw_only=True)
class Loss:
    round_id: str
    against: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class BotFigures:
    name: str
    standing: Standing | None
    """It is None if the bot is withdrawn or disqualified."""
    is_staff: bool
    disqualified: bool
    versions: list[Version]
    history: list[RatingPoint]
    field: list[str]
    """These are the ranked bots, best first, in which order the next two count rounds."""
    rounds_ahead: list[int]
    rounds_behind: list[int]
    losses: list[Loss]

    @property
    def opponents(self) -> list[Opponent]:
        """Return its record against each bot that it has met, the best opponent first."""
        records = zip(self.field, self.rounds_ahead, self.rounds_behind, strict=False)
        return [
            Opponent(name=name, rounds_ahead=ahead, rounds_behind=behind)
            for name, ahead, behind in records
            if ahead or behind
        ]


@dataclass(frozen=True, kw_only=True)
class Board:
    """A Board holds the contest's ranking and its bots, as they stood `at` one moment."""

    at: float
    terms: Terms
    standings: list[Standing]
    """These rank the current versions, on their rounds against each other."""
    bots: dict[str, BotFigures]
    """The keys are `key_of` the bots' names."""
    playable: list[str]
    """A guest may play these bots."""

    def with_history(self, history: Mapping[str, list[RatingPoint]]) -> "Board":
        """Return a copy in which each bot has its rating history from `history`."""
        bots = {key: replace(bot, history=history[bot.name]) for key, bot in self.bots.items()}
        return replace(self, bots=bots)


class Stamp(NamedTuple):
    """A Stamp changes whenever the board, or a tournament's report, would."""

    in_play: object
    """This part changes each time that a running tournament stores results."""
    settled: object
    """This part changes with all else, such as the start or the end of play."""


def change_stamp(home: Home, tournament: str | None = None) -> Stamp:
    """Return the stamp of this tournament's report, or of the board. It is cheap."""
    query = select(func.count(), func.sum(TournamentRow.seconds_played))
    query = query.where(col(TournamentRow.rated))
    query = query.where(TournamentRow.name == tournament) if tournament else query
    at_rest = col(TournamentRow.heard_at).is_(None)
    with database_of(home).reading() as session:
        playing, resting, closed, queued = (
            tuple(session.exec(query.where(flag)).one())
            for flag in (~at_rest, at_rest, col(TournamentRow.closed), col(TournamentRow.queued))
        )
        roster = roster_stamp(session)
    return Stamp((playing, queued), (resting, closed, playing[0], queued[0], roster, terms(home)))


def board(home: Home) -> Board:
    """Return the contest's ranking and bots as they stand. It writes nothing."""
    in_force = terms(home)
    rules = in_force.settings.rules
    current = select(BotRow, VersionRow).join(VersionRow).where(VersionRow.number == BotRow.current)
    with database_of(home).reading() as session:
        bots = session.exec(current.order_by(col(BotRow.id))).all()
        field = [
            Entrant(bot.name, version.number, version.digest)
            for bot, version in bots
            if not (bot.withdrawn or bot.disqualified)
        ]
        tally = overall_tally(session, rules, only=field)
        losses = _recent_losses(session, rules, {bot.name: bot.current for bot, _ in bots})
        versions = {bot.name: versions_of(session, bot.name) for bot, _ in bots}
    ranked = standings(tally, "fit", environment_for(rules)) if field else {}
    best_first = list(ranked.values())
    ahead = tally.counts.rounds_ahead(list(ranked)) if field else []
    names = [each.name for each in best_first]
    history, places = rating_history(home), {it.name: at for at, it in enumerate(best_first)}

    def figures(bot: BotRow) -> BotFigures:
        own = places.get(bot.name)
        return BotFigures(
            name=bot.name,
            standing=None if own is None else best_first[own],
            is_staff=bot.is_staff,
            disqualified=bot.disqualified,
            versions=versions[bot.name],
            history=history[bot.name],
            field=names,
            rounds_ahead=[] if own is None else ahead[own],
            rounds_behind=[] if own is None else [row[own] for row in ahead],
            losses=losses[bot.name],
        )

    by_key = {key_of(bot.name): figures(bot) for bot, _ in bots}
    return Board(
        at=time.time(),
        terms=in_force,
        standings=best_first,
        bots=by_key,
        playable=sparring.opponents(home),
    )


def rating_history(home: Home) -> dict[str, list[RatingPoint]]:
    """Return the points of each bot by its name, the oldest first."""
    history: dict[str, list[RatingPoint]] = defaultdict(list)
    columns = [getattr(RatingPointRow, name) for name in ("bot", *RatingPoint._fields)]
    query = select(*columns).order_by(col(RatingPointRow.id))
    with database_of(home).reading() as session:
        for bot, *point in session.connection().execute(query):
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
            rating = {name: getattr(each, name) for name in ("version", "mu", "mu_low", "mu_high")}
            session.add(RatingPointRow(bot=each.name, at=time.time(), rounds=rounds, **rating))
    return rating_history(home)


def _recent_losses(
    session: Session, rules: Rules, current: Mapping[str, int]
) -> dict[str, list[Loss]]:
    """Return each current version's latest losses, one a meeting so that their decks differ."""
    losses: dict[str, list[Loss]] = defaultdict(list)
    left = _MEETINGS_SEARCHED
    for row in reversed(rated_tournaments(session, rules)):
        entrants = catalog.entrants_of(session, row)
        names = [entrant.name for entrant in entrants]
        shown = {bot for bot, it in enumerate(entrants) if current.get(it.name) == it.version}
        for meeting, results in catalog.played_meetings(
            session, row, limit=left, latest_first=True
        ):
            left -= 1
            wanted = shown.intersection(meeting.lineup)
            if any(len(losses[names[bot]]) < RECENT_LOSSES for bot in wanted):
                for bot, lost in dict(lost_rounds(row.name, meeting, results)).items():
                    against = tuple(names[other] for other in meeting.lineup if other != bot)
                    own = losses[names[bot]]
                    alike = sum(loss.against == against for loss in own)
                    if bot in wanted and len(own) < RECENT_LOSSES and alike < _LOSSES_TO_ONE:
                        own.append(Loss(round_id=lost, against=against))
        if not left:
            break
    return losses
