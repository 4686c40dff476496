"""A duel: mirrored pairs between two bots until a sequential test knows which is stronger."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from arena.contest.formats import match
from arena.contest.roster.entrants import Entrant, labels
from arena.contest.settings import Settings
from arena.contest.tournament.catalog import Plan, entrants_of, find, meetings_of
from arena.contest.tournament.stop_rules import Course
from arena.durak import Outcome
from arena.errors import ArenaError
from arena.ratings.sprt import Duel, Sprt
from arena.referee.job import Meeting
from arena.store.home import Home, database_of
from arena.store.results import read_series, split_series

MAX_SERIES = 4000
"""The default cap."""
_FIRST_STRIDE = 48


@dataclass(frozen=True, kw_only=True)
class DuelResult:
    name: str
    a: str
    b: str
    verdict: str
    """Said of A: `stronger`, `weaker` or `undecided`."""
    ended_by: str
    """`test`, `cap`, `benching`, or `unfinished` if it has not ended."""
    share: float
    """Of the rounds, for A, with a draw as a half."""
    share_low: float
    share_high: float
    rounds: int
    series: int
    margin: float
    alpha: float
    beta: float


def plan(home: Home, bots: Sequence[str | Path], settings: Settings, test: Sprt) -> Plan:
    if settings.rules.players != 2:
        raise ArenaError("A duel is between two bots. For larger tables, run a gauntlet.")
    settings = replace(settings, series=settings.series or MAX_SERIES, budget=None)
    return replace(match.plan(home, bots, settings), format="duel", extras={"test": asdict(test)})


class Judge(Course):
    """The verdict falls at the first pair, in schedule order, at which the test allows one."""

    def __init__(self, test: Sprt) -> None:
        self.duel = Duel(test)
        self.rounds = 0
        self._judged = 0

    def settle(self, meeting: Meeting, results: str) -> None:
        series = split_series(results)
        if self.duel.verdict is None and len(series) == 2:
            losers = [
                None if (seat := Outcome(round_.places).loser) is None else meeting.seats(at)[seat]
                for at, rounds in enumerate(series)
                for round_ in read_series(rounds)
            ]
            self.duel.add(losers.count(1), losers.count(None), losers.count(0))
            self.rounds += len(losers)
            self._judged = meeting.number

    def horizon(self, done: int, begun: int, rate: float | None) -> float:
        # Whatever is played beyond the verdict is wasted, but short jobs are slow.
        return 0 if self.duel.verdict else done + max(_FIRST_STRIDE, done // 2)

    def last_meeting(self, played: int) -> int | None:
        return self._judged if self.duel.verdict else None

    def status(self) -> tuple[float, str]:
        if not self.duel.pairs:
            return 0.0, "no results yet"
        low, high = self.duel.interval
        return self.duel.progress, f"A has won {self.duel.share:.1%} ({low:.1%} to {high:.1%})"


def duel_result(home: Home, name: str) -> DuelResult:
    """What a stored duel has found."""
    with database_of(home).reading() as session:
        row = find(session, name)
        if row.format != "duel":
            raise ArenaError(f"{row.name} is not a duel.")
        test = Sprt(**row.settings["test"])
        judge, ended_by = Judge(test), "cap"
        for meeting, results in meetings_of(session, row):
            if results is None:
                ended_by = "unfinished"
                break
            judge.settle(meeting, results)
        entrants = entrants_of(session, row)
    duel, benched = judge.duel, [each.benched_after is not None for each in entrants]
    verdict = duel.verdict or "undecided"
    if duel.verdict:
        ended_by = "test"
    elif any(benched):
        ended_by = "benching"
        verdict = "undecided" if all(benched) else "weaker" if benched[0] else "stronger"
    a, b = labels([Entrant.of(each) for each in entrants])
    share, (low, high) = (duel.share, duel.interval) if duel.pairs else (0.5, (0.0, 1.0))
    return DuelResult(
        name=row.name,
        a=a,
        b=b,
        verdict=verdict,
        ended_by=ended_by,
        share=share,
        share_low=low,
        share_high=high,
        rounds=judge.rounds,
        series=2 * duel.pairs,
        margin=test.margin,
        alpha=test.alpha,
        beta=test.beta,
    )
