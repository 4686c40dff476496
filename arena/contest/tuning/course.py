"""Plans a tuning stage by stage, from its budget and its results so far.

It may begin with a probe, for parameters that the bot may not read. Then come the optimiser's
generations, and last the confirmation of their winner beside the defaults. All candidates of a
stage play the same deals, and no other stage has those.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from arena.contest.tournament.schedule import MAX_MEETINGS
from arena.contest.tuning.space import Point, Space
from arena.durak.decks import Decks
from arena.errors import ArenaError
from arena.ratings.share import Pair, Share
from arena.referee.job import SameDeals
from arena.store.results import Lineup

if TYPE_CHECKING:
    from arena.contest.tuning.optimiser import Optimiser

DEFAULT_SERIES = 2000
_SEARCH_SHARE = 0.75
"""This share of the budget goes on the search, and the rest on the confirmation."""
_LEAST_POPULATION, _USUAL_POPULATION, _MAX_POPULATION = 4, 12, 48
_ENOUGH_GENERATIONS, _MAX_GENERATIONS = 13, 50
_SECONDS_PER_CANDIDATE = 5
"""A generation has at most one candidate for each such stretch of a budget of time."""
_TIME_TO_PLAN = 0.85
"""A confirmation is planned for this part of the time that is left, so that it ends within it."""

Scores = Sequence[Sequence[Pair]]
"""The scores of a stage have each candidate's pairs, deal by deal."""


@dataclass(frozen=True)
class Stage:
    kind: Literal["probe", "generation", "confirmation"]
    candidates: list[dict[str, str]]
    """Each has its values of the tuned parameters. The defaults have none."""
    depth: int
    """The number of meetings that each candidate plays."""
    points: list[Point] = field(default_factory=list)
    """The optimiser asked for these. Points that mean the same values share a candidate."""
    began_at: float = 0.0
    """The seconds that had been played before it."""

    @property
    def meetings(self) -> int:
        return len(self.candidates) * self.depth


