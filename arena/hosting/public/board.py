"""Works out the public figures of a contest: its ranking and its bots. A server caches them."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session

from arena.contest.ranking.current import current_ranking, listed_entrants, what_counts
from arena.contest.ranking.standings import Standing
from arena.contest.ranking.tally import Tally, rated_tournaments
from arena.contest.roster.entrants import Entrant, labels
from arena.contest.roster.status import BotStatus, statuses
from arena.contest.rounds.records import lost_rounds
from arena.contest.tournament import catalog
from arena.durak import Rules
from arena.hosting.contestant.entries import Version, versions_of
from arena.hosting.public import sparring
from arena.hosting.public.history import RatingPoint, rating_history
from arena.hosting.terms import Terms, terms
from arena.names import key_of
from arena.store.home import Home, database_of

RECENT_LOSSES = 8
_LOSSES_TO_ONE = 3
"""A round robin's last meetings are all of one pairing, which would fill the list."""
_MEETINGS_SEARCHED = 10_000


@dataclass(frozen=True, kw_only=True)
class Opponent:
    name: str
    has_page: bool
    rounds_ahead: int
    rounds_behind: int


@dataclass(frozen=True, kw_only=True)
class Loss:
    round_id: str
    against: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Record:
    """A Record holds what one version has done under the rules in force, ranked or not."""

    rounds_won: int
    rounds_drawn: int
    rounds_lost: int
    faults: dict[str, int]
    field: list[tuple[str, bool]]
    """These are all opponents, each with whether it has a page. The next two go in this order."""
    rounds_ahead: list[int]
    rounds_behind: list[int]

    @property
    def opponents(self) -> list[Opponent]:
        """Return its rounds against each bot that it has met, the best opponent first."""
        records = zip(self.field, self.rounds_ahead, self.rounds_behind, strict=True)
        return [
            Opponent(name=name, has_page=has_page, rounds_ahead=ahead, rounds_behind=behind)
            for (name, has_page), ahead, behind in records
            if ahead or behind
        ]


@dataclass(frozen=True, kw_only=True)
class BotFigures:
    name: str
    status: BotStatus
    standing: Standing | None
    """It is None unless the ranking lists the bot."""
    why_unrated: str | None
    other_rules: list[str]
    """Its current version has played under these too."""
    record: Record | None
    """It is the current version's, and None if that is neither listed nor in a tournament."""
    versions: list[Version]
    history: list[RatingPoint]
    losses: list[Loss]


@dataclass(frozen=True, kw_only=True)
class Board:
    """A Board holds the contest's ranking and its bots, as they stood `at` one moment."""

    at: float
    terms: Terms
    standings: list[Standing]
    """These rank the current versions."""
    leader: str | None
    starts_afresh: bool
    """Its bots have played, but only under other rules."""
    bots: dict[str, BotFigures]
    """The keys are `key_of` the bots' names."""
    playable: list[str]
    """A guest may play these bots."""

    @property
    def what_counts(self) -> str:
        return what_counts(self.terms.settings.rules)

    def bot(self, name: str) -> BotFigures:
        return self.bots[key_of(name)]

    def with_history(self, history: Mapping[str, list[RatingPoint]]) -> "Board":
        """Return a copy in which each bot has its rating history from `history`."""
        bots = {key: replace(bot, history=history[bot.name]) for key, bot in self.bots.items()}
        return replace(self, bots=bots)


def board(home: Home) -> Board:
    """Return the contest's ranking and bots as they stand. It writes nothing."""
    in_force = terms(home)
    rules = in_force.settings.rules
    bots = statuses(home, rules)
    ranking = current_ranking(home, rules, listed_entrants(bots))
    with database_of(home).reading() as session:
        losses = _recent_losses(session, rules, {name: it.version for name, it in bots.items()})
        versions = {name: versions_of(session, name) for name in bots}
    ranked = {each.name: each for each in ranking.standings}
    history, records = rating_history(home), _records(ranking.tally, bots, list(ranked))
    figures = {
        key_of(name): BotFigures(
            name=name,
            status=status,
            standing=ranked.get(name),
            why_unrated=ranking.why_unrated.get(name),
            other_rules=ranking.other_rules.get((name, status.version), []),
            record=records.get(name),
            versions=versions[name],
            history=history[name],
            losses=losses[name],
        )
        for name, status in bots.items()
    }
    return Board(
        at=time.time(),
        terms=in_force,
        standings=ranking.standings,
        leader=ranking.leader,
        starts_afresh=bool(ranking.other_rules) and not len(ranking.tally.played.numbers),
        bots=figures,
        playable=sparring.opponents(home),
    )


def _records(
    tally: Tally, bots: Mapping[str, BotStatus], best_first: Sequence[str]
) -> dict[str, Record]:
    """Return the current versions' records by name. An opponent's versions count as one."""
    current = {Entrant(it.name, it.version, it.digest) for it in bots.values()}
    wanted = [bot for bot, entrant in enumerate(tally.entrants) if entrant in current]
    if not wanted:
        return {}
    opponents = [
        (it.name, True) if it.version else (label, False)
        for it, label in zip(tally.entrants, labels(tally.entrants), strict=True)
    ]
    field = list(dict.fromkeys([*((name, True) for name in best_first), *opponents]))
    columns = {opponent: column for column, opponent in enumerate(field)}
    against = tally.counts.records(wanted, [columns[each] for each in opponents])
    scores, faults = tally.counts.scores(), tally.counts.faults()
    return {
        tally.entrants[bot].name: Record(
            rounds_won=scores[bot].rounds_won,
            rounds_drawn=scores[bot].rounds_drawn,
            rounds_lost=scores[bot].rounds_lost,
            faults={str(reason): count for reason, count in faults[bot].items()},
            field=field,
            rounds_ahead=ahead,
            rounds_behind=behind,
        )
        for bot, (ahead, behind) in zip(wanted, against, strict=True)
    }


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
