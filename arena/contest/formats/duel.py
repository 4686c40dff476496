"""Defines the duel: mirrored pairs of two bots, until a sequential test knows the stronger."""

from dataclasses import asdict, dataclass, field, replace

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.formats.match import Match
from arena.contest.roster.entrants import Entrant, labels
from arena.contest.settings import Settings
from arena.contest.tournament.benching import is_void
from arena.contest.tournament.catalog import entrants_of, find, meetings_of
from arena.contest.tournament.stop_rules import StopRule
from arena.contest.tournament.stored_settings import stored_settings
from arena.errors import ArenaError
from arena.ratings import sprt
from arena.referee.job import Meeting
from arena.store.files import Files
from arena.store.home import Home, database_of
from arena.store.results import Results, score_of_first
from arena.store.tables import TournamentRow
from arena.text import counted

MAX_SERIES = 4000
"""A duel plays at most so many, unless its settings say otherwise."""
_FIRST_STRIDE = 48


@dataclass(frozen=True, kw_only=True)
class DuelResult:
    """This is what a duel of bot A against bot B has found."""

    name: str
    a: str
    b: str
    verdict: str
    """The verdict says of A that it is `stronger`, `weaker` or `undecided`."""
    ended_by: str
    """It was ended by the `test`, the `cap` or a `benching`, or is `unfinished`."""
    share: float
    """A won this share of the rounds, with a draw as a half."""
    share_low: float
    share_high: float
    rounds: int
    series: int
    margin: float
    alpha: float
    beta: float


@dataclass(frozen=True)
class Duel(Format):
    name = name_stem = "duel"
    is_rated = False

    test: sprt.Sprt = field(default_factory=sprt.Sprt)

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        if settings.rules.players != 2:
            raise ArenaError("A duel is between two bots. For larger tables, run a gauntlet.")
        settings = replace(settings, series=settings.series or MAX_SERIES, budget=None)
        plan = Match().plan(home, bots, settings, files)
        return replace(plan, format=self, extras={"test": asdict(self.test)})

    def stop_rule(self, row: TournamentRow) -> StopRule:
        return _Judge(row)

    def conclusion(self, home: Home, name: str) -> list[str]:
        it = duel_result(home, name)
        if it.verdict != "undecided":
            headline = f"{it.a} is {it.verdict} than {it.b}."
        elif it.ended_by == "benching":
            headline = "Undecided: both bots were benched, or failed to start."
        elif it.ended_by == "test":
            headline = f"Undecided: neither wins as much as {0.5 + it.margin:.1%} of rounds."
        else:
            headline = "Undecided: the test could not tell by the end. Raise --series, or --margin."
        return [
            headline,
            f"{it.a} won {it.share:.1%} of {counted(it.rounds, 'round')} in {it.name}"
            f" (95% interval {it.share_low:.1%} to {it.share_high:.1%}).",
            f"The margin is {it.margin * 100:g} points. The test tells equal bots apart at most"
            f" {it.alpha * 100:g}% of the time,",
            f"and misses a lead of the margin at most {it.beta * 100:g}% of the time.",
        ]


class _Judge(StopRule):
    """The verdict falls at the first pair, in schedule order, at which the test allows one."""

    def __init__(self, row: TournamentRow) -> None:
        self.duel = sprt.SequentialTest(sprt.Sprt(**stored_settings(row).model_dump()["test"]))
        self._judged = 0

    def settle(self, meeting: Meeting, results: Results) -> None:
        if self.duel.verdict is None and len(results) == 2 and not is_void(results):
            self.duel.add(*score_of_first(results))
            self._judged = meeting.number

    def horizon(self, done: int, begun: int, rate: float | None) -> float:
        # Whatever is played beyond the verdict is wasted, but short jobs are slow.
        return 0 if self.duel.verdict else done + max(_FIRST_STRIDE, done // 2)

    def last_meeting(self, played: int) -> int | None:
        return self._judged if self.duel.verdict else None

    def seconds_left(self, whole_schedule: float | None) -> None:
        return None  # the verdict may fall at any pair

    def status(self) -> tuple[float, str]:
        share = self.duel.share
        if not share.pairs:
            return 0.0, "no results yet"
        low, high = share.interval()
        return self.duel.progress, f"A has won {share.value:.1%} ({low:.1%} to {high:.1%})"


def duel_result(home: Home, name: str) -> DuelResult:
    """Return what a stored duel has found, or raise `ArenaError` if it is no duel."""
    with database_of(home).reading() as session:
        row = find(session, name)
        if row.format != Duel.name:
            raise ArenaError(f"{row.name} is not a duel.")
        judge, ended_by, has_void = _Judge(row), "cap", False
        for meeting, results in meetings_of(session, row):
            if results is None:
                ended_by = "unfinished"
                break
            judge.settle(meeting, results)
            has_void = has_void or is_void(results)
        entrants = entrants_of(session, row)
    duel, benched = judge.duel, [each.benched_after is not None for each in entrants]
    verdict = duel.verdict or "undecided"
    if duel.verdict:
        ended_by = "test"
    elif any(benched):
        ended_by = "benching"
        both_failed = all(benched) or (has_void and not duel.share.pairs)
        verdict = "undecided" if both_failed else "weaker" if benched[0] else "stronger"
    a, b = labels([Entrant.of(each) for each in entrants])
    low, high = duel.share.interval()
    return DuelResult(
        name=row.name,
        a=a,
        b=b,
        verdict=verdict,
        ended_by=ended_by,
        share=duel.share.value,
        share_low=low,
        share_high=high,
        rounds=duel.share.rounds,
        series=2 * duel.share.pairs,
        **asdict(duel.sprt),
    )