@dataclass(frozen=True, kw_only=True)
class Course:
    """A course is what a tuning keeps among its settings. Its opponents are the first entrants."""

    text: str
    """This is the bot with its ranges and choices, as it was typed."""
    opponents: int
    series: int
    seconds: float | None
    unread: Sequence[str] = ()
    """The bot's source shows that it never reads these parameters."""
    doubtful: Sequence[str] = ()
    """Only a probe can tell whether it reads these."""
    stages: Sequence[Stage] = ()

    def __post_init__(self) -> None:
        least, most = 2 * (_LEAST_POPULATION + 2) * self.opponents, 2 * MAX_MEETINGS
        if not least <= self.series <= most:
            raise ArenaError(
                f"Here --series is the whole budget, from {least} to {most:,}, and not"
                f" {self.series:,}. Try {DEFAULT_SERIES}."
            )

    @cached_property
    def space(self) -> Space:
        return Space(self.text)

    @property
    def same_deals(self) -> list[SameDeals]:
        """Return the meetings of each stage."""
        spans, last = [], 0
        for stage in self.stages:
            spans.append(SameDeals(last + 1, last := last + stage.meetings, stage.depth))
        return spans

    def last_lineups(self) -> list[Lineup]:
        """Return the meetings of the last stage, whose candidates are the last entrants."""
        *earlier, stage = self.stages
        first = self.opponents + sum(len(each.candidates) for each in earlier)
        return [
            (first + candidate, deal % self.opponents)
            for candidate in range(len(stage.candidates))
            for deal in range(stage.depth)
        ]

    def continued(self, scores: Sequence[Scores], seconds: float, seed: str) -> "Course | None":
        """Return the course with one more stage, or None if it is over, after `seconds` of play."""
        if self.stages and self.stages[-1].kind == "confirmation":
            stage = self._more_confirmation(seconds)
        else:
            stage = self._probe() or self._search(scores, seconds, seed)
        if stage is None:
            return None
        return replace(self, stages=[*self.stages, replace(stage, began_at=seconds)])

    def probed(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield each doubtful parameter with candidates that differ in it alone."""
        middle = self.space.values_at(self.space.middle)
        for name in self.doubtful:
            for value in self.space.axes[name].extremes:
                yield name, middle | {name: value}

    def _probe(self) -> Stage | None:
        candidates = [values for _, values in self.probed()]
        meetings = self.series // 2
        if self.stages or not 0 < len(candidates) * self.opponents <= meetings // 5:
            return None
        depth = 1 if self.seconds else min(meetings // 25 // len(candidates), 4)
        return Stage("probe", candidates, self._whole(depth))

    def _search(self, scores: Sequence[Scores], seconds: float, seed: str) -> Stage:
        optimiser = self._optimiser(scores)
        done = sum(stage.kind == "generation" for stage in self.stages)
        left = self._meetings_left(_SEARCH_SHARE, seconds)
        candidates = _candidates_for(self._meetings_played() + left)
        planned = min(int(candidates / self._population), _MAX_GENERATIONS)
        to_come = max(min(planned - done, left // (self._population * self.opponents)), not done)
        # Bots are told their values, so the optimiser's seed must not lead back to the decks.
        if to_come and (points := optimiser.next_points(Decks(seed, 0).seat_seed(done, 0))):
            values = list(map(self.space.values_at, points))
            distinct = [each for at, each in enumerate(values) if each not in values[:at]]
            depth = self._whole(left // to_come // len(distinct))
            return Stage("generation", distinct, depth, points)
        depth = self._whole(self._meetings_left(1, seconds, _TIME_TO_PLAN) // 2)
        return Stage("confirmation", [optimiser.best(), {}], depth)

    def _more_confirmation(self, seconds: float) -> Stage | None:
        """Use the rest of a budget of time, unless that is shorter than the last stage was."""
        last, depth = self.stages[-1], self._meetings_left(1, seconds, _TIME_TO_PLAN) // 2
        if not self.seconds or self.seconds - seconds < seconds - last.began_at:
            return None
        return replace(last, depth=self._whole(depth)) if depth >= self.opponents else None

    def _optimiser(self, scores: Sequence[Scores]) -> "Optimiser":
        from arena.contest.tuning.optimiser import Optimiser  # it brings NumPy

        generations = []
        for stage, pairs in zip(self.stages, scores, strict=True):
            if stage.kind == "generation":
                shares = [Share.of(each).value for each in pairs]
                places = (stage.candidates.index(self.space.values_at(it)) for it in stage.points)
                generations.append([(stage.points[n], shares[at]) for n, at in enumerate(places)])
        return Optimiser(self.space, self._population, generations)

    @property
    def _population(self) -> int:
        """Return the size of a generation.

        A small budget has small ones, so that it still has several. Many series go on larger ones
        rather than on more, since luck would narrow a long search too soon.
        """
        most = self.seconds / _SECONDS_PER_CANDIDATE if self.seconds else self.series / 12
        candidates = 0 if self.seconds else _candidates_for(self.series // 2 * _SEARCH_SHARE)
        wanted = min(max(candidates / _ENOUGH_GENERATIONS, _USUAL_POPULATION), _MAX_POPULATION)
        return max(int(min(most / self.opponents, wanted)), _LEAST_POPULATION)

    def _meetings_played(self) -> int:
        return sum(stage.meetings for stage in self.stages)

    def _meetings_left(self, part: float, seconds: float, of_time_left: float = 1.0) -> int:
        """Return how many fit before this part of the budget is spent, at the last stage's pace."""
        left = self.series // 2 * part - self._meetings_played()
        if self.seconds and not self.stages:
            return 0
        if self.seconds:
            pace = self.stages[-1].meetings / max(seconds - self.stages[-1].began_at, 1e-3)
            left = min(left, (self.seconds * part - seconds) * of_time_left * pace)
        return max(int(left), 0)

    def _whole(self, depth: int) -> int:
        """Return a depth at which a candidate meets each opponent equally often, at least once."""
        return max(depth // self.opponents, 1) * self.opponents


def _candidates_for(meetings: float) -> float:
    """Return how many candidates to try in a search. More would spend its time on starting bots."""
    return 7 * math.sqrt(meetings)
