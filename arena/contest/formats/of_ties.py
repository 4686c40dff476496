"""Holds what the knockout and the Swiss share: stages of ties between two seeded bots."""

from abc import abstractmethod
from collections.abc import Sequence
from time import monotonic
from typing import ClassVar

from sqlmodel import Session

from arena.contest.formats.interface import Bots, Format, Plan
from arena.contest.formats.seeding import seeded_entrants
from arena.contest.settings import Settings
from arena.contest.ties.course import Terms
from arena.contest.ties.options import Seeded
from arena.contest.ties.stored import TERMS, course_by, stored_course
from arena.contest.ties.umpire import Umpire
from arena.contest.tournament.catalog import find, labels_of
from arena.contest.tournament.groups import Passes
from arena.contest.tournament.schedule import require_room
from arena.contest.tournament.stop_rules import StopRule
from arena.contest.tournament.stored_settings import stored_settings
from arena.errors import ArenaError
from arena.referee.job import Meeting
from arena.store.files import Files
from arena.store.home import Home, database_of
from arena.store.results import Lineup, Results
from arena.store.tables import EntrantRow, TournamentRow


class FormatOfTies(Format):
    """A format of ties plays them stage by stage, and numbers its entrants in seed order."""

    can_wrap_up = False
    noun: ClassVar[str]
    choice: Seeded

    @abstractmethod
    def terms(self, bots: int, pairs: int) -> Terms:
        """Return the terms for a number of bots, and a number of mirrored pairs in each tie."""

    @abstractmethod
    def series_expected(self, terms: Terms) -> int:
        """Return how many series are played if no tie needs extra pairs, and no final a reset."""

    def plan(self, home: Home, bots: Bots, settings: Settings, files: Files | None = None) -> Plan:
        if settings.rules.players != 2:
            raise ArenaError(
                f"A {self.noun} is for tables of two. For larger tables, run a round robin."
            )
        if settings.budget is not None:
            raise ArenaError(
                f"A {self.noun} has no result until its end, so it takes no budget. Set its length"
                " with --series, and time it with --dry-run."
            )
        entrants = seeded_entrants(home, bots, self.choice, settings, files)
        terms = self.terms(len(entrants), settings.whole_series // 2)
        series = self.series_expected(terms)
        require_room(series // 2, players=2)
        return Plan(
            format=self,
            entrants=entrants,
            lineups=course_by(Umpire(terms)).wanted,
            settings=settings,
            extras={TERMS: terms._asdict(), "expected_series": series},
        )

    def next_meetings(self, session: Session, row: TournamentRow) -> Sequence[Lineup]:
        return stored_course(session, row).wanted

    def extension(self, row: TournamentRow, old: Sequence[EntrantRow], newcomers: int) -> Passes:
        raise ArenaError(
            f"A {self.noun} cannot be extended, since each stage follows from the one before."
            " Start another."
        )

    def stop_rule(self, row: TournamentRow) -> StopRule:
        return _Pace(stored_settings(row).expected_series, row.seconds_played)

    def conclusion(self, home: Home, name: str) -> list[str]:
        with database_of(home).reading() as session:
            row = find(session, name)
            winner = stored_course(session, row).winner
            names = labels_of(session, row)
        return [f"{row.name} has no winner yet." if winner is None else f"{names[winner]} wins."]


class _Pace(StopRule):
    """This rule plays every stage. Its time left includes the stages not scheduled yet."""

    def __init__(self, series: int, seconds: float) -> None:
        self.most_series = series
        self._begun_at, self._series = monotonic() - seconds, 0

    def settle(self, meeting: Meeting, results: Results) -> None:
        self._series += len(meeting.lineup)

    def seconds_left(self, whole_schedule: float | None) -> float | None:
        if whole_schedule is None or not self._series:
            return None
        at_this_pace = (monotonic() - self._begun_at) * (self.most_series / self._series - 1)
        return max(whole_schedule, at_this_pace)
