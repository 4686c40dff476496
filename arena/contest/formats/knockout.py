"""Defines the knockout, an unrated bracket of single or double elimination."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.contest.formats.interface import Plan
from arena.contest.formats.of_ties import FormatOfTies
from arena.contest.ties.bracket import play_knockout
from arena.contest.ties.course import Terms
from arena.contest.ties.options import Knockout
from arena.contest.ties.stored import TERMS
from arena.contest.ties.umpire import Forecaster
from arena.store.home import Home
from arena.store.results import Lineup

SHOW_CAVEAT = (
    "A bracket is a show: one unlucky tie can put out the best bot. It counts in no ranking and"
    " no grade, which are left to the round robin."
)


@dataclass(frozen=True)
class KnockoutFormat(FormatOfTies):
    name = name_stem = noun = "knockout"
    is_rated = False
    is_show = True

    choice: Knockout = field(default_factory=Knockout)

    def terms(self, bots: int, pairs: int) -> Terms:
        return Terms(bots, pairs, self.choice.extra_pairs, self.choice.double)

    def series_expected(self, terms: Terms) -> int:
        return 2 * terms.pairs * sum(map(len, _batches(terms._replace(pairs=1), False)))

    def forecast(self, plan: Plan, at_worst: bool) -> Sequence[Sequence[Lineup]]:
        return _batches(Terms(**plan.extras[TERMS]), at_worst)

    def conclusion(self, home: Home, name: str) -> list[str]:
        return [*super().conclusion(home, name), SHOW_CAVEAT]


def _batches(terms: Terms, is_longest: bool) -> list[list[Lineup]]:
    play_knockout(forecaster := Forecaster(terms, is_longest))
    return forecaster.batches
