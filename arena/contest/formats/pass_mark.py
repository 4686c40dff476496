"""Defines the pass mark: candidates meet a benchmark on the same deals, until it is clear who wins.

A mark may be played in many tournaments, as candidates come. All with the same `deals` share a
seed, and a candidate's nth pair of series has the nth deal in any of them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict
from sqlmodel import Session, col, exists, select
from sqlmodel.sql.expression import SelectOfScalar

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.roster.entrants import Entrant
from arena.contest.settings import Settings
from arena.contest.tournament import catalog
from arena.contest.tournament.stored_settings import change_settings, stored_settings
from arena.durak import Reason
from arena.ratings.share import Share
from arena.referee.job import SameDeals
from arena.store.files import Files
from arena.store.home import Home
from arena.store.results import Lineup, Results, score_of_first
from arena.store.tables import EntrantRow, MeetingRow, TournamentRow

SURE = 3.0
"""A clear share is so many standard errors from its mark, since it is looked at several times."""
_BENCHMARK = 0
_HAS_UNPLAYED = exists().where(
    col(MeetingRow.tournament_id) == TournamentRow.id, col(MeetingRow.results).is_(None)
)


class Mark(BaseModel):
    """A mark is the share of the rounds to win against a benchmark, and how that is measured."""

    model_config = ConfigDict(frozen=True)

    benchmark: Entrant
    percent: float
    series: int
    most_series: int
    """While a share is near the mark, its series are doubled up to so many."""


@dataclass
class Score:
    """A score is what one candidate has made of a mark."""

    mark: Mark
    tournament: str
    entrant: int
    is_benched: bool = False
    share: Share = field(default_factory=Share)
    faults: Counter[Reason] = field(default_factory=Counter)
    spoiled: int = 0
    """So many pairs of series are left out, because the benchmark faulted in them."""

    def add(self, results: Results) -> None:
        faults = [
            (seat == own_seat, reason)
            for own_seat, series in enumerate(results)
            for round_ in series
            for seat, reason in round_.faults
        ]
        self.faults.update(reason for is_own, reason in faults if is_own)
        if all(is_own for is_own, _ in faults):
            self.share.add(*score_of_first(results))
        else:
            self.spoiled += 1

    @property
    def percent(self) -> float:
        """This is rounded down to a tenth, so that a narrow miss never looks like the mark."""
        return 1000 * self.share.points // (self.share.rounds or 1) / 10

    @property
    def interval(self) -> tuple[float, float]:
        return self.share.interval(SURE)

    @property
    def passed(self) -> bool:
        is_enough = 100 * self.share.points >= self.mark.percent * self.share.rounds
        return is_enough and self.share.rounds > 0 and not self.is_benched

    @property
    def is_in_doubt(self) -> bool:
        low, high = self.interval
        return low <= self.mark.percent / 100 <= high and not self.is_benched


class Paper(NamedTuple):
    """A paper is a mark on certain deals. Whoever sits it, at any time, meets the same."""

    deals: str
    mark: Mark


@dataclass(frozen=True)
class PassMark(Format):
    """Its bots are the digests of stored files, so that the same files have one score."""

    name = name_stem = "pass-mark"
    is_rated = can_wrap_up = can_be_audited = False

    paper: Paper | None = None

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        assert self.paper
        deals, mark = self.paper
        lineups, span = _stage(mark, range(1, len(bots) + 1), None)
        return Plan(
            format=self,
            entrants=[mark.benchmark, *(candidate(str(digest)) for digest in bots)],
            lineups=lineups,
            settings=settings,
            benchmarks=[_BENCHMARK],
            extras={"deals": deals, "mark": mark.model_dump(mode="json"), "same_deals": [span]},
        )

    def next_meetings(self, session: Session, row: TournamentRow) -> Sequence[Lineup]:
        if has_failed(session, row):
            return ()
        spans = stored_settings(row).same_deals
        near = [it.entrant for it in _scores(session, row).values() if it.is_in_doubt]
        lineups, span = _stage(_mark_of(row), near, spans[-1])
        if lineups:
            change_settings(row, same_deals=[*spans, span])
        return lineups


def candidate(digest: str) -> Entrant:
    """Return the entrant for these files, under a name that is no bot's and shows no owner."""
    return Entrant(f"files+{digest[:12]}", 0, digest)


def first_on(session: Session, deals: str) -> TournamentRow | None:
    """Return the oldest tournament that plays these deals."""
    return session.exec(_on(deals).limit(1)).first()


def unfinished(session: Session, paper: Paper) -> list[TournamentRow]:
    rows = session.exec(_on(paper.deals).where(_HAS_UNPLAYED))
    return [row for row in rows if _mark_of(row) == paper.mark]


def has_failed(session: Session, row: TournamentRow) -> bool:
    """Tell whether the benchmark was benched, so that nothing in the tournament counts."""
    return session.get_one(EntrantRow, (row.id, _BENCHMARK)).benched_after is not None


def sittings(session: Session, paper: Paper, digests: Collection[str]) -> dict[str, TournamentRow]:
    """Return for each of these digests the first finished tournament in which it sat the paper."""
    theirs = select(EntrantRow).filter_by(is_benchmark=False)
    entered: dict[int, list[str]] = defaultdict(list)
    for entrant in session.exec(theirs.where(col(EntrantRow.digest).in_(digests))):
        entered[entrant.tournament_id].append(entrant.digest)
    finished = _on(paper.deals).where(col(TournamentRow.id).in_(entered), ~_HAS_UNPLAYED)
    return {
        digest: row
        for row in reversed(session.exec(finished).all())
        if _mark_of(row) == paper.mark and not has_failed(session, row)
        for digest in entered[row.id]
    }


def scores(session: Session, paper: Paper, digests: Collection[str]) -> dict[str, Score]:
    """Return the scores of those of these digests that have sat the paper."""
    sat = sittings(session, paper, digests)
    rows = {row.id: row for row in sat.values()}
    found = {number: _scores(session, row) for number, row in rows.items()}
    return {digest: found[row.id][digest] for digest, row in sat.items()}


def _scores(session: Session, row: TournamentRow) -> dict[str, Score]:
    mark, (_, *entrants) = _mark_of(row), catalog.entrants_of(session, row)
    found = {
        it.number: Score(mark, row.name, it.number, it.benched_after is not None) for it in entrants
    }
    for meeting, results in catalog.played_meetings(session, row):
        found[meeting.lineup[0]].add(results)
    return {it.digest: found[it.number] for it in entrants}


def _stage(
    mark: Mark, candidates: Sequence[int], last: SameDeals | None
) -> tuple[list[Lineup], SameDeals]:
    """Return the meetings that follow the last stage's, and the deals that they play."""
    had, scheduled = (last.deal + last.size - 1, last.last) if last else (0, 0)
    size = min(had or mark.series // 2, mark.most_series // 2 - had)
    lineups: list[Lineup] = [(it, _BENCHMARK) for it in candidates for _ in range(size)]
    return lineups, SameDeals(scheduled + 1, scheduled + len(lineups), size, had + 1)


def _on(deals: str) -> SelectOfScalar[TournamentRow]:
    query = select(TournamentRow).filter_by(format=PassMark.name).order_by(col(TournamentRow.id))
    return query.where(col(TournamentRow.settings)["deals"].as_string() == deals)


def _mark_of(row: TournamentRow) -> Mark:
    return Mark.model_validate(row.settings["mark"])
