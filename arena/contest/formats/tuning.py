"""Defines the tuning: settings of one bot meet the same opponents, as an optimiser directs."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from time import monotonic
from typing import Any

from sqlmodel import Session

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.roster.entrants import Entrant, enter
from arena.contest.settings import Settings
from arena.contest.tournament.catalog import add_entrants
from arena.contest.tournament.schedule import MAX_MEETINGS
from arena.contest.tournament.stop_rules import StopRule
from arena.contest.tournament.stored_settings import change_settings
from arena.contest.tuning.course import DEFAULT_SERIES, Course
from arena.contest.tuning.reading import names_read, warn_of_slips
from arena.contest.tuning.result import FORMAT, strength_in_words, tuning_result
from arena.contest.tuning.space import Space
from arena.contest.tuning.stored import StoredTuning, course_of
from arena.errors import ArenaError
from arena.referee.job import Meeting
from arena.store.files import Files
from arena.store.home import Home, files_of
from arena.store.results import Lineup, Results
from arena.store.tables import TournamentRow


@dataclass(frozen=True)
class Tuning(Format):
    """Its one bot is named with ranges and choices. Each stage brings new entrants."""

    name = name_stem = FORMAT
    is_rated = can_wrap_up = can_be_audited = False

    opponents: Bots = ()

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        if settings.rules.players != 2:
            raise ArenaError("A tuning plays tables of two. For larger tables, run a gauntlet.")
        if not self.opponents:
            raise ArenaError("A tuning needs an opponent. Name one, as in --against counter.")
        space, seed = Space(text := str(bots[0])), settings.seed or secrets.token_hex(16)
        named = [*self.opponents, space.bot]
        *opponents, bot = enter(home, named, distinct=False, python=settings.python, files=files)
        read = names_read((files or files_of(home)).folder(bot.digest))
        others = [name for name in space.written if name not in read.defaults]
        course = Course(
            text=text,
            opponents=len(opponents),
            series=settings.series or (2 * MAX_MEETINGS if settings.budget else DEFAULT_SERIES),
            seconds=settings.budget,
            unread=others if read.is_complete else [],
            doubtful=[] if read.is_complete else [name for name in others if name in space.axes],
        ).continued([], 0.0, seed)
        assert course
        warn_of_slips(space, read)
        return Plan(
            format=self,
            entrants=[*opponents, *_newcomers(course, bot)],
            lineups=course.last_lineups(),
            benchmarks=range(len(opponents)),
            settings=replace(settings, seed=seed, budget=None),  # the course sees to the time
            extras=_settings(course),
        )

    def next_meetings(self, session: Session, row: TournamentRow) -> Sequence[Lineup]:
        stored = StoredTuning(session, row)
        if stored.has_failed():
            return ()
        if not (course := stored.course.continued(stored.scores, row.seconds_played, row.seed)):
            return ()
        newcomers = _newcomers(course, Entrant.of(stored.entrants[-1]))
        add_entrants(session, row, newcomers, first=len(stored.entrants))
        change_settings(row, **_settings(course))
        return course.last_lineups()

    def stop_rule(self, row: TournamentRow) -> StopRule:
        return _Spending(course_of(row), row.seconds_played)

    def conclusion(self, home: Home, name: str) -> list[str]:
        it = tuning_result(home, name)
        caution = "The candidates met different deals, and their own scores are mostly luck."
        if it.entrant is None:
            return ["The tuning has no winner.", caution]
        values = it.entrant.rpartition(":")[2]  # a report is public, and the bot's path is not
        return [f"The best values are {values}.", *strength_in_words(it), caution]


def _newcomers(course: Course, bot: Entrant) -> list[Entrant]:
    return [bot._replace(parameters=course.space.spelt(it)) for it in course.stages[-1].candidates]


def _settings(course: Course) -> dict[str, Any]:
    return {"tuning": asdict(course), "same_deals": course.same_deals}


class _Spending(StopRule):
    """This rule plays every stage, and says how much of the budget has gone."""

    def __init__(self, course: Course, seconds: float) -> None:
        self.most_series = course.series
        self._budget, self._begun_at = course.seconds, monotonic() - seconds
        self._series = 0

    def settle(self, meeting: Meeting, results: Results) -> None:
        self._series += len(meeting.lineup)

    def status(self) -> tuple[float, str]:
        spent = self._spent()
        return spent, f"{spent:.0%} of the budget"

    def seconds_left(self, whole_schedule: float | None) -> float | None:
        # The search starts many bots, and the confirmation few, so the pace is only a guide.
        spent = self._spent()
        return (monotonic() - self._begun_at) * (1 / spent - 1) if self._series else None

    def _spent(self) -> float:
        of_time = (monotonic() - self._begun_at) / self._budget if self._budget else 0.0
        return min(max(self._series / self.most_series, of_time), 1.0)
