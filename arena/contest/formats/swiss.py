"""Defines the Swiss tournament, in which bots with like scores meet, and never twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.contest.formats.interface import Plan
from arena.contest.formats.of_ties import FormatOfTies
from arena.contest.ties.course import Terms
from arena.contest.ties.options import Swiss
from arena.contest.ties.stored import TERMS, stored_course, terms_of
from arena.contest.tournament.catalog import find
from arena.errors import ArenaError
from arena.store.home import Home, database_of
from arena.store.results import Lineup
from arena.text import counted


@dataclass(frozen=True)
class SwissFormat(FormatOfTies):
    name = name_stem = "swiss"
    noun = "Swiss tournament"

    choice: Swiss = field(default_factory=Swiss)

    def terms(self, bots: int, pairs: int) -> Terms:
        stages, most = self.choice.stages or (bots - 1).bit_length(), bots - 1 + bots % 2
        if stages > most:
            raise ArenaError(
                f"With no pairing repeated, {bots} bots can play at most {counted(most, 'stage')},"
                f" not {stages:,}. Ask for fewer, or run a round robin."
            )
        return Terms(bots, pairs, swiss_stages=stages)

    def series_expected(self, terms: Terms) -> int:
        return 2 * terms.pairs * (terms.bots // 2) * terms.swiss_stages

    def forecast(self, plan: Plan, at_worst: bool) -> Sequence[Sequence[Lineup]]:
        return [plan.lineups] * Terms(**plan.extras[TERMS]).swiss_stages

    def conclusion(self, home: Home, name: str) -> list[str]:
        with database_of(home).reading() as session:
            row = find(session, name)
            terms, course = terms_of(row), stored_course(session, row)
        lines, played = super().conclusion(home, name), len({it.stage for it in course.fixtures})
        if terms and course.is_over and played < terms.swiss_stages:
            lines.append(
                f"It ended after {played} of {terms.swiss_stages} stages, since the bots that were"
                " left could not be paired without a repeat."
            )
        return lines
